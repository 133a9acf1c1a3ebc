// Uses the playground as a student would. `playground/build` must have written it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { deflateRawSync } from "node:zlib";

import { SITE, inBrowsers, klc, serve } from "./harness.mjs";

const site = await serve(SITE);

/** The format that docs/playground.md gives. */
function code(name, text, input = "") {
  return deflateRawSync(JSON.stringify({ files: [{ name, text }], input })).toString("base64url");
}

/** Gives the open tab another address, which does not load the compiler again. */
async function follow(tab, parameters) {
  await tab.page.evaluate((hash) => (location.hash = hash), parameters);
}

async function withControl(tab, key) {
  await tab.page.keyboard.down("Control");
  await tab.press(key);
  await tab.page.keyboard.up("Control");
}

async function choose(tab, title) {
  await tab.page.focus("#programs");
  const find = (title) =>
    [...document.querySelectorAll("#programs option")].find((it) => it.text.startsWith(title)).value;
  await tab.page.select("#programs", await tab.page.evaluate(find, title));
}

/** The bytes that the Download button offers. */
async function download(tab) {
  await tab.page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create((window.offered = blob));
    addEventListener("click", (event) => event.target.download && event.preventDefault());
  });
  await tab.click("#download");
  await tab.expect(".console pre", /chmod \+x/);
  return Buffer.from(await tab.page.evaluate(async () => [...new Uint8Array(await window.offered.arrayBuffer())]));
}

// Each load of the page compiles the compiler, so there are few tests, of many steps.

inBrowsers("the panes follow the typing, and the program survives a reload with no server", async (tab) => {
  let isUp = true;
  const own = await serve(SITE, () => isUp);
  await tab.open(own);
  await tab.expect("#assembly .row", /steps|main/);
  await tab.expect(".cm-line .keyword", /while/);
  await tab.click(".cm-gutterElement", /^10$/);
  await tab.expect(".cm-line.lit", /^n = 3 \* n \+ 1;$/);

  await tab.click(".cm-line");
  await withControl(tab, "a");
  await tab.page.keyboard.type("// 数𝒳\nreturn 40");
  await tab.expect("#assembly .row", /edi, 40/);
  await tab.page.keyboard.type(" + twoo;");
  await tab.expect(".problems", /main\.kl:2 error: cannot find `twoo`/);
  await tab.expect(".cm-lintRange-error", /^twoo$/);
  await tab.expect(() => document.querySelector("main").className, /stale/);
  // A pane that opens now shows the last program that compiled.
  await tab.click("nav button", /Bytes/);
  await tab.expect("#bytes .row", /bf ?28 00 00 00/);
  await tab.expect(() => document.querySelector("main").className, /stale/);
  await tab.page.focus(".cm-content");
  await tab.press("Backspace", "Backspace", "Backspace", "Backspace", "Backspace");
  await tab.page.keyboard.type("2;");
  await tab.expect("#assembly .row.lit", /, 42/);
  await tab.expect("#quads .row.lit", /42/);
  await tab.expect(".problem, .cm-lintRange", /^$/);

  // An example takes nothing away.
  await choose(tab, "caller.c, triangle.s");
  await tab.click("#assembly .row", /dec +rdi/);
  await tab.expect('.tabs [aria-current="true"]', /triangle\.s/);
  await tab.expect(".cm-line.lit", /dec rdi/);
  await choose(tab, "main.kl (");
  await tab.expect(".cm-line", /return 40 \+ 2;/);

  await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  isUp = false;
  await tab.click(".cm-line");
  await withControl(tab, "End");
  await tab.press("Backspace");
  await tab.page.keyboard.type("1;");
  await tab.page.reload();
  await tab.expect(".cm-line", /return 40 \+ 21;/);
  await tab.expect("#assembly .row", /, 61/);
  await tab.click("#start");
  await tab.expect(".console output", /status 61/);
});

inBrowsers("a link holds a program and a view, which runs only when asked", async (tab) => {
  const markup = "<img src=x onerror=document.title=1>";
  const text = `#include <stdio.h>
int main(void) {
    puts("${markup}");
    printf("Numbers: ");
    int sum = 0;
    for (int n; scanf("%d", &n) == 1;) printf("%d é\\n", sum += n);
    fputs("done", stderr);
    return sum;
}
`;
  await tab.open(`${site}#code=${code("sum.c", text)}&panes=source,tokens,assembly&level=0&line=5`);
  await tab.expect(".cm-line.lit", /^int sum = 0;$/);
  await tab.expect("#tokens .row", /<img src=x/);
  await tab.expect("#assembly .row.lit", /mov dword ptr \[rbp-\d+\], 0/);
  assert.equal(await tab.text(".console pre, .console output"), " | ");

  await tab.click("#start");
  await tab.expect(".console output", /waiting for input/);
  await tab.page.keyboard.type("3 4\n");
  await tab.expect(".console pre", /^<img src=x onerror=document.title=1> Numbers: 3 4 3 é 7 é$/);
  await tab.expect(".console output", /waiting for input/);
  await tab.click(".console button", /End input/);
  await tab.expect(".console output", /exited with status 7/);
  await tab.expect(".console .error", /^done$/);
  assert.deepEqual(await tab.page.evaluate(() => [document.title, document.querySelectorAll("img[src]").length]), [
    "klc playground",
    0,
  ]);

  const native = fs.readFileSync(path.join(klc({ "sum.c": text }, "-O0", "sum.c"), "sum"));
  assert.ok(native.equals(await download(tab)));

  await follow(tab, `code=${code("sum.c", text, "20 22")}`);
  await tab.expect(() => document.querySelector(".console textarea").value, /^20 22$/);
  await withControl(tab, "Enter");
  await tab.expect(".console output", /exited with status 42/);

  await follow(tab, `code=${code("forever.kl", 'loop { println("again"); }')}`);
  await tab.expect(".tabs", /forever\.kl/);
  await tab.click("#start");
  await tab.expect(".console pre", /again again/);
  await tab.click("#start", /Stop/);
  await tab.expect(".console output", /stopped/);

  // The compiler recovers from a program that overflows the browser's stack.
  await follow(tab, `code=${code("deep.c", `int main() { return ${"(".repeat(4900)}1${")".repeat(4900)}; }`)}`);
  await tab.expect(".problems", /nested too deeply/);
  await follow(tab, `code=${code("raw.s", ".globl _start\n_start: mov $60, %eax\nsyscall\n")}`);
  await tab.expect("#assembly .row", /eax, 60/);
  await tab.click("#start");
  await tab.expect(".console pre", /is assembly, and the playground runs only quads/);

  await follow(tab, `code=${code("sum.c", text).slice(0, 40)}`);
  await tab.expect(".console pre", /link's program cannot be read/);
  await tab.expect(".tabs", /raw\.s/);
});
