// Bars for the distribution at one time, with a mark for the target on each, and a way through time.

import { make, part } from "./dom";
import type { Convergence } from "./protocol";

/** How many states are named under the bars. */
const MOST_NAMES = 12;
/** Milliseconds for a whole play, and at most for one step of it. */
const [PLAY, SLOWEST_STEP] = [6000, 450];

const bars = part("bars");
const caption = part("chart-caption");
const legend = part("chart-legend");
const clock = part<HTMLInputElement>("clock");
const play = part<HTMLButtonElement>("play");

let shown: Convergence | undefined;
let playing: number | undefined;

const figures = (number: number) => String(Number(number.toPrecision(3)));

export function showChart(convergence: Convergence): void {
  shown = convergence;
  const { states, laws, reference } = convergence;
  const tallest = Math.max(...[...laws, reference?.[1] ?? []].map((law) => Math.max(0, ...law)));
  const stride = Math.ceil(states.length / MOST_NAMES);
  const column = (state: string, place: number) => {
    const mark = reference && make("span", { className: "target" });
    mark?.style.setProperty("--mass", String(reference?.[1][place]));
    const name = place % stride === 0 && make("span", { className: "name" }, state);
    return make("div", {}, make("span", { className: "bar" }), mark, name);
  };
  bars.style.setProperty("--tallest", String(tallest));
  bars.style.setProperty("--stride", String(stride));
  bars.dataset.tallest = figures(tallest);
  bars.replaceChildren(...states.map(column));
  legend.textContent = reference?.[0] ?? "";
  clock.max = String(laws.length - 1);
  drawFrame();
}

function drawFrame(): void {
  const law = shown?.laws[clock.valueAsNumber];
  if (!shown || !law) return;
  const { states, interval, reference } = shown;
  bars.querySelectorAll<HTMLElement>(":scope > div").forEach((column, place) => {
    const mass = Math.max(law[place] ?? 0, 0);
    column.style.setProperty("--mass", String(mass));
    column.title = `${states[place]}: ≈ ${figures(mass)}`;
  });
  const when = interval ? `Time ${figures(interval * clock.valueAsNumber)}` : `Step ${clock.value}`;
  const gaps = reference?.[1].map((mass, place) => Math.abs(mass - (law[place] ?? 0)));
  const distance = gaps && gaps.reduce((sum, gap) => sum + gap) / 2;
  caption.textContent =
    distance === undefined
      ? when
      : `${when}: total variation distance to ${reference?.[0]} ≈ ${distance.toFixed(3)}`;
  clock.ariaValueText = caption.textContent;
}

function pause(): void {
  window.clearInterval(playing);
  playing = undefined;
  play.textContent = "Play";
}

clock.oninput = () => {
  pause();
  drawFrame();
};

play.onclick = () => {
  if (playing !== undefined) return pause();
  if (clock.value === clock.max) clock.value = "0";
  const tick = () => {
    clock.stepUp();
    drawFrame();
    if (clock.value === clock.max) pause();
  };
  playing = window.setInterval(tick, Math.min(PLAY / Number(clock.max), SLOWEST_STEP));
  play.textContent = "Pause";
  drawFrame();
};
