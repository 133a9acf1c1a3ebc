// Holds the playground's compiler to the native one. It runs here under Node.js, through the playground's own module.js.
//
// It takes every eighth of the test programs and faulty programs, or all of them with EVERY=1.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { examples } from "../../playground/examples.mjs";
import { Instance } from "../../playground/site/module.js";
import { REPOSITORY, SITE, klc } from "./harness.mjs";

const EVERY = Number(process.env.EVERY ?? 8);
const KLC = path.resolve(process.env.KLC ?? path.join(REPOSITORY, "target/quick/klc"));
const module = new WebAssembly.Module(execFileSync("xz", ["-dc", "klc.wasm.xz"], { cwd: SITE, maxBuffer: Infinity }));

/** The programs of one file under a directory, that an editor could hold and that do not mention the time. */
function sample(directory) {
  const root = path.join(REPOSITORY, directory);
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => /^[^/]+\/[^/]+\.(kl|c|quads)$/.test(name));
  const programs = names.sort().map((name) => {
    return [{ name: path.basename(name), text: fs.readFileSync(path.join(root, name), "utf8") }];
  });
  const suitable = programs.filter(([{ text }]) => !/[\r\ufffd]|__(DATE|TIME|TIMESTAMP)__/.test(text));
  return suitable.filter((_, index) => index % EVERY === 0);
}

function compare(files, optimise) {
  const directory = klc(Object.fromEntries(files.map(({ name, text }) => [name, text])), "--version");
  const names = files.map(({ name }) => name);
  const native = spawnSync(KLC, [optimise ? "-O2" : "-O0", ...names, "-o", "out"], {
    cwd: directory,
    encoding: "utf8",
  });
  const { product, problems, succeeded } = new Instance(module).build({ goal: "link", files, optimise });
  const isSame = succeeded
    ? native.status === 0 && fs.readFileSync(path.join(directory, "out")).equals(product)
    : native.status === 1;
  const strange = problems.filter(({ text }) => !native.stderr.includes(text));
  const faults = [...(isSame ? [] : ["another result"]), ...strange.map(({ text }) => text)];
  return faults.map((fault) => `${names}${optimise ? "" : " at -O0"}: ${fault}`);
}

test("executables are byte for byte those of native klc", (context) => {
  const small = examples().filter(({ group }) => EVERY === 1 || group !== "Larger programs");
  const programs = [...small.map(({ files }) => files), ...sample("tests/programs")];
  context.diagnostic(`${programs.length} programs`);
  assert.deepEqual(
    programs.flatMap((files) => [...compare(files, false), ...compare(files, true)]),
    [],
  );
});

test("faults get the same words", (context) => {
  const programs = sample("tests/diagnostics");
  context.diagnostic(`${programs.length} programs`);
  assert.deepEqual(
    programs.flatMap((files) => compare(files, false)),
    [],
  );
});

test("nothing depends on the host's word size or mathematics", () => {
  const text = `#include <math.h>
    #include <string.h>
    static double table[] = { sin(1e22), exp(0.3), log10(7), pow(1.1, 0.3), cbrt(5), atan2(-1, -3), tan(1.5) };
    static int order = strncmp("ab", "ac", 1L << 32);
    struct far { char before[1L << 33]; int x; };
    int get(struct far *p) { return p[3].x; }
    int (*volatile getter)(struct far *) = get;
    volatile double root;
    int main(int count, char **_) { root = __builtin_sqrt(-1.0); return table[count] + order + !getter; }`;
  for (const optimise of [false, true]) assert.deepEqual(compare([{ name: "wide.c", text }], optimise), []);
});

/** Runs the program of these files to its end. */
function run(files, input = "") {
  const instance = new Instance(module);
  const request = {
    goal: "start",
    optimise: false,
    files: Object.entries(files).map(([name, text]) => ({ name, text })),
  };
  assert.ok(instance.build(request).succeeded);
  Object.assign(instance, { input: input ? [Buffer.from(input)] : [], hasInputEnded: true });
  let status;
  do status = instance.resume();
  while (status.state === "running" || status.state === "waiting");
  return { ...status, written: Buffer.concat(instance.written.map(({ bytes }) => bytes)).toString() };
}

test("files include and import each other", () => {
  assert.equal(
    run({ "main.kl": "import util;\nreturn util.five();", "util.kl": "pub fn five() -> i64 { 5 }" }).code,
    5,
  );
  const c = {
    "a.c": '#include "b.h"\nint main() { return six(); }',
    "b.h": "int six(void);",
    "b.c": "int six() { return 6; }",
  };
  assert.equal(run(c).code, 6);
});

test("a run has a terminal and a clock", () => {
  const words = { "words.kl": fs.readFileSync(path.join(REPOSITORY, "examples/words.kl"), "utf8") };
  const input = "to be or not to be\n";
  const native = execFileSync(path.join(klc(words, "words.kl"), "words"), { input, encoding: "utf8" });
  assert.deepEqual(run(words, input), { state: "exited", code: 0, written: native });

  const text = `#include <stdio.h>
    #include <time.h>
    #include <unistd.h>
    int main(void) { printf("%d %d %d", usleep(1000), time(0) > 1700000000, remove("x")); }`;
  assert.equal(run({ "a.c": text }).written, "0 1 -1");
});

test("a run that fails says why", () => {
  const reason = (text) => run({ "a.c": text }).reason;
  assert.match(reason('#include <stdio.h>\nint main() { fopen("x", "w"); }'), /cannot run a program that writes files/);
  assert.match(reason("int main() { return *(volatile int *)8; }"), /SIGSEGV/);
  assert.match(reason("int one(void) { return 1; }"), /no `main`/);
  const threads =
    "#include <pthread.h>\nvoid *f(void *p) { return p; }\nint main() { pthread_t t; pthread_create(&t, 0, f, 0); }";
  assert.match(reason(threads), /cannot run threads/);
  const failed = run({ "a.c": "#include <assert.h>\nint main() { assert(1 > 2); }" });
  assert.match(failed.written + failed.reason, /a\.c:2: main: Assertion `1 > 2' failed\.\n.*SIGABRT/);
});
