// Times a keystroke to the painted result for each example, and takes the README's screenshot.

import { readdirSync } from "node:fs";
import { choose, settled, visit } from "../test/site";

visit("milliseconds from a keystroke to the result", async (page) => {
  const medians: [number, string][] = [];
  for (const file of readdirSync("../specs").filter((name) => name.endsWith(".chain"))) {
    await choose(page, file.replace(".chain", ""));
    await page.focus(".cm-content");
    const times = [];
    for (let round = 0; round < 7; round++) {
      const timer = await page.evaluateHandle(() => ({
        time: new Promise<number>((done) => {
          const result = document.querySelector("#result") as HTMLElement;
          let pressed = 0;
          addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
          const watch = new MutationObserver(() => {
            if (result.ariaBusy === "true") return;
            watch.disconnect();
            // Reading a size lays the page out.
            done(result.scrollHeight && performance.now() - pressed);
          });
          watch.observe(result, { attributeFilter: ["aria-busy"] });
        }),
      }));
      await page.keyboard.press("Enter");
      times.push(await timer.evaluate(({ time }) => time));
    }
    medians.push([times.sort((one, other) => one - other)[3] ?? 0, file]);
  }
  medians.sort(([one], [other]) => one - other);
  for (const [time, file] of medians) console.log(time.toFixed(1).padStart(7), file);
});

visit("the screenshot", async (page) => {
  await choose(page, "biased_ring");
  await settled(page);
  await page.screenshot({ path: "../docs/images/playground.png" });
});
