// Holds the playground's compiler to the native one. It runs here under Node.js, through the playground's own module.js.
//
// It takes every eighth of the test programs and faulty programs, or all of them with EVERY=1.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { brotliDecompressSync } from "node:zlib";

import { examples } from "../../playground/examples.mjs";
import { Instance } from "../../playground/site/module.js";
import { REPOSITORY, SITE, klc } from "./harness.mjs";

const EVERY = Number(process.env.EVERY ?? 8);
const KLC = path.resolve(process.env.KLC ?? path.join(REPOSITORY, "target/quick/klc"));
const module = new WebAssembly.Module(brotliDecompressSync(fs.readFileSync(path.join(SITE, "klc.brotli"))));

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

test("files include and import each other", () => {
  const run = (files) => {
    const instance = new Instance(module);
    const request = {
      goal: "start",
      optimise: false,
      files: Object.entries(files).map(([name, text]) => ({ name, text })),
    };
    assert.deepEqual(instance.build(request).problems, []);
    let status;
    do status = instance.resume();
    while (status.state === "running");
    return status;
  };
  const kl = { "main.kl": "import util;\nreturn util.five();", "util.kl": "pub fn five() -> i64 { 5 }" };
  assert.deepEqual(run(kl), { state: "exited", code: 5 });
  const c = {
    "a.c": '#include "b.h"\nint main() { return six(); }',
    "b.h": "int six(void);",
    "b.c": "int six() { return 6; }",
  };
  assert.deepEqual(run(c), { state: "exited", code: 6 });
  assert.match(
    run({ "a.c": '#include <stdio.h>\nint main() { fopen("x", "w"); }' }).reason,
    /cannot run a program that writes files/,
  );
  assert.match(run({ "a.c": "int main() { return *(volatile int *)8; }" }).reason, /SIGSEGV/);
});
