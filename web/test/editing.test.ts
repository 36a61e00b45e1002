// The editor's services, tables, and checks that are slow or crash.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { check, settled, type, visit } from "./site";

const FLIP = "states up, down\nkernel K {\n  up -> down: 1\n  down -> up: 1\n}\n";
// One vast loop would be refused early by its pace, so there are many that are each within the limit.
const SLOW = "check count((i * j) mod 7 == 1 for i in 1..2000, j in 1..2000) > 0\n".repeat(100);

async function hand(page: Page, event: "paste" | "drop", text: string, name = ""): Promise<void> {
  await page.locator(".cm-content").evaluate(
    (editor, [event, text, name]) => {
      const data = new DataTransfer();
      if (event === "drop") data.items.add(new File([text], name));
      else data.setData("text/plain", text);
      const init = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
      editor.dispatchEvent(new (event === "drop" ? DragEvent : ClipboardEvent)(event, init));
    },
    [event, text, name] as const,
  );
}

visit("names have their colours, also after letters that are not ASCII", async (page) => {
  await check(page, `# 𝔼 π\n${FLIP}`);
  assert.deepEqual(await page.locator(".token-class").allTextContents(), ["K"]);
  assert.equal(await page.locator(".token-keyword").first().textContent(), "states");
});

visit("a counterexample leads to its lines", async (page) => {
  const spec = `## Ünïcode 𝔼\n${FLIP}target pi { up: 1/3, down: 2/3 }\ncheck invariant\n`;
  assert.match(await check(page, spec), /1 claim failed/);
  await page.locator("#problems").getByRole("button", { name: "line 5" }).click();
  assert.match(await page.evaluate(() => String(getSelection())), /^(down -> )?up: 1$|^1$/);
});

visit("an error keeps the last result, and its fix repairs the text", async (page) => {
  assert.match(await check(page, `${FLIP}check irreducibel(K)\n`), /1 error/);
  assert.match(await page.innerText("#proofs"), /two-state chain/);
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "irreducibel");
  await page
    .locator("#problems")
    .getByRole("button", { name: /irreducible/ })
    .click();
  assert.equal(await settled(page), "1 proved");
});

visit("completion, hover and formatting work by keyboard", async (page) => {
  await check(page, `${FLIP}show   1+2\nshow `);
  await page.keyboard.type("hitting_t");
  await page.getByRole("option", { name: /hitting_time/, selected: true }).waitFor();
  // The list ignores keys for a moment after it opens.
  await page.waitForTimeout(150);
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("(K, up, down)");
  await page.keyboard.press("Shift+Alt+F");
  await page.locator(".cm-line", { hasText: "show 1 + 2" }).waitFor();
  assert.equal(await settled(page), "2 values found");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await page.locator(".cm-tooltip-hover", { hasText: "down" }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement?.closest("#editor")), null);
});

visit("cells pasted from a spreadsheet become a spec", async (page) => {
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await hand(page, "paste", "\tsun\train\r\nsun\t0.9\t0.1\r\nrain\t0.5\t0.5\r\n");
  await page.locator(".cm-line", { hasText: "states sun, rain" }).waitFor();
  assert.match(await settled(page), /proved/);
});

visit("a dropped table of counts is not guessed at", async (page) => {
  await hand(page, "drop", '\ufeff"","a","b"\n"a",3,1\n"b",2,2\n', "counts.csv");
  await page.getByRole("dialog").getByText("--normalize").first().waitFor();
  await page.getByLabel("Divide each row").check();
  await page.getByRole("button", { name: "Read it so" }).click();
  await page.locator(".cm-line", { hasText: "states a, b" }).waitFor();
  assert.match(await settled(page), /proved/);
});

visit("a slow check says so, and an edit cancels it", async (page) => {
  await type(page, SLOW);
  await page.getByText("Checking…").waitFor();
  const closed = Promise.race(page.workers().map((worker) => worker.waitForEvent("close")));
  assert.equal(await check(page, "check 1 < 2\n"), "1 proved");
  await closed;
});

visit("a job beyond a phone is refused, and deep nesting is an error", async (page) => {
  await check(page, "states s in {0, 1}^22\nkernel K { s -> s }\n");
  assert.match(await page.innerText("#problems"), /limit of 1048576[\s\S]*lower limits/);
  assert.equal(await check(page, `check ${"(".repeat(250)}1${")".repeat(250)} == 1`), "1 proved");
  assert.match(await check(page, `check ${"-(".repeat(9000)}1${")".repeat(9000)} == 1`), /1 error/);
});

visit("a crash is reported, and the next edit is checked", async (page) => {
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      self.onmessage = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
  }
  for (const spec of ["check 1 < 2", "check 1 < 3"])
    assert.match(await check(page, spec), /crashed/);
  assert.match(await page.innerText("#notice"), /crashed and was restarted/);
  assert.equal(await check(page, "check 1 < 4"), "1 proved");
});
