// Writes the site: `node bundle.mjs WASM DIRECTORY`. The script `build` runs this.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync, transformSync } from "esbuild";

import { examples } from "./examples.mjs";

const EXPLORER = join(import.meta.dirname, "../src/show/explore/page");
const SITE = join(import.meta.dirname, "site");
/** Tests need not spend the time that good compression takes. */
const XZ_LEVEL = process.env.PROFILE === "web-test" ? 0 : 7;

/** @param {string[]} path */
function read(...path) {
  return readFileSync(join(...path), "utf8");
}

/** A script with all that it imports. @param {string} name @param {Record<string, unknown>} values */
function bundled(name, values = {}) {
  const define = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]));
  const options = { entryPoints: [join(SITE, name)], define, bundle: true, minify: true };
  return buildSync({ ...options, write: false }).outputFiles[0].text;
}

function explorerScript() {
  const names = readdirSync(EXPLORER).filter((name) => name.endsWith(".js"));
  const scripts = names.sort().map((name) => read(EXPLORER, name));
  return transformSync(['"use strict";', ...scripts].join("\n"), { minify: true }).code;
}

/** @param {string} file */
function xz(file) {
  const options = ["--stdout", "--check=crc32", `--lzma2=preset=${XZ_LEVEL},pb=0`];
  return execFileSync("xz", [...options, file], { maxBuffer: Infinity });
}

/** The notices of the packages that go into main.js. One that has no file for it has a comment, which is kept there. */
function licences() {
  /** @type {Record<string, {dev?: boolean, license: string}>} */
  const packages = JSON.parse(read(import.meta.dirname, "package-lock.json")).packages;
  const shipped = Object.keys(packages).filter((path) => path && !packages[path].dev);
  /** @param {string} path */
  function notice(path) {
    const file = join(import.meta.dirname, path, "LICENSE");
    return existsSync(file) ? read(file) : `${packages[path].license}: see the end of main.js.`;
  }
  return shipped.map((path) => `${path.replace("node_modules/", "")}\n\n${notice(path)}`).join("\n\n");
}

const [wasm, directory] = process.argv.slice(2);
/** @type {Record<string, string | Buffer>} */
const files = {
  "index.html": read(SITE, "index.html"),
  "style.css": read(EXPLORER, "style.css") + read(SITE, "playground.css"),
  "explorer.js": explorerScript(),
  "main.js": bundled("main.js", { EXAMPLES: examples(), WORKER_SCRIPT: bundled("worker.js") }),
  "klc.wasm.xz": xz(wasm),
};
const hash = createHash("sha256");
for (const contents of Object.values(files)) hash.update(contents);
files["offline.js"] = bundled("offline.js", { SITE: { files: Object.keys(files), version: hash.digest("hex") } });
files["licences.txt"] = licences();

mkdirSync(directory, { recursive: true });
let compressed = 0;
for (const [name, contents] of Object.entries(files)) {
  writeFileSync(join(directory, name), contents);
  compressed += gzipSync(contents).length;
}
console.log(`Wrote ${directory}: ${(compressed / 1e6).toFixed(2)} MB with gzip`);
