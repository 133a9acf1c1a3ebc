// Finds the programs that the playground offers.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

/** @typedef {{group: string, files: {name: string, text: string}[]}} Example */

/** The first is what a new visitor sees. */
const STARTERS = ["main.kl", "main.c", "main.quads", "main.s"];
/** Those that need no files, threads or network. */
const LARGER = ["words.kl", "sudoku.kl", "lisp.kl"];

/** @param {string} path From the root of the repository. */
function read(path) {
  return { name: basename(path), text: readFileSync(new URL(`../${path}`, import.meta.url), "utf8") };
}

/** Each file that the course shows, under its chapter. Files that one command names together are one example. */
function fromCourse() {
  const course = read("docs/course.md").text;
  const commands = Array.from(course.matchAll(/^\$ klc .*/gm), ([command]) => command.split(" "));
  /** @type {Example[]} */
  const examples = [];
  let group = "Course";
  for (const [, chapter, name, text] of course.matchAll(/^## (.*)|^```\w+ (\S+)\n([^]*?)^```/gm)) {
    if (chapter) group = `Course: ${chapter}`;
    else examples.push({ group, files: [{ name, text }] });
  }
  const files = new Map(examples.map(({ files: [file] }) => [file.name, file]));
  return examples.flatMap((example, number) => {
    const { name } = example.files[0];
    const together = commands.find((words) => words.includes(name) && words.filter((it) => files.has(it)).length > 1);
    const partners = together?.flatMap((word) => files.get(word) ?? []) ?? [];
    const isLast = !examples.slice(number + 1).some((later) => partners.includes(later.files[0]));
    return together && isLast ? { ...example, files: partners } : example;
  });
}

/** @returns {Example[]} */
export function examples() {
  return [
    ...STARTERS.map((name) => ({ group: "A new program", files: [read(`playground/starters/${name}`)] })),
    ...fromCourse(),
    ...LARGER.map((name) => ({ group: "Larger programs", files: [read(`examples/${name}`)] })),
  ];
}
