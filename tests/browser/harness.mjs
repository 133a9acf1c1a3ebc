// Drives pages in Chromium and Firefox with real clicks and keys, under `node --test`.
//
// KLC names the compiler, CHROMIUM and FIREFOX name the browsers, and BROWSERS=chromium leaves Firefox out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";

export const REPOSITORY = path.resolve(import.meta.dirname, "../..");

/** Where `playground/build` has written the playground. */
export const SITE = path.resolve(process.env.SITE ?? path.join(REPOSITORY, "target/playground"));

/** How long to wait for what should happen. Only a failing test waits so long. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

const LAUNCHERS = {
  chromium: () =>
    puppeteer.launch({
      executablePath: program(process.env.CHROMIUM ?? "chromium"),
      // Chromium will not start as root with its sandbox.
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-component-update",
        ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
      ],
      timeout: 0,
    }),
  firefox: () =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: program(process.env.FIREFOX ?? "firefox-esr"),
      // Each spare process takes a second to start.
      extraPrefsFirefox: { "dom.ipc.processPrelaunch.enabled": false },
      timeout: 0,
    }),
};

const browsers = new Map();
const cleanUps = [];
after(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

function program(name) {
  return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
}

/** A directory that holds `files`, after `klc ...args` has run in it. */
export function klc(files, ...args) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "klc-browser-"));
  cleanUps.push(() => fs.rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(directory, name), content);
  const compiler = path.resolve(process.env.KLC ?? path.join(REPOSITORY, "target/quick/klc"));
  execFileSync(compiler, args, { cwd: directory, stdio: ["ignore", "ignore", "pipe"] });
  return directory;
}

/** Serves a directory on the loopback interface, and gives its address. While not up, it hangs up. */
export async function serve(directory, isUp = () => true) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
  const server = http.createServer((request, response) => {
    if (!isUp()) return request.socket.destroy();
    const file = path.join(directory, new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
    fs.readFile(file, (error, content) => {
      response.writeHead(error ? 404 : 200, { "content-type": types[path.extname(file)] ?? "text/plain" });
      response.end(content);
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Gives the first result of `look` that passes `test`, or else the last. */
async function poll(look, test) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const seen = await look();
    if (test(seen) || Date.now() > deadline) return seen;
    await sleep(25);
  }
}

class Tab {
  constructor(page, browser) {
    /** Puppeteer's, for all that the methods here do not do. */
    this.page = page;
    /** "chromium" or "firefox". */
    this.browser = browser;
  }

  /** Loads a page afresh, even if only the part after the `#` is new. */
  async open(url) {
    if (this.page.url().split("#")[0] === url.split("#")[0]) await this.page.goto("about:blank");
    await this.page.goto(url);
  }

  resize(width, height) {
    return this.page.setViewport({ width, height });
  }

  screenshot(file) {
    return this.page.screenshot({ path: file });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The text of each element, with its spaces squeezed. */
  texts(selector) {
    const read = (selector) =>
      [...document.querySelectorAll(selector)].map((node) => node.textContent.replace(/\s+/g, " ").trim());
    return this.page.evaluate(read, selector);
  }

  /** The same as one text, with ` | ` between the elements. */
  async text(selector) {
    return (await this.texts(selector)).join(" | ");
  }

  /** Waits until the text of a selector, or the result of a function that runs in the page, matches. */
  async expect(what, pattern) {
    const look = async () => (typeof what === "string" ? this.text(what) : String(await this.page.evaluate(what)));
    const seen = await poll(look, (text) => pattern.test(text));
    assert.ok(pattern.test(seen), `${what}\nis ${seen.slice(0, 2000)}\nand does not match ${pattern}`);
    return seen;
  }

  /** Clicks the first element whose text matches, scrolling to it if need be. */
  async click(selector, pattern = /^/) {
    const find = (selector, source) => {
      const matches = (node) => new RegExp(source).test(node.textContent.replace(/\s+/g, " ").trim());
      const node = [...document.querySelectorAll(selector)].find(matches);
      if (!node) return null;
      node.scrollIntoView({ block: "nearest", inline: "nearest" });
      // A row may be wider than its pane.
      const [box, pane] = [node, node.closest("section") ?? node].map((it) => it.getBoundingClientRect());
      const left = Math.max(box.left, pane.left);
      return { x: left + Math.min(10, (box.right - left) / 2), y: box.top + box.height / 2 };
    };
    const point = await poll(() => this.page.evaluate(find, selector, pattern.source), Boolean);
    assert.ok(point, `there is no ${selector} that matches ${pattern}`);
    await this.page.mouse.click(point.x, point.y);
  }
}

async function browserCalled(name) {
  if (!browsers.has(name)) {
    const browser = await LAUNCHERS[name]();
    browsers.set(name, browser);
    cleanUps.push(() => browser.close());
  }
  return browsers.get(name);
}

function declare(name, body, { sharesTab }) {
  for (const browserName of process.env.BROWSERS?.split(",") ?? Object.keys(LAUNCHERS)) {
    test(`${name}, in ${browserName}`, async () => {
      const browser = await browserCalled(browserName);
      const page = sharesTab ? (await browser.pages())[0] : await browser.newPage();
      page.setDefaultTimeout(PATIENCE);
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
      try {
        const tab = new Tab(page, browserName);
        await tab.resize(1600, 900);
        await body(tab);
      } finally {
        page.off("pageerror");
        if (!sharesTab) await page.close();
        // What the page threw is the likely cause of any other failure.
        assert.deepEqual(errors, []);
      }
    });
  }
}

/** Declares a test for each browser. It gets a new tab of 1600 by 900, and fails if the page throws. */
export function inBrowsers(name, body) {
  declare(name, body, { sharesTab: false });
}

/** The same for a test that leaves nothing behind. A new tab is a new process, which takes longer than most tests. */
export function inSharedTab(name, body) {
  declare(name, body, { sharesTab: true });
}
