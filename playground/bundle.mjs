// Writes the site: `node bundle.mjs WASM DIRECTORY`. The script `build` runs this.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

import { buildSync, transformSync } from "esbuild";

import { examples } from "./examples.mjs";

const EXPLORER = join(import.meta.dirname, "../src/show/explore/page");
const SITE = join(import.meta.dirname, "site");
/** The best compression takes half a minute, which tests need not spend. */
const BROTLI = {
  [constants.BROTLI_PARAM_QUALITY]: process.env.PROFILE === "web-test" ? 1 : 11,
  [constants.BROTLI_PARAM_LGWIN]: 24,
};

/** @param {string[]} path */
function read(...path) {
  return readFileSync(join(...path), "utf8");
}

/** A script with all that it imports. @param {string} name @param {Record<string, unknown>} values */
function bundled(name, values = {}) {
  const define = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]));
  const options = { entryPoints: [join(SITE, name)], define, bundle: true, minify: true };
  return buildSync({ ...options, write: false, logOverride: { "empty-import-meta": "silent" } }).outputFiles[0].text;
}

function explorerScript() {
  const names = readdirSync(EXPLORER).filter((name) => name.endsWith(".js"));
  const scripts = names.sort().map((name) => read(EXPLORER, name));
  return transformSync(['"use strict";', ...scripts].join("\n"), { minify: true }).code;
}

/** The notices of the packages that go into main.js. */
function licences() {
  /** @type {Record<string, {dev?: boolean}>} */
  const packages = JSON.parse(read(import.meta.dirname, "package-lock.json")).packages;
  const shipped = Object.keys(packages).filter((path) => path && !packages[path].dev);
  /** @param {string} path */
  function notice(path) {
    const directory = join(import.meta.dirname, path);
    const names = readdirSync(directory).filter((name) => /^LICENSE($|-MIT)/.test(name));
    return names.map((name) => read(directory, name)).join("\n");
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
  "klc.brotli": brotliCompressSync(readFileSync(wasm), { params: BROTLI }),
  "brotli.wasm": readFileSync(new URL(import.meta.resolve("brotli-dec-wasm/web/bg.wasm"))),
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
