// Keeps what the user has typed. A program becomes a draft of its own when it is first edited, so that nothing is lost
// to an example, a link or another tab.

import { parse } from "./program.js";

/** @import { Program } from "./program.js" */

const MAX_DRAFTS = 30;
/** A draft's key is this and the time of its first edit. */
const PREFIX = "klc-draft-";
/** The tab's own storage has its program, which is newer than the address's for a moment after each key. */
const [TAB_PROGRAM, TAB_DRAFT] = ["klc-program", "klc-key"];

/** A browser may refuse storage, or have no room. The address still holds the program. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function drafts() {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  /** @param {string} key */
  function read(key) {
    const json = localStorage.getItem(key) ?? "";
    return { key, program: parse(json), time: Number(JSON.parse(json).time) };
  }
  return keys.flatMap((key) => attempt(() => read(key)) ?? []).sort((a, b) => b.time - a.time);
}

/** What this tab had before it was reloaded. */
export function tabProgram() {
  return attempt(() => parse(sessionStorage.getItem(TAB_PROGRAM) ?? ""));
}

/** Notes that the tab has turned to another program. @param {Program} program */
export function opened(program) {
  attempt(() => {
    sessionStorage.removeItem(TAB_DRAFT);
    sessionStorage.setItem(TAB_PROGRAM, JSON.stringify(program));
  });
}

/** @param {Program} program */
export function edited(program) {
  attempt(() => sessionStorage.setItem(TAB_PROGRAM, JSON.stringify(program)));
  attempt(() => {
    let key = sessionStorage.getItem(TAB_DRAFT);
    if (!key) {
      for (const old of drafts().slice(MAX_DRAFTS - 1)) localStorage.removeItem(old.key);
      key = PREFIX + Date.now();
      sessionStorage.setItem(TAB_DRAFT, key);
    }
    localStorage.setItem(key, JSON.stringify({ ...program, time: Date.now() }));
  });
}
