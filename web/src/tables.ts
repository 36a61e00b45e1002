// Files and pasted tables become specs. Where a table can be read in two ways, the user is asked.

import type { Checker } from "./checker";
import { part } from "./dom";
import { announce, report } from "./notices";
import { card } from "./problems";

const MOST_BYTES = 5_000_000;

const dialog = part<HTMLDialogElement>("table");
const problems = part("table-problems");
const readings = Array.from(dialog.querySelectorAll("input"));
const retry = part("table-retry");

/** Rows of numbers, perhaps under a header, with nothing that only a spec has. */
export function looksLikeTable(text: string): boolean {
  const rows = text.trim().split(/[\r\n]+/);
  const isRow = (row: string) => /\d/.test(row) && /\S[\t,; ]+\S/.test(row);
  return (
    rows.length > 1 &&
    rows.slice(1).every(isRow) &&
    !/->|[={}[]|^\s*(#|states|check|show)\s/m.test(text)
  );
}

export class Importer {
  constructor(
    private checker: Checker,
    private open: (spec: string) => void,
  ) {}

  async file(file: File): Promise<void> {
    if (/\.(xlsx?|ods)$/i.test(file.name)) {
      return announce(
        "This page reads no workbooks. Copy the cells and paste them, or save them as CSV.",
      );
    }
    if (file.size > MOST_BYTES) {
      return announce(
        `${file.name} is over this page's limit of 5 MB. Use the chaincheck command.`,
      );
    }
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      this.text(text, file.name);
    } catch {
      announce(
        `${file.name} is not UTF-8 text. Save it again as UTF-8; Excel calls that “CSV UTF-8”.`,
      );
    }
  }

  text(text: string, name = "a pasted table"): void {
    for (const reading of readings) reading.checked = false;
    retry.onclick = () => this.read(text, name).catch(report);
    retry.click();
  }

  private async read(text: string, name: string): Promise<void> {
    const flags = readings.filter(({ checked }) => checked).map(({ value }) => value);
    const found = await this.checker.ask("import", { text, name, flags });
    if (found.spec === null) {
      problems.replaceChildren(...found.problems.map((problem) => card(problem, text)));
      return dialog.showModal();
    }
    dialog.close();
    this.open(found.spec);
    const notes = found.problems.map(({ message }) => message);
    if (notes.length > 0) announce(`From ${name}: ${notes.join("; ")}.`);
  }
}
