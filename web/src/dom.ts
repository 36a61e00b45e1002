// Building and finding elements. Strings always become text, never markup.

type Child = Node | string | null | false;

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return make("button", { type: "button", className, onclick }, label);
}

/** An element of index.html. It is looked up before any result, whose ids might be the same, is shown. */
export function part<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as T;
}

/** Markup that the checker wrote. It escapes the user's text, and the page allows no inline script. */
export function fromChecker(markup: string): DocumentFragment {
  return make("template", { innerHTML: markup }).content;
}

/** Offers these choices, and keeps the chosen one if it is still among them. */
export function offer(select: HTMLSelectElement, choices: string[], fallback = choices[0]): void {
  const offered = Array.from(select.options, (option) => option.value);
  if (JSON.stringify(offered) === JSON.stringify(choices)) return;
  const chosen = choices.includes(select.value) ? select.value : fallback;
  select.replaceChildren(...choices.map((choice) => new Option(choice, choice)));
  select.value = chosen ?? "";
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  window.setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
