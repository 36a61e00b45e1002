// Writes dist/: the page, its examples, the compiled checker, and the licences of what it holds.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const read = (path: string) => readFileSync(path, "utf8");
const cargo = (words: string) =>
  execFileSync("cargo", words.split(" "), { encoding: "utf8", maxBuffer: 1 << 26 });

const topics: Record<string, string[]> = JSON.parse(read("examples.json"));
const examples = Object.entries(topics).map(([topic, names]) => [
  topic,
  names.map((name) => [name, read(`../specs/${name}.chain`)]),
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
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  assetNames: "[name]",
  define: { EXAMPLES: JSON.stringify(examples) },
  metafile: true,
});

interface Metadata {
  target_directory: string;
  packages: { name: string; version: string; license: string; manifest_path: string }[];
}
const TARGET = "wasm32-unknown-unknown";
const metadata: Metadata = JSON.parse(
  cargo(`metadata --format-version 1 --filter-platform ${TARGET}`),
);
const wasm = join(metadata.target_directory, TARGET, "web", "chaincheck_web.wasm");
copyFileSync(wasm, "dist/chaincheck.wasm");

// Packages with the same licence text share one copy of it.
const tree = cargo(
  `tree -p chaincheck-web --target ${TARGET} -e normal,no-proc-macro --prefix none`,
);
const crates = metadata.packages.filter(({ name, version }) =>
  `\n${tree}`.includes(`\n${name} v${version}`),
);
const modules = Object.keys(metafile.inputs).flatMap(
  (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
);
const packages = [
  ...crates.map(({ name, license, manifest_path }) => [
    `${name} (${license})`,
    dirname(manifest_path),
  ]),
  ...Array.from(new Set(modules), (name) => [name, join("node_modules", name)]),
];
const users = new Map<string, string[]>();
for (const [name = "", folder = ""] of packages) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  const chosen = files.find((file) => /mit/i.test(file)) ?? files[0];
  const text = chosen ? read(join(folder, chosen)) : "";
  users.set(text, [...(users.get(text) ?? []), name]);
}
const sections = Array.from(users, ([text, names]) => `==== ${names.join(", ")}\n\n${text}`);
writeFileSync("dist/licences.txt", `\ufeff${sections.join("\n\n")}`);
