// Times the playground from a key to the frame that shows its effect, for programs of about 100 lines.
// After `playground/build`, and `npm ci` in tests/browser: `node benches/playground.mjs [FILE...]`.

import { readFileSync } from "node:fs";
import path from "node:path";
import { deflateRawSync } from "node:zlib";

import { REPOSITORY, SITE, inBrowsers, serve } from "../tests/browser/harness.mjs";

const USUAL = [
  "examples/log_report.kl",
  "benches/programs/mixed/lisp.kl",
  "benches/programs/classic/vm.kl",
  "benches/programs/classic/vm.c",
];
const PROGRAMS = process.argv.length > 2 ? process.argv.slice(2) : USUAL.map((name) => path.join(REPOSITORY, name));
const KEYS = 21;

/** Runs in the page. `window.delay` becomes the milliseconds from the next key to the frame after its `show`. */
function watch() {
  const original = (window.originalShow ??= window.show);
  let pressed = 0;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
  window.delay = new Promise((resolve) => {
    window.show = (data) => {
      original(data);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    };
  });
}

const site = await serve(SITE);
inBrowsers("a key's delay", async (tab) => {
  await tab.open(site);
  for (const file of PROGRAMS) {
    const [name, text] = [path.basename(file), readFileSync(file, "utf8")];
    const code = deflateRawSync(JSON.stringify({ files: [{ name, text }] })).toString("base64url");
    await tab.page.evaluate((hash) => (location.hash = hash), `code=${code}`);
    await tab.expect("h1", new RegExp(name));
    await tab.click(".cm-line", /;$/);
    await tab.press("End");
    const delays = [];
    for (let key = 0; key < KEYS; key++) {
      await tab.page.evaluate(watch);
      await tab.press(" ");
      delays.push(await tab.page.evaluate(() => window.delay));
    }
    const [least, median, most] = [0, KEYS >> 1, KEYS - 1].map((rank) => delays.sort((a, b) => a - b)[rank].toFixed(0));
    console.log(`${tab.browser}, ${name}, ${text.split("\n").length - 1} lines: ${median} ms (${least} to ${most})`);
  }
});
