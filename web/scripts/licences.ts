// The licences of the crates and modules that the site holds.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const TARGET = "wasm32-unknown-unknown";

interface Metadata {
  target_directory: string;
  packages: { name: string; version: string; license: string; manifest_path: string }[];
}

function cargo(words: string): string {
  return execFileSync("cargo", words.split(" "), { encoding: "utf8", maxBuffer: 1 << 26 });
}

export const metadata: Metadata = JSON.parse(
  cargo(`metadata --format-version 1 --filter-platform ${TARGET}`),
);

/** Packages with the same licence text share one copy of it. */
export function licences(bundled: string[]): string {
  const tree = cargo(
    `tree -p chaincheck-web --target ${TARGET} -e normal,no-proc-macro --prefix none`,
  );
  const crates = metadata.packages.filter(({ name, version }) =>
    `\n${tree}`.includes(`\n${name} v${version}`),
  );
  const modules = bundled.flatMap(
    (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  const packages = [
    ...crates.map(({ name, license, manifest_path }) => [
      `${name} (${license})`,
      dirname(manifest_path),
    ]),
    ...Array.from(new Set(modules), (name) => {
      const folder = join("node_modules", name);
      const { license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      return [`${name} (${license})`, folder];
    }),
  ];
  const users = new Map<string, string[]>();
  for (const [name = "", folder = ""] of packages) {
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
    const chosen = files.find((file) => /mit/i.test(file)) ?? files[0];
    const text = chosen ? readFileSync(join(folder, chosen), "utf8") : "";
    users.set(text, [...(users.get(text) ?? []), name]);
  }
  return Array.from(users, ([text, names]) => `==== ${names.join(", ")}\n\n${text}`).join("\n\n");
}
