// Which spec is open: an example, a draft, or the text of a link. Any edit makes it a draft.

import { make, part } from "./dom";
import { fromFragment, type Shared } from "./link";
import { announce } from "./notices";
import * as shelf from "./shelf";

/** For each topic, the names and texts of its examples. The bundler puts them in. */
declare const EXAMPLES: [string, [string, string][]][];

const FIRST = "example:two_state";
const BLANK = "new";

const menu = part<HTMLSelectElement>("open");
const discard = part<HTMLButtonElement>("discard");

export function titleOf(text: string): string {
  const title = /^title\s+"(.+)"/m.exec(text)?.[1]?.replaceAll(/[$*`]/g, "");
  return (title ?? text.trim().split("\n", 1)[0] ?? "").slice(0, 60) || "Empty spec";
}

export class Library {
  private draft: shelf.Draft | undefined;
  private choice = "";

  constructor(private show: (spec: Shared) => void) {
    menu.onchange = () => this.choose(menu.value);
    menu.onfocus = () => this.list();
    discard.onclick = () => {
      if (!this.draft || !window.confirm(`Delete “${titleOf(this.draft.text)}” for good?`)) return;
      shelf.remove(this.draft);
      this.choose(FIRST);
    };
    window.addEventListener("hashchange", () => this.followLink());
    window.addEventListener("beforeunload", (event) => shelf.isAtRisk() && event.preventDefault());
  }

  /** Opens the link, or else what this tab showed, or else the newest draft. */
  async start(): Promise<void> {
    const newest = shelf.drafts()[0];
    if (await this.followLink()) return;
    this.choose(shelf.lastOpen() ?? (newest ? `draft:${newest.id}` : FIRST));
  }

  /** Keeps a text that the user has typed or brought. */
  keep(text: string): void {
    const wasAtRisk = shelf.isAtRisk();
    const [old, draft] = [this.draft, shelf.save(this.draft, text)];
    this.draft = draft;
    if (old?.id !== draft.id || titleOf(old.text) !== titleOf(text))
      this.moveTo(`draft:${draft.id}`);
    if (shelf.isAtRisk() && !wasAtRisk) {
      announce("This browser will not store your text. Download the spec before you leave.");
    }
  }

  /** Opens a text as a new draft. */
  add(text: string): void {
    this.choose(`draft:${shelf.save(undefined, text).id}`);
  }

  private choose(choice: string): void {
    const examples = EXAMPLES.flatMap(([, examples]) => examples);
    const example = examples.find(([name]) => choice === `example:${name}`);
    this.draft = shelf.find(choice.replace(/^draft:/, ""));
    const text = choice === BLANK ? "" : (example?.[1] ?? this.draft?.text);
    if (text === undefined) {
      this.choose(FIRST);
      return;
    }
    this.moveTo(choice);
    this.show({ text, settings: [], hidden: false });
  }

  private async followLink(): Promise<boolean> {
    const shared = await fromFragment(location.hash).catch(() =>
      announce("The link holds no whole spec, or one of over 2 MB. It may have been cut short."),
    );
    if (!shared) return false;
    this.draft = undefined;
    this.choice = "link";
    this.list(titleOf(shared.text));
    this.show(shared);
    return true;
  }

  /** The address no longer describes what is shown, so it loses its fragment. */
  private moveTo(choice: string): void {
    this.choice = choice;
    shelf.noteOpen(choice);
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    this.list();
  }

  private list(linked = menu.selectedOptions[0]?.text ?? ""): void {
    const group = (label: string, options: HTMLOptionElement[]) =>
      options.length > 0 ? [make("optgroup", { label }, ...options)] : [];
    const drafts = shelf.drafts().map(({ id, text, saved }) => {
      const day = new Date(saved).toLocaleDateString(undefined, { day: "numeric", month: "short" });
      return new Option(`${titleOf(text)} (yours, ${day})`, `draft:${id}`);
    });
    const example = ([name, text]: [string, string]) =>
      new Option(titleOf(text), `example:${name}`);
    menu.replaceChildren(
      new Option("New spec", BLANK),
      ...group("From a link", this.choice === "link" ? [new Option(linked, "link")] : []),
      ...group("Your specs", drafts),
      ...EXAMPLES.flatMap(([topic, examples]) => group(topic, examples.map(example))),
    );
    menu.value = this.choice;
    discard.disabled = this.draft === undefined;
  }
}
