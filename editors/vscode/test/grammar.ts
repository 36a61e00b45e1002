// Runs the TextMate grammar on the engine that VS Code uses.

import { deepEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { parseRawGrammar, Registry } from "vscode-textmate";

const path = "syntaxes/chain.tmLanguage.json";
const wasm = readFileSync("node_modules/vscode-oniguruma/release/onig.wasm");
const registry = new Registry({
  onigLib: loadWASM(wasm).then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async () => parseRawGrammar(readFileSync(path, "utf8"), path),
});

/** The pieces of a line whose innermost scope starts with `scope`. */
async function pieces(line: string, scope: string): Promise<string[]> {
  const grammar = await registry.loadGrammar("source.chain");
  ok(grammar);
  return grammar
    .tokenizeLine(line, null)
    .tokens.filter((token) => token.scopes.at(-1)?.startsWith(scope))
    .map((token) => line.slice(token.startIndex, token.endIndex));
}

const cases: [line: string, scope: string, expected: string[]][] = [
  ["states k in 0..N; check len(states)", "keyword.other", ["states", "check"]],
  ['part "Why?" marks 2; solution', "keyword.other", ["part", "marks", "solution"]],
  ["hide let marks = figure", "keyword.other", ["hide let"]],
  ["  target -> show: 1", "keyword.other", []],
  ["k <-> k - 1 if iffy", "keyword.control", ["if"]],
  [
    "draw = 1; draw t from K(s); if t { break }",
    "keyword.control",
    ["draw", "from", "if", "break"],
  ],
  ["states s reachable from {}", "keyword.control", ["reachable from"]],
  ["  return -> while: 1, from: 2", "keyword.control", []],
  ["k <-> k - 1 → 2", "keyword.operator.arrow", ["<->", "→"]],
  ["[1..20, .5, 1e-6, 25%, ½, s1]", "constant.numeric", ["1", "20", ".5", "1e-6", "25%", "½"]],
  ['states "a # b" # c', "comment", ["# c"]],
  ["## It is `=π(1)`, not f(1).", "entity.name.function", ["π"]],
];

for (const [line, scope, expected] of cases) {
  test(`${scope} in ${line}`, async () => deepEqual(await pieces(line, scope), expected));
}
