// Errors and counterexamples as cards, whose places lead into the text.

import { button, make } from "./dom";
import type { Fix, Mark, Problem } from "./protocol";

export interface Actions {
  select(mark: Mark): void;
  fix(fix: Fix): void;
}

const NAMES = { error: "Error", failure: "Failed", warning: "Warning", note: "Note" };
const OWN_LIMITS = "This page has lower limits than the chaincheck command, and cannot raise them.";

/** Without actions, the places are only named. */
export function card(problem: Problem, source: string, actions?: Actions): HTMLElement {
  const place = (mark: Mark) => {
    const line = `line ${source.slice(0, mark.from).split("\n").length}`;
    const lead = actions ? button(line, () => actions.select(mark), "place") : `${line}:`;
    return make("li", {}, lead, " ", mark.text);
  };
  const fixes = actions
    ? problem.fixes.map((fix) => button(fix.title, () => actions.fix(fix)))
    : [];
  return make(
    "article",
    { className: `problem is-${problem.severity}` },
    make("h2", {}, make("span", {}, NAMES[problem.severity]), " ", problem.message),
    make("ul", {}, ...problem.labels.map(place)),
    problem.working !== "" && make("pre", { tabIndex: 0 }, problem.working),
    problem.help !== null && make("p", {}, ...withCode(problem.help)),
    problem.code === "limit" && make("p", {}, OWN_LIMITS),
    ...fixes,
  );
}

function withCode(text: string): (Node | string)[] {
  return text.split("`").map((piece, place) => (place % 2 ? make("code", {}, piece) : piece));
}
