// The output file as a hex map.

/** In rems. A pane that is narrower has 8 bytes in a row, and not 16. */
const WIDE_FILE_PANE = 42;

/** @typedef {{region: Region, from: number, length: number, title?: "part" | "region"}} FileRow Some of a region's bytes, or a title. */

/** Whether a region is one field of a header or one slot of a table, which is explained beside its bytes. @param {Region} region */
function isField({ part }) {
  return part === "ELF header" || part.startsWith("program header") || part.startsWith(".got");
}

/** @param {Region[]} regions @param {number} length Of a row, in bytes. */
function fileRows(regions, length) {
  return regions.flatMap((region, at) => {
    const held = (region.bytes.length + 1) / 3;
    const count = Math.ceil(held / length) + Number(held < region.size);
    /** @type {FileRow[]} */
    const rows = Array.from({ length: count }, (_, row) => ({ region, from: row * length, length }));
    if (!isField(region)) rows.unshift({ region, from: 0, length: 0, title: "region" });
    if (region.part !== regions[at - 1]?.part) rows.unshift({ region, from: 0, length: 0, title: "part" });
    return rows;
  });
}

/** @param {Region} region @returns {Span} */
function regionBytes({ offset, size }) {
  return { start: offset, end: offset + size };
}

/** The instructions that have a part in some bytes of the file. @param {Build} build @param {Span} bytes */
function codeInBytes(build, { start, end }) {
  return indicesWhere(build.code, (instruction) => {
    const { offset = Infinity } = instruction;
    return start < end && offset < end && start < offset + instructionSize(instruction);
  });
}

/** The bytes that a row shows. @param {FileRow} row @returns {Span} */
function rowBytes({ region, from, length }) {
  const start = region.offset + from;
  return { start, end: Math.min(region.offset + region.size, start + length) };
}

/** The stretches of the file that are selected, in order. @param {Build} build @returns {Span[]} */
function litBytes(build) {
  const { exact, region } = state.choice;
  if (region && exact?.build === build) return [regionBytes(region)];
  const placed = litIndices(build, "code").flatMap((index) => {
    const { offset } = build.code[index];
    return offset === undefined ? [] : { start: offset, end: offset + instructionSize(build.code[index]) };
  });
  return placed.sort((a, b) => a.start - b.start);
}

/** A title stands for its region, a byte of code for its instruction, and an address for what is there. @returns {View} */
function elfView() {
  /** @type {Span[]} */
  let lit = [];
  let rowLength = 8;
  /** @param {Span} bytes */
  const hasLit = ({ start, end }) => start < end && lit[countWhile(lit, (span) => span.end <= start)]?.start < end;
  const view = listView("ELF file", () => {
    const build = shownBuild();
    const rows = fileRows(build.regions, rowLength);
    return {
      count: rows.length,
      className: (row) => (rows[row].title === "part" ? "heading" : ""),
      isLit: (row) =>
        rows[row].title === "region" ? rows[row].region === state.choice.region : hasLit(rowBytes(rows[row])),
      content: (row) => fileRowContent(rows[row], (offset) => hasLit({ start: offset, end: offset + 1 })),
      choose(row, event) {
        const { region } = rows[row];
        const clicked = Number(event?.target instanceof HTMLElement ? event.target.dataset.offset : NaN);
        const bytes = clicked >= 0 ? { start: clicked, end: clicked + 1 } : rowBytes(rows[row]);
        if (event && region.target !== null) {
          // It is a link, so the list goes where it leads. The keys must be able to move past it.
          view.list.isChoosing = false;
          select("pointer", build, build.regions.indexOf(region));
        } else if (codeInBytes(build, bytes).length > 0) select("bytes", build, bytes.start, bytes.end);
        else select("region", build, build.regions.indexOf(region));
      },
    };
  });
  function update() {
    const fitting = view.list.element.offsetWidth < WIDE_FILE_PANE * remInPixels() ? 8 : 16;
    if (fitting !== rowLength) {
      rowLength = fitting;
      view.load?.();
    }
    lit = litBytes(shownBuild());
    view.update();
  }
  return { ...view, update };
}

/** @param {FileRow} row @param {(offset: number) => boolean} isByteLit @returns {Child[]} */
function fileRowContent({ region, from, length, title }, isByteLit) {
  const annotation = [
    span("label", `${region.name} `),
    span(region.target === null ? "faint" : "link", region.meaning),
  ];
  if (title) return title === "part" ? [region.part] : annotation;
  const start = region.offset + from;
  const digits = region.bytes
    .slice(3 * from, 3 * (from + length))
    .split(" ")
    .filter(Boolean);
  if (digits.length === 0)
    return [cell(5, "faint", hex(start, 5)), span("faint", `… ${counted(region.size - from, "more byte")}`)];
  const bytes = digits.map((text, at) => {
    const byte = span(isByteLit(start + at) ? "mark" : text === "00" ? "faint" : "", `${text} `);
    byte.dataset.offset = String(start + at);
    return byte;
  });
  const column = span("", ...bytes);
  column.style.minWidth = `${3 * (isField(region) ? 8 : length)}ch`;
  const letters = String.fromCharCode(...digits.map((text) => parseInt(text, 16))).replace(/[^ -~]/g, "·");
  const text = span("string", /data|strtab|dynstr|interp/.test(region.part) ? letters : "");
  return [cell(5, "faint", hex(start, 5)), column, ...(isField(region) ? annotation : [text])];
}
