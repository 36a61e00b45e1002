// What the page asks the WebAssembly module, and what it answers. `wasm/src` is the other side.

export interface Spec {
  text: string;
  settings: [string, string][];
}

/** A range of the text, counted in UTF-16 units. */
export interface Mark {
  from: number;
  to: number;
  text: string;
}

export interface Problem {
  code: string;
  severity: "error" | "failure" | "warning" | "note";
  message: string;
  labels: Mark[];
  working: string;
  help: string | null;
  fixes: Fix[];
}

export interface Fix {
  title: string;
  edits: Mark[];
}

/** An end of an interval as written, and whether it belongs to the interval. */
export type End = [string, boolean];

export type Setting = { name: string } & (
  | { kind: "constant"; value: string }
  | { kind: "real"; ends: [End, End] }
  | { kind: "natural" }
);

export interface Outline {
  /** The text of each is the name of its colour. */
  tokens: Mark[];
  settings: Setting[];
  parses: boolean;
}

export interface Suggestion {
  label: string;
  colour: string;
  rank: number;
  spelling: string | null;
  signature: string | null;
  manual: string | null;
}

export interface Summary {
  status: "ok" | "failed" | "error";
  tally: string;
  problems: Problem[];
  html: string;
  /** Each name, with whether it holds rates. */
  kernels: [string, boolean][];
  /** The declared distributions, and then the first states. */
  starts: string[];
  firstState: string | null;
}

export interface Run {
  kernel: string;
  from: string;
  length: number;
  seed: number;
}

export interface Convergence {
  states: string[];
  reference: [string, number[]] | null;
  interval: number | null;
  laws: number[][];
}

export type Outcome<T> = { value: T } | { refusal: string };

/** For each kind of request, its fields and its answer. */
export interface Exchanges {
  outline: [{ text: string }, Outline];
  complete: [{ text: string; at: number }, Suggestion[]];
  format: [{ text: string }, string | null];
  import: [
    { text: string; name: string; flags: string[] },
    { spec: string | null; problems: Problem[] },
  ];
  check: [{ spec: Spec }, Summary];
  hover: [{ spec: Spec; at: number }, Mark | null];
  write: [{ spec: Spec; format: string; hidden: boolean }, Outcome<string>];
  converge: [{ spec: Spec; run: Run }, Outcome<Convergence>];
  sample: [{ spec: Spec; run: Run }, Outcome<string>];
}
