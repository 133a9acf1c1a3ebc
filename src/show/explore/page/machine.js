// The panes of the back end: live intervals, assembly and encodings.

const ARROW_LANES = 5;
const MOST_BANDS = 20;

/** @type {Record<string, string>} */
const FIELD_NAMES = {
  prefix: "prefix",
  rex: "REX",
  vex: "VEX",
  opcode: "opcode",
  modrm: "ModRM",
  sib: "SIB",
  displacement: "displacement",
  immediate: "immediate",
};

/** A bar for each value of one function, with its instructions running from left to right. @returns {View} */
function intervalsView() {
  const list = new List("Live intervals");
  const menu = functionMenu();
  const caption = span("faint");
  /** The runs of lit instructions in the function. @type {Span[]} */
  let bands = [];
  /** @type {Routine | undefined} */
  let loaded;

  /** @param {Routine} routine */
  function showFunction(routine) {
    const build = shownBuild();
    const { lifetimes, code } = routine;
    const length = code.end - code.start;
    const nameWidth = widest(
      lifetimes.map(({ name }) => name),
      16,
    );
    /** @param {HTMLElement} part @param {number} start @param {number} [end] */
    function placed(part, start, end) {
      part.style.left = `${(100 * start) / length}%`;
      if (end !== undefined) part.style.width = `${(100 * (end - start)) / length}%`;
      return part;
    }
    list.show({
      count: lifetimes.length,
      isLit: (index) => lifetimes[index].uses.some((use) => use < length && isLit(build, "code", code.start + use)),
      content(index) {
        const { name, stays, uses } = lifetimes[index];
        const isSplit = stays.some(({ place }) => place !== stays[0].place);
        const track = span(
          "track",
          ...bands.map(({ start, end }) => placed(span("band"), start - code.start, end - code.start)),
        );
        for (const { rows, place, spilled } of stays) {
          const stay = placed(span(spilled ? "stay spilled" : "stay"), rows.start, rows.end);
          stay.title = place;
          if (isSplit) stay.textContent = place;
          track.append(stay);
        }
        for (const use of uses) track.append(placed(span("use"), use + 0.5));
        return [cell(nameWidth, "", name), cell(9, "faint", isSplit ? "split" : stays[0].place), track];
      },
      choose: (index) => select("value", build, build.functions.indexOf(routine), index),
    });
  }

  return {
    parts: [element("div", "controls", menu, caption), list.element],
    load: () => fillMenu(menu, compiledFunctions(shownBuild())),
    update() {
      const routine = shownFunction();
      if (routine !== loaded) showFunction(routine);
      loaded = routine;
      menu.value = routine.title;
      const size = `${counted(routine.lifetimes.length, "value")} over ${counted(routine.code.end - routine.code.start, "instruction")}`;
      caption.textContent = size + standInRemark(routine);
      const lit = indices(routine.code).filter((index) => isLit(shownBuild(), "code", index));
      const ends = lit.filter((index, at) => lit[at + 1] !== index + 1);
      bands = lit
        .filter((index, at) => lit[at - 1] !== index - 1)
        .slice(0, MOST_BANDS)
        .map((start, at) => ({ start, end: ends[at] + 1 }));
      list.update();
    },
  };
}

/** @typedef {{index: number, heading?: string, isLabel?: boolean}} CodeRow An instruction, or the name or label before it. */
/** @typedef {{from: number, to: number, instruction: number}} Jump From one row to another. */

/** @param {Build} build @param {boolean} withLabels @returns {CodeRow[]} */
function codeRows(build, withLabels) {
  return build.functions.flatMap(({ name, code }) => [
    { index: code.start, heading: name },
    ...indices(code).flatMap((index) =>
      withLabels && build.code[index].label ? [{ index, isLabel: true }, { index }] : { index },
    ),
  ]);
}

