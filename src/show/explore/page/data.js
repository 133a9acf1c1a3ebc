// The data that klc makes for the page. A place in the source is an offset into `page.text`, or -1 for none.

/** @typedef {{start: number, end: number}} Span */
/** @typedef {Span & {kind: string, text: string}} Token */
/** @typedef {Span & {branch: string, label: string}} TreeNode */
/** @typedef {{text: string, pos: number}} QuadLine */
/** @typedef {{quads: Span, successors: number[]}} Block */
/** @typedef {{name: string, stays: {rows: Span, place: string, spilled: boolean}[], uses: number[]}} Lifetime */
/** @typedef {{kind: string, bytes: number[], bits: [string, string][]}} Field */
/** @typedef {{mnemonic: string, operands: string, size: number, sentence: string, effects: string[], fields: number[]}} Encoding */
/** @typedef {QuadLine & {born: number, died: ?number}} WovenLine */
/** @typedef {{title: string, passes: [string, boolean][], lines: WovenLine[]}} PassHistory */
/**
 * @typedef {object} SymbolRow
 * @property {number} start
 * @property {number} end
 * @property {string} name
 * @property {string} kind
 * @property {string} type
 * @property {string} scope
 * @property {string} place
 * @property {?number} function The function that it names, if that has code of its own.
 * @property {number[]} uses The instructions that refer to it.
 */
/**
 * @typedef {object} Region A stretch of the ELF file.
 * @property {number} offset
 * @property {number} size
 * @property {string} part
 * @property {string} name
 * @property {string} meaning
 * @property {string} bytes The first of them, in hexadecimal.
 * @property {?number} target The offset in the file that it points to.
 */
/**
 * @typedef {object} Fate Why a line has no code.
 * @property {number} start Of the line.
 * @property {string} note
 * @property {?{history: number, step: number}} pass Where that can be seen.
 */
/**
 * @typedef {object} Instruction
 * @property {number} address
 * @property {number} [offset] In the file.
 * @property {number} pos
 * @property {number} encoding
 * @property {number} [quad]
 * @property {number} [jump] The instruction that it jumps to.
 * @property {string} [label]
 * @property {string} [remark]
 */
/**
 * @typedef {object} Routine A function of the program.
 * @property {string} name
 * @property {string} title Tells it from others of that name, and is the same in both builds and in the histories.
 * @property {Span} quads
 * @property {Span} code
 * @property {Block[]} blocks
 * @property {Lifetime[]} lifetimes Their rows count from the function's first instruction.
 * @property {{name: string, fromFrame: number, size: number}[]} slots
 */
/**
 * @typedef {object} Build
 * @property {SymbolRow[]} symbols
 * @property {Routine[]} functions
 * @property {QuadLine[]} quads
 * @property {Instruction[]} code
 * @property {Region[]} regions
 * @property {Fate[]} fates
 */
/** @typedef {{name: string, type: string, place: string, value: ?string}} Variable It has no value until written. */
/**
 * @typedef {object} Step What changed since the step before.
 * @property {number} instruction The one that is about to run.
 * @property {[number, string][]} registers
 * @property {[number, number]} frame
 * @property {[number, string][]} stack
 * @property {number} depth How many calls of the user's functions are under way.
 * @property {[number, Variable[]][]} variables Of those calls, by their numbers from the outermost.
 * @property {string} [output]
 */
/** @typedef {{steps: Step[], output: string, ending: string}} Run */
/**
 * @typedef {object} Page
 * @property {string} title
 * @property {string} text Every file, one after another.
 * @property {{name: string, start: number}[]} files
 * @property {Token[]} tokens
 * @property {TreeNode[]} tree
 * @property {Record<string, boolean | undefined>} omitted For some panes' ids, whether their data was left out.
 * @property {boolean} isCompiled Whether klc compiled the program, and was not just given its assembly or its bytes.
 * @property {Build[]} builds At -O0, and optimised. The second is empty if klc compiled nothing.
 * @property {number} chosen The build that the page opens with, and that was traced.
 * @property {PassHistory[]} histories
 * @property {Encoding[]} encodings
 * @property {Field[]} fields
 * @property {?Run} run
 */

