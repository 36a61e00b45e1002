// What the page shows and saves, beside what the command gives.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { check, choose, saved, settled, source, visit } from "./site";

function command(words: string[], input = ""): string {
  const program = process.env.CHAINCHECK ?? "../target/debug/chaincheck";
  return execFileSync(program, words, { input, encoding: "utf8" });
}

test("the whole site is at most 2.5 MB compressed", () => {
  const sizes = readdirSync("dist").map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total <= 2_500_000, `${total} bytes`);
});

visit("it opens on an example that is proved and drawn", async (page) => {
  assert.equal(await settled(page), "2 proved");
  assert.match(await source(page), /A two-state chain/);
  assert.ok((await page.locator("#proofs math").count()) > 10);
  await page.getByRole("img", { name: "The moves of K" }).waitFor();
});

visit("every spec is offered, and gives the JSON that the command gives", async (page) => {
  for (const file of readdirSync("../specs").filter((name) => name.endsWith(".chain"))) {
    await choose(page, file.replace(".chain", ""));
    const [here] = JSON.parse(await saved(page, "JSON")).files;
    const [there] = JSON.parse(command(["--format", "json", `../specs/${file}`])).files;
    assert.deepEqual({ ...here, path: file }, { ...there, path: file });
  }
});

visit("documents are those of the command, and the certificate verifies", async (page) => {
  const spec = "../specs/gamblers_ruin.chain";
  await choose(page, "gamblers_ruin");
  for (const format of ["LaTeX", "Typst", "Markdown", "HTML"]) {
    const expected = command(["--format", format.toLowerCase(), "--standalone", spec]);
    assert.equal(await saved(page, format), expected, format);
  }
  const certificate = await saved(page, "Certificate");
  assert.match(command(["verify", "-", "--spec", spec], certificate), /certificate is valid/);
});

visit("a control sets a constant or pins a parameter, and the text wins again", async (page) => {
  const spec = "param p in (0, 1)\nlet n = 2\nlet m = n + 1\ncheck p * m < 3\n";
  assert.equal(await check(page, spec), "1 proved");
  assert.deepEqual(await page.locator(".control var").allTextContents(), ["p", "n"]);
  await page.getByLabel("Slide n").press("ArrowRight");
  assert.match(await settled(page), /1 claim failed/);
  await page.getByLabel("p", { exact: true }).fill("1/3");
  assert.equal(await settled(page), "1 proved");
  await page.getByLabel("p", { exact: true }).fill("2");
  await settled(page);
  assert.match(await page.innerText("#problems"), /p must lie in/);
  await page.getByLabel("Reset p").click();
  assert.equal(await check(page, spec.replace("n = 2", "n = 1")), "1 proved");
});

visit("the chart moves toward the target, and a path can be drawn again", async (page) => {
  await page.getByText("Convergence").click();
  await page.getByText("Step 0: total variation distance to pi ≈ 0.333").waitFor();
  await page.getByLabel("Time", { exact: true }).press("ArrowRight");
  await page.getByText("Step 1: total variation distance to pi ≈ 0.083").waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  // Any one step is shown too briefly to be sure of seeing it.
  await page.getByText(/^Step ([4-9]|\d\d+):/).waitFor();
  await page.getByText("Sample path", { exact: true }).click();
  await page.locator("#plot text", { hasText: "seed 1" }).waitFor();
  await page.getByRole("button", { name: "Draw another" }).click();
  await page.locator("#plot text", { hasText: "seed 2" }).waitFor();
});

visit("rates are charted in time, once their parameter has a value", async (page) => {
  await check(page, "param a in (0, infinity)\nstates on, off\nrates Q = [[-a, a], [1, -1]]\n");
  await page.getByText("Convergence").click();
  await page.getByText("Give a a value").waitFor();
  await page.getByLabel("a", { exact: true }).fill("1");
  await page.getByText(/^Time 0: .* ≈ 0.500/).waitFor();
  await page.getByLabel("Time", { exact: true }).first().press("ArrowRight");
  // The distance is exp(−2t)/2.
  await page.getByText(/^Time 0.5: .* ≈ 0.184/).waitFor();
});

visit("solutions are revealed one at a time, and stay out of print and of files", async (page) => {
  await check(page, 'exercise "Add."\nshow 1111 + 2222\nexercise "Again."\nshow 4444 + 1111\n');
  const shown = async () => (await page.innerText("#proofs")).match(/3333|5555/g) ?? [];
  await page.getByLabel("Hide solutions").check();
  assert.deepEqual(await shown(), []);
  assert.doesNotMatch(await saved(page, "LaTeX"), /3333|5555/);
  await page.getByRole("button", { name: "Show solution 2" }).press("Enter");
  assert.deepEqual(new Set(await shown()), new Set(["5555"]));
  await page.emulateMedia({ media: "print" });
  assert.doesNotMatch(await page.innerText("body"), /3333|Show solution|exercise "|Share/);
  assert.match(await page.innerText("body"), /Add\.[\s\S]*Again\.[\s\S]*5555/);
});

visit(
  "nothing is wider than a phone",
  async (page) => {
    for (const example of ["land_of_oz", "two_state_general", "knight"]) {
      await choose(page, example);
      for (const view of ["Convergence", "Sample path", "Proofs"]) {
        await page.getByText(view, { exact: true }).click();
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      }
    }
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true },
);
