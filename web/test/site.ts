// Serves dist/ from a subfolder on this machine, and opens it in Chromium.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

const FOLDER = "/course/week-3/";
// Many hosts do not know the type of WebAssembly, so this one does not either.
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer(({ url = "" }, response) => {
  const file = join("dist", url.slice(FOLDER.length) || "index.html");
  if (!url.startsWith(FOLDER) || !existsSync(file)) return void response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(readFileSync(file));
});
await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
export const SITE = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? places.find((place) => existsSync(place)),
  args: ["--disable-quic"],
});

after(async () => {
  await browser.close();
  server.close();
});

/** A test on a fresh profile. It fails on any error of the page, and on any request elsewhere. */
export function visit(
  name: string,
  use: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      ...options,
    });
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    context.on(
      "request",
      (request) => request.url().startsWith(SITE) || faults.push(request.url()),
    );
    try {
      const page = await context.newPage();
      await page.goto(SITE);
      await settled(page);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export async function settled(page: Page): Promise<string> {
  await page.waitForSelector("#result[aria-busy=false]");
  return page.innerText("#status");
}

/** Types over the whole spec. */
export async function type(page: Page, spec: string): Promise<void> {
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(spec);
}

export async function check(page: Page, spec: string): Promise<string> {
  await type(page, spec);
  return settled(page);
}

export async function source(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function saved(page: Page, format: string): Promise<string> {
  await page.getByRole("button", { name: "File" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: format, exact: true }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

export async function choose(page: Page, example: string): Promise<string> {
  await page.selectOption("#open", `example:${example}`);
  return settled(page);
}