/** What the assembly and the bytes have in common. @param {Build} build @param {CodeRow[]} rows @returns {Omit<Rows, "content">} */
function codeList(build, rows) {
  /** @param {number} row */
  const isInstruction = (row) => rows[row].heading === undefined && !rows[row].isLabel;
  return {
    count: rows.length,
    className: (row) => (rows[row].heading === undefined ? "" : "heading"),
    pos: (row) => (isInstruction(row) ? build.code[rows[row].index].pos : -1),
    isLit(row) {
      const { index, heading } = rows[row];
      if (isInstruction(row)) return isLit(build, "code", index);
      const { exact, whole } = state.choice;
      const isWhole = whole === "function" || (whole === "block" && heading === undefined);
      return isWhole && exact?.build === build && exact.code.has(index);
    },
    choose(row) {
      const { index, heading, isLabel } = rows[row];
      if (heading !== undefined) select("function", build, functionOf(build, "code", index));
      else select(isLabel ? "label" : "instruction", build, index);
    },
  };
}

/**
 * For each lane and row, the jumps that pass. Short jumps get the inner lanes, and jumps to one label share a lane.
 * @param {Build} build @param {CodeRow[]} rows
 */
function jumpLanes(build, rows) {
  // Arrows to the paths of failed checks would crowd out those of the program's own loops.
  const hasArrows = (/** @type {CodeRow} */ { index, isLabel }) =>
    isLabel && !build.code[index].label?.startsWith(".Lpanic");
  const labelRows = new Map(rows.flatMap((row, number) => (hasArrows(row) ? [[row.index, number]] : [])));
  /** @type {Map<number, Jump[]>} */
  const byTarget = new Map();
  rows.forEach(({ index, heading, isLabel }, from) => {
    const to = labelRows.get(build.code[index]?.jump ?? -1);
    if (to === undefined || isLabel || heading !== undefined) return;
    if (!byTarget.has(to)) byTarget.set(to, []);
    byTarget.get(to)?.push({ from, to, instruction: index });
  });
  const bundles = Array.from(byTarget, ([to, jumps]) => ({
    jumps,
    start: Math.min(to, jumps[0].from),
    end: Math.max(to, jumps[jumps.length - 1].from) + 1,
  }));
  /** @type {(Jump[] | undefined)[][]} */
  const lanes = [];
  for (const { jumps, start, end } of bundles.sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const isFree = (/** @type {(Jump[] | undefined)[]} */ lane) => {
      for (let row = start; row < end; row++) if (lane[row]) return false;
      return true;
    };
    if (!lanes.some(isFree) && lanes.length < ARROW_LANES) lanes.push(new Array(rows.length));
    lanes.find(isFree)?.fill(jumps, start, end);
  }
  return lanes;
}

/** One row's share of the arrows. @param {Build} build @param {(Jump[] | undefined)[][]} lanes @param {number} row */
function arrows(build, lanes, row) {
  const width = 6 * lanes.length + 8;
  const drawing = shape("svg", { class: "arrows", viewBox: `0 0 ${width} 20` });
  lanes.forEach((lane, number) => {
    const x = width - 10 - 6 * number;
    const paths = { "": new Set(), lit: new Set() };
    for (const { from, to, instruction } of lane[row] ?? []) {
      const path = paths[isLit(build, "code", instruction) ? "lit" : ""];
      if (Math.min(from, to) < row && row <= Math.max(from, to)) path.add(`M${x} 0V10`);
      if (Math.min(from, to) <= row && row < Math.max(from, to)) path.add(`M${x} 10V20`);
      if (row === from || row === to) path.add(`M${x} 10H${width - 2}${row === to ? "m-4 -3l4 3l-4 3" : ""}`);
    }
    for (const [kind, path] of Object.entries(paths))
      if (path.size > 0) drawing.append(shape("path", { class: kind, d: [...path].join("") }));
  });
  return drawing;
}

