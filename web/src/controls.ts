// A field, and where it has a range a slider, for each number of the spec that can be set.

import { button, make } from "./dom";
import type { End, Setting } from "./protocol";

/** How far a slider reaches where a range has no end. */
const REACH = 10;

interface Range {
  min: number;
  max: number;
  step: number;
}

/** A number as typed, roughly. It only places a slider: the checker reads the text itself. */
function roughly(text: string): number {
  const plain = text
    .replaceAll(" ", "")
    .replace("−", "-")
    .replace(/infinity|∞/, "Infinity");
  const [above = "", below = "1", ...more] = plain.split("/");
  return above === "" || more.length > 0 ? Number.NaN : Number(above) / Number(below);
}

/** About a hundred round steps. */
function stepFor(span: number): number {
  return 10 ** Math.round(Math.log10(span / 100));
}

function between([low, lowClosed]: End, [high, highClosed]: End): Range {
  const [from, to] = [roughly(low), roughly(high)];
  const min = from > -Infinity || Number.isNaN(from) ? from : Math.min(to, REACH / 2) - REACH;
  const max = to < Infinity || Number.isNaN(to) ? to : min + REACH;
  const step = stepFor(max - min);
  const inward = (end: number, closed: boolean, sign: number) =>
    sign * step * (closed ? Math.ceil((sign * end) / step) : Math.floor((sign * end) / step) + 1);
  return { min: inward(min, lowClosed, 1), max: inward(max, highClosed, -1), step };
}

function rangeOf(setting: Setting): Range {
  if (setting.kind === "natural") return { min: 0, max: 2 * REACH, step: 1 };
  if (setting.kind === "real") return between(...setting.ends);
  const value = roughly(setting.value);
  if (Number.isInteger(value)) {
    const max = Math.max(2 * Math.abs(value), REACH);
    return { min: value < 0 ? -max : Math.min(value, 1), max, step: 1 };
  }
  const max = Math.abs(value) < 1 ? 1 : 2 * Math.ceil(Math.abs(value));
  return { min: value < 0 ? -max : 0, max, step: stepFor(max) };
}

export class Controls {
  private declared: Setting[] = [];
  private values = new Map<string, string>();

  constructor(
    private panel: HTMLElement,
    private changed: () => void,
  ) {}

  /** Only those that the spec offers, so that none is in force unseen. */
  get settings(): [string, string][] {
    return [...this.values].filter(([name]) => this.declared.some((own) => own.name === name));
  }

  /** The parameters that have no value. */
  get unset(): string[] {
    const open = this.declared.filter(
      ({ name, kind }) => kind !== "constant" && !this.values.has(name),
    );
    return open.map(({ name }) => name);
  }

  /** Starts on another spec. */
  open(settings: [string, string][]): void {
    this.values = new Map(settings);
    this.declared = [];
    this.panel.replaceChildren();
  }

  show(declared: Setting[]): void {
    const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
    if (same(declared, this.declared)) return;
    // What is typed in the spec wins over an earlier setting.
    for (const old of this.declared) {
      if (!declared.some((own) => same(own, old))) this.values.delete(old.name);
    }
    this.declared = declared;
    this.panel.replaceChildren(...declared.map((setting) => this.control(setting)));
  }

  private control(setting: Setting): HTMLElement {
    const { name } = setting;
    const written = setting.kind === "constant" ? setting.value : "";
    const field = make("input", { placeholder: written || "any", autocomplete: "off" });
    const slider = make("input", { type: "range", ariaLabel: `Slide ${name}` });
    const { min, max, step } = rangeOf(setting);
    const tidy = (number: number) => String(Number(number.toPrecision(12)));
    Object.assign(slider, {
      min: tidy(min),
      max: tidy(max),
      step: tidy(step),
      hidden: !(min < max),
    });
    const reset = button("Reset", () => set(""));
    reset.ariaLabel = `Reset ${name}`;
    const display = (value: string) => {
      if (field.value.trim() !== value) field.value = value;
      const place = roughly(value || written);
      slider.value = tidy(Number.isFinite(place) ? place : (min + max) / 2);
      slider.classList.toggle("idle", !value && !written);
      reset.disabled = !value;
    };
    const set = (value: string) => {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
      display(value);
      this.changed();
    };
    field.oninput = () => set(field.value.trim());
    slider.oninput = () => set(slider.value);
    display(this.values.get(name) ?? "");
    const label = make("label", {}, make("var", {}, name), field);
    return make("div", { className: "control" }, label, slider, reset);
  }
}
