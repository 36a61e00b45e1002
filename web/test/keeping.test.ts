// Links, and that nothing typed is lost.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import { check, choose, SITE, settled, source, visit } from "./site";

const MINE = 'title "Mine"\nlet n = 3\ncheck n < 5 # ünï 𝔼';

const linkTo = (text: string) => `${SITE}#spec=${deflateSync(text).toString("base64url")}`;

async function own(page: Page): Promise<string[]> {
  await page.focus("#open");
  const texts = [];
  for (const option of await page.locator("[label='Your specs'] option").all()) {
    await page.selectOption("#open", await option.getAttribute("value"));
    texts.push(await source(page));
  }
  return texts.sort();
}

visit("a reload, an example and a link each keep what was typed", async (page) => {
  await check(page, MINE);
  await page.reload();
  await settled(page);
  assert.equal(await source(page), MINE);
  await choose(page, "flip");
  await page.goto(linkTo("check 2 < 3"));
  await page.locator(".cm-line", { hasText: "check 2 < 3" }).waitFor();
  await check(page, "check 2 < 4");
  await page.reload();
  await settled(page);
  assert.equal(await source(page), "check 2 < 4");
  assert.deepEqual(await own(page), ["check 2 < 4", MINE]);
});

visit("two tabs that edit one spec keep both versions", async (page) => {
  await check(page, MINE);
  const other = await page.context().newPage();
  await other.goto(SITE);
  await settled(other);
  await check(other, "check 1 < 2");
  await check(page, "check 1 < 3");
  assert.deepEqual(await own(page), ["check 1 < 2", "check 1 < 3"]);
});

visit("with storage full, it warns and still keeps the text", async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await check(page, MINE);
  assert.match(await page.innerText("#notice"), /will not store/);
  await choose(page, "flip");
  assert.deepEqual(await own(page), [MINE]);
});

visit("a shared link holds the spec, its settings and that solutions are hidden", async (page) => {
  await check(page, MINE);
  await page.getByLabel("n", { exact: true }).fill("4");
  await page.getByLabel("Hide solutions").check();
  await page.getByRole("button", { name: "Share" }).click();
  await page.waitForURL(/#spec=/);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await settled(other);
  assert.equal(await source(other), MINE);
  assert.equal(await other.getByLabel("n", { exact: true }).inputValue(), "4");
  await other.getByRole("button", { name: "Show result 1" }).waitFor();
});

visit("a link that is cut short or vast is refused", async (page) => {
  for (const link of [linkTo(MINE).slice(0, -8), linkTo("#".repeat(3_000_000)), `${SITE}#spec=*`]) {
    await page.goto(link);
    await page.getByText("The link holds no whole spec").waitFor();
    await page.getByRole("button", { name: "Dismiss" }).click();
    assert.match(await source(page), /A two-state chain/);
  }
});

visit("the names and prose of a link stay text in every view", async (page) => {
  const tag = "<img src=x onerror=alert(1)>";
  const spec = `title "${tag}"\n## ${tag} <script>alert(1)</script> [go](javascript:alert(1)) ![a](x.png)
states "${tag}", "</svg><b>"\nkernel K = [[1/2, 1/2], [1/4, 3/4]]\nlet n = 1
check invariant(K, uniform)\nshow stationary(K)`;
  await page.goto(`${linkTo(spec)}&set=${encodeURIComponent("<b>=<b>")}`);
  await page.locator("#problems", { hasText: tag }).waitFor();
  await page.locator(".token-enumMember").first().hover();
  await page.locator(".cm-tooltip-hover", { hasText: tag }).waitFor();
  await page.getByText("Convergence").click();
  await page.locator("#bars", { hasText: tag }).waitFor();
  await page.getByText("Sample path", { exact: true }).click();
  await page.locator("#plot svg").waitFor();
  const foreign = "main :is(img:not(.cm-widgetBuffer), script, b, a:not([href^='#']))";
  assert.equal(await page.locator(foreign).count(), 0);
  assert.ok((await page.textContent("#proofs"))?.includes(tag));
});