/** Undoes pack.rs. @param {{strings: string[], keys: string[][], root: unknown}} packed */
function unpack({ strings, keys, root }) {
  /** @param {unknown} value @returns {unknown} */
  function restore(value) {
    if (typeof value === "string") return strings[Number(value)];
    if (!Array.isArray(value)) return value;
    if (value[0] === 0) return value.slice(1).map(restore);
    /** @type {Record<string, unknown>} */
    const object = {};
    keys[value[0] - 1].forEach((key, index) => (object[key] = restore(value[index + 1])));
    return object;
  }
  return /** @type {Page} */ (restore(root));
}

const LEVELS = ["-O0", "optimised"];

/** What is shown until there is a program. @type {Page} */
const EMPTY_PAGE = {
  title: "",
  text: "",
  files: [],
  tokens: [],
  tree: [],
  omitted: {},
  isCompiled: true,
  builds: LEVELS.map(() => ({ symbols: [], functions: [], quads: [], code: [], regions: [], fates: [] })),
  chosen: 1,
  histories: [],
  encodings: [],
  fields: [],
  run: null,
};

let page = EMPTY_PAGE;
/** Where each line starts, and where the text ends. */
let lineStarts = [0];
/** The tokens in order of place, one for each place: all those of a macro's expansion have the macro's. @type {Token[]} */
let placedTokens = [];

/** @param {Page} data */
function setPage(data) {
  page = data;
  lineStarts = [0, ...Array.from(page.text.matchAll(/\n/g), (match) => match.index + 1)];
  placedTokens = page.tokens
    .filter((token) => token.start >= 0)
    .sort((a, b) => a.start - b.start)
    .filter((token, index, all) => index === 0 || all[index - 1].start !== token.start);
}

/**
 * The number of items at the start of a sorted array that pass a test.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = test(items[middle]) ? [middle + 1, high] : [low, middle];
  }
  return low;
}

/** @param {Span} span */
function indices(span) {
  return Array.from({ length: span.end - span.start }, (_, index) => span.start + index);
}

/** The indices of the items that pass a test. @template T @param {T[]} items @param {(item: T, index: number) => boolean} test */
function indicesWhere(items, test) {
  const found = [];
  for (let index = 0; index < items.length; index++) if (test(items[index], index)) found.push(index);
  return found;
}

/** @param {Span} span @param {number} index */
function contains(span, index) {
  return span.start <= index && index < span.end;
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** @param {number | bigint} number @param {number} digits */
function hex(number, digits) {
  return number.toString(16).padStart(digits, "0");
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The index of the line that holds a place, counting through all the files. @param {number} pos */
function lineAt(pos) {
  return countWhile(lineStarts, (start) => start <= pos) - 1;
}

/** @param {number} line @returns {Span} */
function lineSpan(line) {
  return { start: lineStarts[line], end: lineStarts[line + 1] };
}

/** A place as people name it. @param {number} pos */
function locate(pos) {
  const file = page.files[countWhile(page.files, ({ start }) => start <= pos) - 1];
  const line = lineAt(pos);
  return { file: file.name, line: line - lineAt(file.start) + 1, column: pos - lineStarts[line] + 1 };
}

/** The token around a place, or else just its character. @param {number} pos @returns {Span} */
function tokenAt(pos) {
  const token = placedTokens[countWhile(placedTokens, ({ start }) => start <= pos) - 1];
  return token && contains(token, pos) ? token : { start: pos, end: pos + Number(pos >= 0) };
}

/** @param {Build} build @param {"quads" | "code"} part @param {number} index */
function functionOf(build, part, index) {
  return countWhile(build.functions, (routine) => routine[part].start <= index) - 1;
}

/** @param {Instruction} instruction */
function instructionText(instruction) {
  const { mnemonic, operands } = page.encodings[instruction.encoding];
  return `${mnemonic} ${operands}`.trim();
}

/** In bytes. @param {Instruction} instruction */
function instructionSize(instruction) {
  return page.encodings[instruction.encoding].size;
}
