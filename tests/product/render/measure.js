// Measures a page in a browser, for html.rs. Each result is a count of faults unless it says otherwise.
function measure(frame, textSize, pageStyle) {
  const view = frame.contentWindow, page = view.document, root = page.documentElement;
  const all = selector => [...page.querySelectorAll(selector)];
  const style = element => view.getComputedStyle(element);
  const box = element => element.getBoundingClientRect();
  root.style.fontSize = textSize;
  page.head.insertAdjacentHTML('beforeend', `<style>${pageStyle}</style>`);

  // Not faults: the page as it opens.
  const height = root.scrollHeight;
  const folded = all('.body').filter(body => !body.checkVisibility()).length;
  const hiddenResults = all('.statement > .head, .failure, figure')
    .filter(result => !result.checkVisibility()).length;
  const first = page.querySelector('summary');
  first.click();
  const opensOne = first.parentElement.nextElementSibling.checkVisibility();
  page.querySelector('.unfold').click();
  const stillFolded = all('.body').filter(body => !body.checkVisibility()).length;

  // A token that wraps is cut off after its first line, and its text is narrower than its box.
  const wraps = token => {
    const range = page.createRange();
    range.selectNodeContents(token);
    return box(token).width - box(range).width > 0.2 * parseFloat(style(token).fontSize);
  };
  const [above, below] = [...page.querySelector('mfrac').children].map(part => box(part).top);
  const scrolling = all('main *').filter(it => style(it).overflowX == 'auto' && it.scrollWidth > it.clientWidth + 1);
  const showsIt = it => it.offsetHeight - it.clientHeight >= 6;
  const shown = text => parseFloat(style(text).fontSize) * text.getScreenCTM().a;

  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = colour => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(part => (part / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const paper = luminance(style(root).backgroundColor);
  const contrast = colour => {
    const ratio = (luminance(colour) + 0.05) / (paper + 0.05);
    return Math.max(ratio, 1 / ratio);
  };
  const inks = new Set([
    ...all('path, ellipse').map(line => style(line).stroke),
    ...all('polygon, text').map(shape => style(shape).fill),
    ...all('p, a, summary').map(words => style(words).color),
  ]);

  return {
    height, folded, hiddenResults, opensOne, stillFolded, paper,
    overflow: root.scrollWidth - root.clientWidth,
    wrapped: all('mi, mn').filter(wraps).length,
    stacked: above < below,
    scrolling: scrolling.length,
    scrollingUnseen: scrolling.filter(it => !showsIt(it)).length,
    smallestLabel: Math.min(...all('svg text').map(shown)),
    leastContrast: Math.min(...[...inks].map(contrast)),
    forced: view.matchMedia('(forced-colors: active)').matches,
    scripts: page.scripts.length,
    named: page.body.innerText.includes('#1, <script>'),
  };
}
