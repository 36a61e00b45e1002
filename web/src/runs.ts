// The two views that run a chain: its distribution over time, and one path.

import { showChart } from "./chart";
import type { Checker } from "./checker";
import { fromChecker, offer, part } from "./dom";
import type { Outcome, Spec, Summary } from "./protocol";

const kernel = part<HTMLSelectElement>("kernel");
const start = part<HTMLSelectElement>("start");
const length = part<HTMLInputElement>("length");
const lengthName = part("length-name");
const excuse = part("excuse");
const chart = part("chart");
const path = part("path");
const plot = part("plot");

let seed = 1;

export function watchRuns(changed: () => void): void {
  for (const field of [kernel, start, length]) field.oninput = changed;
  part("redraw").onclick = () => {
    seed += 1;
    changed();
  };
}

/** `unset` names the parameters that have no value. */
export async function showRun(
  view: "chart" | "path",
  checker: Checker,
  [spec, { kernels, starts, firstState }]: [Spec, Summary],
  unset: string[],
): Promise<void> {
  offer(kernel, Array.from(new Map(kernels).keys()));
  offer(start, starts, firstState ?? undefined);
  lengthName.textContent = new Map(kernels).get(kernel.value) ? "Time" : "Steps";
  const span = length.validity.valid ? length.valueAsNumber : Number(length.defaultValue);
  const request = { spec, run: { kernel: kernel.value, from: start.value, length: span, seed } };
  const settle = <T>(outcome: Outcome<T>, show: (value: T) => void) => {
    if ("value" in outcome) show(outcome.value);
    const pin = `Give ${unset.join(" and ")} a value above: a chain runs only on numbers.`;
    const refusal = "refusal" in outcome ? `Nothing can be drawn: ${outcome.refusal}.` : "";
    excuse.textContent = refusal && unset.length > 0 ? pin : refusal;
    chart.hidden = view !== "chart" || refusal !== "";
    path.hidden = view !== "path" || refusal !== "";
  };
  if (kernels.length === 0) return settle({ refusal: "the spec has no kernel" }, () => {});
  if (view === "chart") return settle(await checker.ask("converge", request), showChart);
  settle(await checker.ask("sample", request), (svg) => plot.replaceChildren(fromChecker(svg)));
}
