// The explorer's page, used as a reader would use it. `tests/suite/explorer.rs` runs this.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { REPOSITORY, inSharedTab, klc } from "./harness.mjs";

/** A new query makes a browser load the page afresh. */
let visits = 0;

/** The address of the page for `files`, which is made when it is first wanted. */
function explored(files, options = "") {
  const inputs = Object.keys(files).filter((name) => !name.endsWith(".h"));
  const make = () => klc(files, "explore", ...options.split(" ").filter(Boolean), ...inputs, "-o", "page.html");
  let url;
  return (view = "") => (url ??= pathToFileURL(`${make()}/page.html`).href) + `?${visits++}` + (view && `#${view}`);
}

const example = (name) => ({ [name]: fs.readFileSync(`${REPOSITORY}/tests/show/${name}`) });
const collatz = explored(example("collatz.kl"), "-O0 --trace");
const optimisedCollatz = explored(example("collatz.kl"));

const openPanes = () => [...document.querySelectorAll("section:not([hidden])")].map(({ id }) => id).join(" ");
const menus = () => [...document.querySelectorAll("section:not([hidden]) select")].map(({ value }) => value).join(" ");

/** Shows only the panes that these keys stand for. */
async function showOnly(tab, keys) {
  await tab.page.evaluate(() => document.querySelectorAll("nav [aria-pressed=true]").forEach((it) => it.click()));
  await tab.press(...keys);
}

function slide(tab, selector, value) {
  const move = (selector, value) =>
    Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input"));
  return tab.page.evaluate(move, selector, value);
}

/** Asserts that there are such elements, and that none is scrolled away or cut off at the top or the bottom. */
async function assertInView(tab, selector) {
  const look = (selector) =>
    [...document.querySelectorAll(selector)].map((node) => {
      const { left, top, bottom } = node.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => node.contains(document.elementFromPoint(left + 8, y)));
    });
  assert.deepEqual([...new Set(await tab.page.evaluate(look, selector))], [true], selector);
}

/** Runs on to the line of the source that matches, as many times as is asked. */
async function runTo(tab, line, times = 1) {
  for (let time = 0; time < times; time++) {
    await tab.click("#source .row", line);
    await tab.click("#run button", /▶▶/);
  }
}

