// What the user has typed, kept in the browser. Each draft has a key of its own, and is never
// written over unless it is what this tab last saw there.

export interface Draft {
  id: string;
  text: string;
  saved: number;
}

const PREFIX = "chaincheck:draft:";
const OPEN = "chaincheck:open";

/** Drafts that the browser would not store. They last until the page is closed. */
const unstored = new Map<string, Draft>();

/** A browser may refuse storage altogether, or run out of it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function find(id: string): Draft | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "null"));
  return unstored.get(id) ?? (typeof stored?.text === "string" ? { ...stored, id } : undefined);
}

/** The newest first. */
export function drafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  const all = [...new Set([...ids, ...unstored.keys()])].flatMap((id) => find(id) ?? []);
  return all.sort((one, other) => other.saved - one.saved);
}

/** Stores a new text of a draft, or as a new draft if another tab has changed the old one. */
export function save(old: Draft | undefined, text: string): Draft {
  const isOwn = old !== undefined && find(old.id)?.text === old.text;
  const id = isOwn ? old.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const draft = { id, text, saved: Date.now() };
  unstored.set(id, draft);
  attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify({ text, saved: draft.saved }));
    unstored.delete(id);
  });
  return draft;
}

export function remove({ id }: Draft): void {
  unstored.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

export function isAtRisk(): boolean {
  return unstored.size > 0;
}

/** Notes what this tab shows, for a reload. */
export function noteOpen(choice: string): void {
  attempt(() => sessionStorage.setItem(OPEN, choice));
}

export function lastOpen(): string | undefined {
  return attempt(() => sessionStorage.getItem(OPEN)) ?? undefined;
}
