// Writes dist/: the page with its examples, the compiled checker, a font and the licences.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import subsetFont from "subset-font";
import { licences, metadata, TARGET } from "./licences";

const FONT = "node_modules/@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2";
/** Latin, Greek, punctuation, arrows, operators, brackets, and the italic and double-struck letters. */
const GLYPHS =
  /[ -\u017f\u0370-\u03ff\u2010-\u209c\u2102-\u22ef\u2308-\u230b\u27e8\u27e9\u{1d434}-\u{1d467}\u{1d538}-\u{1d550}\u{1d6e2}-\u{1d71b}]|[\u0300-\u030c\u20d7]/gu;

const topics: Record<string, string[]> = JSON.parse(readFileSync("examples.json", "utf8"));
const examples = Object.entries(topics).map(([topic, names]) => [
  topic,
  names.map((name) => [name, readFileSync(`../specs/${name}.chain`, "utf8")]),
]);

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["main.ts", "worker.ts", "style.css", "index.html", "icon.svg"].map(
    (x) => `src/${x}`,
  ),
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".html": "copy", ".svg": "copy" },
  external: ["math.woff2"],
  define: { EXAMPLES: JSON.stringify(examples) },
  metafile: true,
});

// Many hosts do not compress WebAssembly at all, and gzip would leave it half as large again.
const wasm = join(metadata.target_directory, TARGET, "web", "chaincheck_web.wasm");
const packing = ["--stdout", "--check=crc32", "--lzma2=preset=6,pb=0", wasm];
writeFileSync("dist/chaincheck.wasm.xz", execFileSync("xz", packing, { maxBuffer: 1 << 26 }));

const characters = Array.from({ length: 0x1d800 }, (_, code) => String.fromCodePoint(code));
const kept = characters.join("").match(GLYPHS)?.join("") ?? "";
writeFileSync(
  "dist/math.woff2",
  await subsetFont(readFileSync(FONT), kept, { targetFormat: "woff2" }),
);

// The mark tells a browser that the text is UTF-8, whatever the host says.
writeFileSync("dist/licences.txt", `\ufeff${licences([FONT, ...Object.keys(metafile.inputs)])}`);
