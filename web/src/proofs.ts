// The typeset result. Only the parts that changed are replaced, and solutions can be covered.

import { button, fromChecker, make } from "./dom";

export class Proofs {
  private sheet = make("div", { className: "chaincheck" });
  /** Each part as the checker wrote it, before it was unfolded or covered. */
  private written = new WeakMap<Element, string>();
  private revealed = new Set<number>();
  private hidden = false;

  constructor(private panel: HTMLElement) {
    panel.append(this.sheet);
    // The fragment of the address is for specs, so links within the result only scroll.
    panel.addEventListener("click", (event) => {
      const link = (event.target as Element).closest("a[href^='#']");
      if (!link) return;
      event.preventDefault();
      const id = link.getAttribute("href")?.slice(1) ?? "";
      this.sheet.querySelector(`[id="${CSS.escape(id)}"]`)?.scrollIntoView();
    });
  }

  get isEmpty(): boolean {
    return !this.sheet.hasChildNodes();
  }

  clear(): void {
    this.sheet.replaceChildren();
    this.revealed.clear();
  }

  show(html: string): void {
    const page = fromChecker(html);
    const style = page.querySelector("style");
    if (style && !this.panel.querySelector("style")) this.panel.prepend(style);
    const old = Map.groupBy(this.sheet.children, (part) => this.written.get(part));
    const parts = Array.from(page.querySelector(".chaincheck")?.children ?? [], (part) => {
      const markup = part.outerHTML;
      this.written.set(part, markup);
      for (const working of part.querySelectorAll("details")) working.open = true;
      return old.get(markup)?.shift() ?? part;
    });
    for (const gone of [...old.values()].flat()) gone.remove();
    parts.forEach((part, place) => {
      const present = this.sheet.children.item(place);
      if (present !== part) this.sheet.insertBefore(part, present);
    });
    this.cover();
  }

  hide(hidden: boolean): void {
    this.hidden = hidden;
    this.revealed.clear();
    this.cover();
  }

  /** In a spec with no exercises, each result is a solution. */
  private cover(): void {
    const hasExercises = this.sheet.querySelector(".exercise") !== null;
    const [selector, noun] = hasExercises
      ? [".solution", "solution"]
      : [":scope > :is(.statement, .failure)", "result"];
    for (const old of this.sheet.querySelectorAll(".reveal")) old.remove();
    for (const old of this.sheet.querySelectorAll(".covered")) old.classList.remove("covered");
    this.sheet.querySelectorAll<HTMLElement>(selector).forEach((solution, place) => {
      if (!this.hidden || this.revealed.has(place)) return;
      const reveal = () => {
        this.revealed.add(place);
        this.cover();
        solution.tabIndex = -1;
        solution.focus();
      };
      solution.classList.add("covered");
      solution.prepend(button(`Show ${noun} ${place + 1}`, reveal, "reveal"));
    });
  }
}