/** @param {Instruction} instruction @returns {Child[]} */
function instructionPieces(instruction) {
  const { mnemonic, operands } = page.encodings[instruction.encoding];
  return [span("mnemonic", `${mnemonic} `.padEnd(7)), span("", operands)];
}

/** @param {() => Build} whose @returns {View} */
function assemblyView(whose) {
  return listView("Assembly", () => {
    const build = whose();
    const rows = codeRows(build, true);
    const lanes = jumpLanes(build, rows);
    /** @param {number} row */
    function content(row) {
      const { index, heading, isLabel } = rows[row];
      if (heading !== undefined) return [`${heading}:`];
      const { label, remark } = build.code[index];
      if (isLabel) return [arrows(build, lanes, row), span("label", `${label}:`)];
      return [
        arrows(build, lanes, row),
        " ",
        ...instructionPieces(build.code[index]),
        span("faint", remark ? `  # ${remark}` : ""),
      ];
    }
    return { ...codeList(build, rows), content };
  });
}

/** @param {Field} field */
function fieldChip({ kind, bytes }) {
  const chip = span(`field ${kind}`, bytes.map((byte) => hex(byte, 2)).join(" "));
  chip.title = FIELD_NAMES[kind];
  return chip;
}

/** Every bit of an instruction, and what it does. @param {Build} build @param {Instruction} instruction */
function explanation(build, instruction) {
  const { sentence, effects, fields } = page.encodings[instruction.encoding];
  /** @param {Child} first @param {string} bits @param {string} meaning */
  const row = (first, bits, meaning) =>
    element("tr", "", element("td", "code", first), element("td", "code", bits), element("td", "", meaning));
  const bitRows = fields.flatMap((number) => {
    const field = page.fields[number];
    const name = span(
      `field ${field.kind}`,
      FIELD_NAMES[field.kind].slice(0, field.bits[0][0] ? undefined : 4).replace("imme", "imm"),
    );
    return field.bits.map(([bits, meaning], at) => row(at === 0 ? name : "", bits.replaceAll(".", "·"), meaning));
  });
  const touched = ["Reads", "Writes", "Flags:"].map((heading, at) => `${heading} ${effects[at]}.`).join(" ");
  const chips = fields.map((number) => fieldChip(page.fields[number]));
  const level = build === shownBuild() ? "" : ` (${LEVELS[page.builds.indexOf(build)]})`;
  const heading = element(
    "div",
    "instruction",
    ...chips,
    span("", ` ${instructionText(instruction)}`),
    span("faint", level),
  );
  return [heading, element("p", "", sentence), element("table", "", ...bitRows), element("p", "faint", touched)];
}

/** @returns {View} */
function bytesView() {
  const legend = element("div", "controls legend");
  legend.append(
    ...Object.entries(FIELD_NAMES)
      .filter(([kind]) => kind !== "vex")
      .map(([kind, name]) => span(`field ${kind}`, name)),
  );
  const detail = element("div", "detail");
  const view = listView("Bytes", () => {
    const build = shownBuild();
    const rows = codeRows(build, false);
    /** @param {number} row */
    function content(row) {
      const { index, heading } = rows[row];
      if (heading !== undefined) return [`${heading}:`];
      const instruction = build.code[index];
      const bytes = span(
        "",
        ...page.encodings[instruction.encoding].fields.map((field) => fieldChip(page.fields[field])),
      );
      bytes.style.minWidth = "22ch";
      return [cell(6, "faint address", hex(instruction.address, 6)), bytes, " ", ...instructionPieces(instruction)];
    }
    return { ...codeList(build, rows), content };
  });
  function update() {
    // An instruction that was picked in Beside is of the other build.
    const build = state.choice.exact?.build ?? shownBuild();
    const [first] = litIndices(build, "code");
    detail.hidden = first === undefined;
    detail.replaceChildren(...(detail.hidden ? [] : explanation(build, build.code[first])));
    view.update();
  }
  return { ...view, parts: [legend, ...view.parts, detail], update };
}
