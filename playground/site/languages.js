// Colours and indentation for the four languages. They must not wait for the compiler, nor need a valid program.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { tags } from "@lezer/highlight";

const KL_KEYWORDS =
  `as break const continue defer else enum export extern false fn for if impl import in inout interface
  let loop match new pub return self static struct true type unsafe var while`.split(/\s+/);

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const NUMBER = /\d\w*(?:\.\d\w*)?/;
const STRING = /"(?:[^\\"]|\\.)*"?/;

const kl = simpleMode({
  start: [
    { regex: /\/\/.*|#!.*/, token: "comment" },
    { regex: /\/\*/, token: "comment", push: "comment" },
    { regex: /r(#*)".*?"\1/, token: "string" },
    { regex: /f?"/, token: "string", push: "string" },
    { regex: /'(?:[^\\']|\\.[^']*)+'/, token: "string" },
    { regex: new RegExp(`(?:${KL_KEYWORDS.join("|")})\\b`), token: "keyword" },
    { regex: /(?:[iu](?:8|16|32|64|128)|f32|f64|bool|str|[A-Z]\w*)\b/, token: "type" },
    { regex: NUMBER, token: "number" },
    { regex: NAME },
    { regex: /[{[(]/, indent: true },
    { regex: /[}\])]/, dedent: true },
  ],
  string: [
    { regex: /"/, token: "string", pop: true },
    { regex: /(?:[^\\"]|\\.?)+/, token: "string" },
  ],
  comment: [
    { regex: /\/\*/, token: "comment", push: "comment" },
    { regex: /\*\//, token: "comment", pop: true },
    { regex: /./, token: "comment" },
  ],
  languageData: {
    commentTokens: { line: "//" },
    indentOnInput: /^\s*[}\])]$/,
    dontIndentStates: ["comment", "string"],
  },
});

const quads = simpleMode({
  start: [
    { regex: /#.*/, token: "comment" },
    { regex: STRING, token: "string" },
    { regex: /(\()([a-z][a-z0-9-]*)/, token: ["bracket", "keyword"] },
    { regex: /\s*(?:quads|function|data|slot|bytes|address|extern|alias|label)\b/, token: "keyword", sol: true },
    { regex: /L\d+\b|[@&][\w.$]+/, token: "labelName" },
    { regex: /[if]\d+(?:x\d+)?\b/, token: "type" },
    { regex: NUMBER, token: "number" },
    { regex: /[a-z_][\w.-]*/i },
  ],
  languageData: { commentTokens: { line: "#" } },
});

const assembly = simpleMode({
  start: [
    { regex: /#.*|\/\/.*|\/\*.*?\*\//, token: "comment" },
    { regex: STRING, token: "string" },
    { regex: /(\s*[\w.$]+:)(\s*[a-z.]\w*)/i, token: ["labelName", "keyword"], sol: true },
    { regex: /\s*[\w.$]+:/, token: "labelName", sol: true },
    { regex: /\s*[a-z.]\w*/i, token: "keyword", sol: true },
    { regex: NUMBER, token: "number" },
    { regex: NAME },
  ],
  languageData: { commentTokens: { line: "#" } },
});

/** The first extension of each is the usual one. */
export const LANGUAGES = [
  { title: "KL", extensions: ["kl"], support: StreamLanguage.define(kl) },
  { title: "C", extensions: ["c", "h"], support: StreamLanguage.define(c) },
  { title: "Quads", extensions: ["quads"], support: StreamLanguage.define(quads) },
  { title: "Assembly", extensions: ["s", "S"], support: StreamLanguage.define(assembly) },
];

/** @param {string} name A file's. */
export function languageOf(name) {
  return LANGUAGES.find(({ extensions }) => extensions.some((it) => name.endsWith(`.${it}`))) ?? LANGUAGES[0];
}

/** The explorer's own colours, which follow its theme. */
export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, class: "keyword" },
    { tag: tags.number, class: "integer" },
    { tag: tags.string, class: "string" },
    { tag: [tags.labelName, tags.meta], class: "label" },
    { tag: tags.typeName, class: "type" },
    { tag: tags.comment, class: "faint" },
  ]),
);
