// Runs the grammar in the engine that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const repository = new URL("../../../", import.meta.url);

/** @param {string} path */
function read(path) {
  return readFileSync(new URL(path, repository), "utf8");
}

async function loadGrammar() {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => null });
  return registry.addGrammar(JSON.parse(read("editors/vscode/kl.tmLanguage.json")));
}

const grammar = await loadGrammar();

/**
 * Each piece of `source` with its innermost scope, and how many rules are still open at the end.
 * @param {string} source
 */
function tokenise(source) {
  const pieces = [];
  let state = textmate.INITIAL;
  for (const line of source.split(/\r?\n/)) {
    const result = grammar.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      pieces.push({ text: line.slice(startIndex, endIndex), scope: scopes[scopes.length - 1] });
    }
    state = result.ruleStack;
  }
  return { pieces, open: state.depth - 1 };
}

/** Source, a piece of it, and how the scope of that piece starts. */
const CASES = [
  ["fn größe(x: i64) {}", "größe", "entity.name.function"],
  ["fn new() -> Point {}", "new", "entity.name.function"],
  ["let p = Point.new();", "new", "entity.name.function"],
  ["let p = new 1;", "new", "keyword.operator"],
  ["struct Point { x: f64 }", "Point", "entity.name.type"],
  ["struct Point { x: f64 }", "f64", "support.type"],
  ["const LIMIT: i64 = 0xFF_FF;", "LIMIT", "variable.other.constant"],
  ["const LIMIT: i64 = 0xFF_FF;", "0xFF_FF", "constant.numeric.integer"],
  ["x = 2.5e-3;", "2.5e-3", "constant.numeric.float"],
  ["for i in 1..20 {}", "20", "constant.numeric.integer"],
  ["pair.0.1", "1", "constant.numeric.integer"],
  ['test "adds" {}', "test", "storage.type"],
  ["let test = 1;", "test", "variable.other"],
  ["interface Solid {}", "interface", "storage.type"],
  ["interface = 1;", "interface", "variable.other"],
  ["defer file.close();", "defer", "keyword.control"],
  ["defer += 1;", "defer", "variable.other"],
  ["/// Says so.", "/// Says so.", "comment.line.documentation"],
  ["/* a /* b */ c */ after", "after", "variable.other"],
  ["/* a /* b */ c */ after", " c ", "comment.block"],
  ["#!/usr/bin/env -S klc run", "#!/usr/bin/env -S klc run", "comment.line"],
  ["c == '\"' && after", "after", "variable.other"],
  ['"one\ntwo" + after', "two", "string.quoted.double"],
  ['"\\u{1F600}"', "\\u{1F600}", "constant.character.escape"],
  ['"\\q"', "\\q", "invalid"],
  ['r#"say "hi" \\"# + after', "after", "variable.other"],
  ['f"{{a}} {count}"', "{{", "constant.character.escape"],
  ['f"{{a}} {count}"', "count", "variable.other"],
  ['f"{x:>8.2}"', ">8.2", "constant.other.format-spec"],
  ['f"{x:{width}.3}"', "width", "variable.other"],
  ['f"{names.join("}")} tail"', " tail", "string.interpolated"],
  ['f"{(Point { x: inner }).x}"', "inner", "variable.other"],
];

for (const [source, text, scope] of CASES) {
  test(`${text} in ${source}`, () => {
    const { pieces, open } = tokenise(source);
    const found = pieces.find((piece) => piece.text === text)?.scope;
    assert.ok(found?.startsWith(scope), `it is ${found}`);
    assert.equal(open, 0);
  });
}

test("each of the lexer's keywords is one here", () => {
  const table = read("src/kl/syntax/token.rs").match(/keywords \{\n([^}]*)\}/)?.[1] ?? "";
  const keywords = [...table.matchAll(/"(\w+)"/g)].map((match) => match[1]);
  assert.ok(keywords.includes("while"));
  for (const keyword of keywords) {
    assert.match(tokenise(keyword).pieces[0].scope, /^(keyword|storage|constant\.language|variable\.language)/);
  }
});

test("real programs leave nothing open and have nothing invalid", () => {
  for (const directory of ["lib/kl/", "examples/", "tests/programs/kl/"]) {
    const names = readdirSync(new URL(directory, repository), { recursive: true, encoding: "utf8" });
    for (const name of names.filter((name) => name.endsWith(".kl"))) {
      const { pieces, open } = tokenise(read(directory + name));
      assert.deepEqual([open, pieces.filter((piece) => piece.scope.startsWith("invalid"))], [0, []], name);
    }
  }
});