inSharedTab("the panes are linked", async (tab) => {
  await tab.open(collatz());
  await tab.expect(openPanes, /^source quads assembly run$/);
  await showOnly(tab, "12345");
  await tab.click("#source .row", /3 \* n \+ 1/);
  await tab.expect("#tokens .lit", /^9:13 ?identifier ?n \|.*punctuation ?;$/);
  await tab.expect("#tree .lit", /binary \+.*binary \*/);
  await tab.expect("#symbols .lit", /^n ?\[rbp-\d+\]/);
  await tab.expect("#quads .lit", /\(mul, .*\(add, /);

  await showOnly(tab, "178");
  await tab.expect("#graph .block.lit", /\(mul, /);
  assert.equal((await tab.texts("#graph .edge.back")).length, 1);
  assert.ok((await tab.texts("#intervals .lit .stay")).length > 0);

  await showOnly(tab, "1590e");
  await tab.click("#assembly .row.lit", /imul/);
  await tab.expect("#source .mark", /^\*$/);
  await tab.expect("#quads .lit", /^\((check-)?mul, [^|]*$/);
  await tab.expect("#bytes .detail", /(product|Multiplies).*REX.*ModRM/);
  assert.equal((await tab.texts("#elf .mark")).join(" "), (await tab.texts("#bytes .lit .field")).join(" "));
  assert.ok((await tab.texts("#assembly .arrows path")).length > 5);
  await tab.page.focus("#source .list");
  await tab.press("ArrowRight");
  await tab.expect("#source .mark", /^n$/);
  await tab.press("Home", "ArrowDown");
  await tab.expect("#source .lit", /^2 fn steps/);

  await showOnly(tab, "169co");
  await tab.expect("#other .title p", /^-O0/);
  await tab.click("#source .row", /count \+= 1/);
  await tab.expect("#assembly .row.lit", /add/);
  await tab.expect("#other .lit", /add/);
  await tab.expect("#passes .added, #passes .removed", /^$/);
  await tab.press("]");
  await tab.expect("#passes output, #passes .removed", /^1\/\d+ \w.*−/);

  await showOnly(tab, "19r.");
  const second = await tab.text("#run .panel");
  await tab.expect("#run output, #run .changed", /^step 2 of \d+ \| rsp/);
  await runTo(tab, /count \+= 1/);
  await tab.expect("#run .calls", /depth 2.*steps ?start = 2 ?n = 1 ?count = 0.*main/);
  await tab.expect("#run .machine", /return address/);
  await slide(tab, "#run input", 1e9);
  await tab.expect("#run .next, #run pre", /exited with status 0.*2 takes 1 steps 3 takes 7 steps 4 takes 2 steps$/);
  await slide(tab, "#run input", 2);
  await tab.press(",");
  assert.equal(await tab.text("#run .panel"), second);
});

inSharedTab("the address keeps the whole view", async (tab) => {
  const view = () => {
    const { fontSize, backgroundColor } = getComputedStyle(document.body);
    const values = [...document.querySelectorAll("section:not([hidden]) :is(select, input)")].map(({ value }) => value);
    const shown = document.querySelectorAll("section:not([hidden]) .row.lit, footer, [aria-pressed=true]");
    return [fontSize, backgroundColor, values, [...shown].map((node) => node.textContent)].join("\n");
  };
  await tab.open(collatz("panes=source,passes,graph,run"));
  const light = await tab.page.evaluate(view);
  await tab.press("t");
  assert.notEqual(await tab.page.evaluate(view), light);
  await tab.press("+", ".", ".", ".");
  await tab.click("#source .row", /n \/= 2/);
  await tab.page.select("#graph select", "main");
  await tab.press("]", "f");
  const link = await tab.expect(() => location.href, /zoom=fit/);
  const before = await tab.expect(view, /^16px\n.*\nmain,1,main,3\n.*n \/= 2/);
  await tab.page.reload();
  assert.equal(await tab.page.evaluate(view), before);

  // A new address in the open tab, and then the way back.
  await tab.page.evaluate(() => void (location.hash = "panes=source,intervals&line=9&level=1"));
  await tab.expect(openPanes, /^source intervals$/);
  await tab.expect("#source .lit, #levels [aria-pressed=true]", /^optimised \| 9 n = 3/);
  await tab.page.evaluate((link) => void (location.href = link), link);
  await tab.expect(openPanes, /^source passes graph run$/);
  assert.equal(await tab.page.evaluate(view), before);

  await tab.press("9");
  await tab.click("#assembly .row.lit", /idiv|sar|shr/);
  const instruction = await tab.text("footer");
  await tab.expect(() => location.href, /select=instruction/);
  await tab.page.reload();
  assert.equal(await tab.text("footer"), instruction);

  for (const select of [
    "quad,0,99999",
    "label,7,1",
    "value,0,-1,x",
    "woven,0,0,99,0",
    "constructor,0,0",
    "pointer,0",
  ]) {
    const address = `panes=source,passes,graph,run&select=${select}&line=999&step=99999&pass=-1&size=0&function=none&zoom=x`;
    await tab.page.evaluate((address) => void (location.hash = address), address);
    await tab.expect("#run output, footer", /^the end \| Select a line/);
  }
});

inSharedTab("new data keeps the view, and leaves nothing behind", async (tab) => {
  await tab.open(collatz("panes=source,graph,assembly&line=9&size=16"));
  const counts = await tab.page.evaluate(() => {
    const before = document.querySelectorAll("*").length;
    for (let time = 0; time < 5; time++) show({ ...structuredClone(page), text: page.text.replace("3 * n", "5 * n") });
    return [before, document.querySelectorAll("*").length];
  });
  assert.equal(counts[1], counts[0]);
  await tab.expect("#source .lit", /^9 n = 5 \* n/);
  await tab.expect(menus, /^steps$/);
  await tab.expect("#tokens, #elf", /^Tokensthe words that the lexer found \| ELFthe file, from its first byte$/);

  // A pane whose data was left out asks for it, once, and waits.
  await tab.page.evaluate(() => {
    const whole = page;
    window.requests = [];
    host.incomplete = () => requests.push(() => show(whole));
    show({ ...whole, builds: whole.builds.map((build) => ({ ...build, regions: [] })), omitted: { elf: true } });
  });
  await tab.press("e", "+");
  await tab.expect(() => requests.length + document.querySelector("#elf").ariaBusy, /^1true$/);
  await tab.page.evaluate(() => requests[0]());
  await tab.expect("#elf .mark", /^48 /);
});

const deadStore = explored({
  "a.c": `int total, other;
static void add(int amount,
                int *seen) {
    *seen = 1;
    total += amount;
}
static int unused(int x) {
    return x + 1;
}
int main(int count, char **words) {
${"    other = other * count + *words[count & 1];\n    words += other & 1;\n".repeat(12)}    int seen;
    add(count, &seen);
    return total + other;
}
`,
});

inSharedTab("the note on a dead store leads to the pass that removed it", async (tab) => {
  await tab.open(deadStore());
  await tab.expect("#source .note", /^$/);
  await tab.click("#source .row", /\*seen = 1/);
  const [, pass] = /^removed by ([\w-]+), once inlined into main$/.exec(await tab.text("#source .note"));
  await tab.click("#source .note");
  await tab.expect(menus, /^main$/);
  await tab.expect("#passes output", new RegExp(` ${pass}$`));
  await tab.expect("#passes .removed.lit", /\(store, 1, /);
  await assertInView(tab, "#passes .removed.lit");
  await tab.press("[");
  await assertInView(tab, "#passes .lit");

  await tab.click("#source .row", /void add/);
  await tab.expect("#source .note", /^add is inlined into main$/);
  await tab.expect("#passes output", / inline$/);
  await tab.click("#source .row", /int \*seen/);
  await tab.expect("#source .note", /^$/);
  await tab.click("#source .row", /x \+ 1/);
  await tab.expect("#source .note", /^unused is never called$/);
});

const typed = explored(
  {
    "a.c": `#include <string.h>
enum colour { RED, GREEN };
struct shape { enum colour colour; int side : 5; double area; };
static void set(long *place) {
    *place = -7;
}
int main(void) {
    float f = 1.5f;
    short s = -2;
    unsigned u = 4294967295u;
    struct shape shape = {GREEN, -3, 0.25};
    int some[3], zeros[2];
    long far;
    const char *word = "hi";
    some[1] = 5;
    memset(zeros, 0, s + 10);
    set(&far);
    return 0;
}
`,
  },
  "-O0 --trace",
);
const typedKl = explored(
  {
    "a.kl": `struct Point { x: f64, y: u8 }
let name = "né";
let point = Point { x: 0.5, y: 200 };
let list = [1, -2];
let is_long = list.len() > 1;
println(f"{name} {point.x} {is_long}");
`,
  },
  "-O0 --trace",
);
const inRegisters = explored(
  {
    "a.c": `__attribute__((noinline)) float scale(float by, unsigned count) {
    return by * 3 + count;
}
float (*volatile call)(float, unsigned) = scale;
int main(void) { return call(1.5f, 4294967295u) < 0; }
`,
  },
  "--trace",
);

inSharedTab("a trace shows values by their types", async (tab) => {
  await tab.open(typed("panes=source,run"));
  await runTo(tab, /short s/);
  await tab.expect("#run .variable", /^f = 1.5 \| s = unwritten \| u = unwritten \| shape = unwritten /);
  await runTo(tab, /return 0/);
  await tab.expect(
    "#run .variable",
    /^f = 1.5 \| s = -2 \| u = 4294967295 \| shape = {colour: GREEN, side: -3, area: 0.25}/,
  );
  await tab.expect("#run .variable", /some = \[\?, 5, \?\] \| zeros = \[0, 0\] \| far = -7 \| word = 0x\w+ → "hi"$/);
  await slide(tab, "#run input", 0);
  await runTo(tab, /^6 }/);
  await tab.expect("#run .call", /^2 ?set ?place = 0x\w+ → -7 \| 1 ?main.*far = -7/);

  await tab.open(typedKl("panes=source,run"));
  await runTo(tab, /println/);
  await tab.expect("#run .variable", /^name = "né" \| point = {x: 0.5, y: 200} \| list = \[1, -2\] \| is_long = true$/);

  await tab.open(inRegisters("panes=source,run"));
  await runTo(tab, /by \* 3/);
  await tab.expect("#run .variable", /^by = 1.5 \| count = 4294967295$/);
});

const recursion = explored(
  {
    "a.c": `#include <stdio.h>
static int factorial(int n) {
    printf("at %d\\n", n);
    if (n <= 1)
        return 1;
    int rest = factorial(n - 1);
    return n * rest;
}
int main(void) { return factorial(5) != 120; }
`,
  },
  "-O0 --trace",
);

inSharedTab("a recursion is in view on a projector", async (tab) => {
  await tab.resize(1280, 720);
  await tab.open(recursion());
  await runTo(tab, /return 1;/);
  await tab.expect("#run .calls h3", /^Calls: depth 6$/);
  await tab.expect("#run .call", /^6 ?factorial ?n = 1 ?rest = unwritten \| .* \| 2 ?factorial ?n = 5.* \| 1 ?main$/);
  await tab.expect("#run pre", /^at 5 at 4 at 3 at 2 at 1$/);
  for (const part of [".calls h3", ".call", ".registers > :first-child", ".output h3"])
    await assertInView(tab, `#run ${part}`);
  assert.ok(await tab.page.$eval("#run pre", (it) => it.scrollTop + it.clientHeight >= it.scrollHeight - 1));
  await runTo(tab, /n \* rest/);
  await tab.expect("#run .call", /^5 ?factorial ?n = 2 ?rest = 1 \|/);
});

const twins = explored({
  "a.c":
    "static int level;\n__attribute__((noinline)) static int helper(int x) { return x * 111 + level++; }\nint other(int);\nint main(int n, char **v) { return helper(n) + other(n); }\n",
  "b.c":
    "static int level;\n__attribute__((noinline)) static int helper(int x) { return (x ^ 222) - level--; }\nint other(int x) { return helper(x); }\n",
});

inSharedTab("static names that are alike keep their own code", async (tab) => {
  for (const level of [0, 1]) {
    await tab.open(twins(`panes=source,symbols,graph,assembly&level=${level}`));
    const rows = await tab.texts("#symbols .row");
    const second = (name) => `#symbols .row[data-index="${rows.findLastIndex((row) => row.startsWith(name))}"]`;
    await tab.click(second("helper"));
    assert.doesNotMatch(await tab.expect("#assembly .row.lit", /0xde/), /imul/);
    await tab.expect(menus, /^helper \(b\.c:2\)$/);
    await tab.click(second("level"));
    await tab.expect("#assembly .row.lit", /level/);
    await tab.expect(menus, /^helper \(b\.c:2\)$/);
    await tab.expect("footer", /^b\.c:1 .* [23] instructions/);
  }
});

inSharedTab("an instruction in Beside shows its own bits", async (tab) => {
  await tab.open(optimisedCollatz("panes=assembly,other,bytes"));
  await tab.click("#other .row", /^mov rbp, rsp$/);
  await tab.expect("#bytes .instruction", /^48 ?89 ?e5 ?mov rbp, rsp \(-O0\)$/);
});

inSharedTab("Flow keeps its function, and can be fitted and zoomed", async (tab) => {
  const width = () => tab.page.$eval("#graph svg", (svg) => svg.getScreenCTM().a);
  const scrolls = () =>
    ((it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1)(
      document.querySelector(".canvas"),
    );
  await tab.open(collatz("panes=source,graph,intervals&line=18"));
  await tab.page.select("#graph select", "steps");
  await tab.page.focus("#graph select");
  await tab.press("+", "o");
  await tab.expect("#graph .controls .faint", /steps has no code of its own$/);
  await tab.press("o");
  await tab.resize(1280, 720);
  await tab.expect(() => getComputedStyle(document.body).fontSize, /^16px$/);
  await tab.expect(menus, /^steps steps$/);
  await tab.expect(scrolls, /true/);
  await tab.click("#graph button", /Fit/);
  await tab.expect(scrolls, /false/);
  const fitted = await width();
  await tab.click("#graph button", /\+/);
  assert.ok(Math.abs((await width()) / fitted - 1.25) < 0.02);
});

inSharedTab("labels, functions and the entry point stand for their code", async (tab) => {
  await tab.open(collatz("panes=quads,passes,assembly,elf"));
  await tab.click("#assembly .row", /^\.L1:$/);
  await tab.expect("#assembly .row.lit", /^\.L1: \| cmp[^|]* \| je [^|]*$/);
  await tab.expect("#quads .lit", /\(branch, /);
  await tab.click("#passes .row", /^L1:$/);
  await tab.expect("footer", /The block L1 · [1-9]\d* quads/);

  await tab.page.focus("#elf .list");
  await tab.press("Home");
  await tab.click("#elf .row", /entry/);
  await tab.expect("footer", /^entry → The function _start/);
  await tab.expect("#assembly .row.lit", /^_start: \| .* \| call /);
  await assertInView(tab, "#assembly .heading.lit");
  assert.ok((await tab.texts("#elf .mark")).length > 8);

  await tab.page.focus("#elf .list");
  await tab.press("Home", "PageDown");
  await tab.click("#elf .row", /^steps \d+ bytes/);
  await tab.expect("#assembly .row.lit", /^steps: \| push rbp \| mov rbp, rsp \|/);
  await tab.expect(menus, /^steps$/);
});

const names = explored({
  "a.kl": `struct Stack<T> { items: []T }
fn top<T>(stack: Stack<T>) -> T { stack.items[stack.items.len() - 1] }
fn 计算一个很长很长的名字(第一个很长的参数的名字: i64) -> i64 {
    var 累计的总和 = 第一个很长的参数的名字;
    while 累计的总和 < 100 { 累计的总和 += 第一个很长的参数的名字; }
    累计的总和
}
var items = [1];
items.push(2);
println(f"{items} {计算一个很长很长的名字(top(Stack { items }))}");
`,
});

inSharedTab("names read as in the source, and fit their boxes", async (tab) => {
  await tab.open(names("panes=symbols,quads,passes,graph&level=0&line=2"));
  await tab.expect("#quads .heading.lit, #passes .heading.lit, #passes .row:first-child", /function @"top<i64>"/);
  // The lists hold only the rows in view.
  const mangled = () => JSON.stringify([page.histories, page.builds, page.encodings]).match(/.{0,40}_ZN.{0,40}/g);
  await tab.expect(mangled, /^null$/);
  await tab.page.select("#graph select", "计算一个很长很长的名字");
  const overflows = () => {
    const texts = [...document.querySelectorAll("#graph text")];
    const outside = texts.filter(
      (text) => text.getBBox().x + text.getBBox().width > text.parentNode.firstChild.getBBox().width,
    );
    const cut = [...document.querySelectorAll("#symbols .cell:first-child")].filter(
      (it) => it.scrollWidth > it.clientWidth,
    );
    return [texts.length > 9, ...[...outside, ...cut].map((node) => node.textContent)];
  };
  await tab.expect(overflows, /^true$/);
});

inSharedTab("Esc closes the keys, and then clears the selection", async (tab) => {
  await tab.open(optimisedCollatz("line=9"));
  await tab.press("?");
  await tab.expect("dialog[open] h2", /^Keys$/);
  await tab.press("Escape");
  await tab.expect("dialog[open] h2, #source .lit", /^9 n = 3[^|]*$/);
  await tab.press("Escape");
  await tab.expect("#source .lit", /^$/);
});

inSharedTab("buttons are large enough", async (tab) => {
  // Firefox cannot be told that it has a touch screen.
  const hasTouch = tab.browser === "chromium";
  await tab.page.setViewport({ width: 820, height: 1180, ...(hasTouch && { hasTouch }) });
  await tab.open(collatz("panes=source,passes,graph,run"));
  const least = await tab.page.$$eval(":is(header, .controls) :is(button, select)", (buttons) =>
    Math.min(...buttons.flatMap((it) => (it.offsetParent ? [it.offsetWidth, it.offsetHeight] : []))),
  );
  assert.ok(least >= (hasTouch ? 44 : 24), `${least} pixels`);
  assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

const markup = explored(
  {
    "<b>.h": "#include <stdio.h>\n#define LIMIT 0\n",
    "<i>.c": Buffer.from(
      `#include "<b>.h"\r\n/* </script><script>document.title = 'run'</script> <!-- \xff /* data */\r\n` +
        `int main(void) { return puts("\xf0\x9f\x98\x80<img src=x>") < LIMIT; }`,
      "latin1",
    ),
  },
  "--trace",
);

inSharedTab("source is always text", async (tab) => {
  await tab.open(markup("step=9999"));
  await showOnly(tab, "123456789c0er");
  await tab.expect(() => document.title, /^<i>\.c · klc explore$/);
  assert.deepEqual(await tab.texts("img, b, i"), []);
  await tab.expect("#run pre", /^😀<img src=x>$/);
  await showOnly(tab, "12");
  await tab.expect("#source .row", /<\/script><script>document.title = 'run'<\/script> <!-- \ufffd.*<b>\.h \|/);
  await tab.click("#tokens .row", /3:\d+punctuation</);
  await tab.expect("#source .mark", /^<$/);
});

const assembly = explored(
  {
    "a.s":
      ".globl _start\n_start: mov $3, %edi\ncall twice\nmov $60, %eax\nsyscall\ntwice:\npush %rdi\nadd %edi, %edi\npop %rax\nret\n",
  },
  "--trace",
);

inSharedTab("assembly has the panes of the machine", async (tab) => {
  await tab.open(assembly());
  await tab.expect(openPanes, /^source assembly bytes run$/);
  await tab.expect("nav button:not([hidden])", /^Source \| Assembly \| Bytes \| ELF \| Run$/);
  await tab.click("#source .row", /twice:/);
  await tab.expect("#assembly .row.lit", /^push rdi \| .* \| ret$/);
  await tab.click("#source .row", /add %edi/);
  await tab.expect("#assembly .row.lit", /^add edi, edi$/);
  await tab.expect("#bytes .detail", /Adds edi to edi/);
  await slide(tab, "#run input", 3);
  await tab.expect("#run", /depth 2.*Stack frame of twice.*return address.*0000000000000003/);
  await showOnly(tab, "eo");
  await tab.expect("#elf .mark", /^01 \| ff$/);
  await tab.press("9");
  await tab.page.focus("#elf .list");
  await tab.press("Home");
  await tab.click("#elf .row", /entry/);
  await tab.expect("#assembly .row.lit", /^_start: \| mov edi, 3 \| .* \| syscall$/);
});

const loops = (n) => `int f${n}(int x) {\n    for (int i = 0; i < x; i++)\n        x -= i * ${n};\n    return x;\n}\n`;
const long = explored(
  { "long.c": Array.from({ length: 200 }, (_, n) => loops(n)).join("") + "int main(void) { return 0; }\n" },
  "-O0",
);

inSharedTab("a long program puts only what is in view on the page", async (tab) => {
  await tab.open(long("panes=source,tokens,tree,symbols,quads,passes,graph,intervals,assembly,other,bytes,elf"));
  await tab.page.focus("#source .list");
  await tab.press("End", "ArrowUp", "ArrowUp", "ArrowUp");
  await tab.expect("#source .lit", /^998 x -= i \* 199;$/);
  await tab.expect("#assembly .row.lit", /199/);
  await tab.expect(() => document.querySelectorAll("*").length < 5000, /true/);
});
