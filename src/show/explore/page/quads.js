// The panes of the middle: the quads, and what each pass did to them.

/** What Passes shows of a program without functions. @type {PassHistory} */
const NO_HISTORY = { title: "", passes: [["", true]], lines: [] };

/** A line of the text form in colour, without the space that aligns its types. @param {string} text @returns {Child[]} */
function quadPieces(text) {
  const parts = /^\s*\(([^,]*)(.*\))\s*(.*)$/.exec(text);
  if (!parts)
    return [span(text.startsWith("L") ? "label" : text.startsWith(" ") ? "faint" : "", text.replace("    ", "  "))];
  return ["  (", span("mnemonic", parts[1]), span("", parts[2]), span("faint", ` ${parts[3]}`)];
}

/** @returns {View} */
function quadsView() {
  return listView("Quads", () => {
    const build = shownBuild();
    return {
      count: build.quads.length,
      className: (line) => (build.quads[line].text.startsWith("function") ? "heading" : ""),
      pos: (line) => build.quads[line].pos,
      isLit: (line) => isLit(build, "quads", line),
      content: (line) => quadPieces(build.quads[line].text),
      choose: (line) => select("quad", build, line),
    };
  });
}

/** The indices of the lines that a step shows: those that are there after it, and those that it removed. @param {PassHistory} history @param {number} step */
function linesAtStep({ lines, passes }, step) {
  const [, isWhole] = passes[step];
  return indicesWhere(lines, ({ born, died }) => born <= step && (died ?? Infinity) >= step + Number(isWhole));
}

/** @param {PassHistory} history @param {number} step @param {WovenLine} line */
function changeAtStep(history, step, { born, died }) {
  const [, isWhole] = history.passes[step];
  return died === step ? "removed" : born === step && !isWhole ? "added" : "";
}

/** One function at a time, from the front end's quads to the optimiser's last. @returns {View} */
function passesView() {
  const list = new List("Passes");
  const menu = functionMenu();
  const { slider, step, parts } = stepper("pass", (pass) => change({ function: menu.value, pass }));
  const caption = element("output", "");

  /** @param {PassHistory} history @param {number} number */
  function showStep(history, number) {
    const shown = linesAtStep(history, number);
    const lines = shown.map((index) => history.lines[index]);
    const changes = lines.map((line) => changeAtStep(history, number, line));
    /** @param {number} row */
    const isLit = (row) => isSelected(lines[row].pos);
    /** @param {number} row */
    const isChanged = (row) => changes[row] !== "";
    const { current } = list;
    list.show({
      count: lines.length,
      className: (row) => changes[row],
      pos: (row) => lines[row].pos,
      isLit,
      content: (row) => [
        cell(1, "", { removed: "−", added: "+", "": "" }[changes[row]]),
        ...quadPieces(lines[row].text),
      ],
      choose: (row) => select("woven", shownBuild(), page.histories.indexOf(history), number, shown[row]),
    });
    list.current = current;
    // The selection stays in view or, once it is gone, the place where it was.
    const lastSelected = history.lines.findLastIndex(({ pos, born }) => born <= number && isSelected(pos));
    /** @param {number} row */
    const isPastSelection = (row) => lastSelected >= 0 && shown[row] >= lastSelected;
    list.update([(row) => isLit(row) && isChanged(row), isLit, isPastSelection, isChanged]);
  }

  function update() {
    const history = page.histories.find(({ title }) => title === state.function) ?? page.histories[0] ?? NO_HISTORY;
    const last = history.passes.length - 1;
    const number = Math.min(state.pass, last);
    menu.value = history.title;
    slider.max = String(last);
    slider.value = String(number);
    caption.value = number === 0 ? "before any pass" : `${number}/${last} ${history.passes[number][0]}`;
    showStep(history, number);
  }

  return {
    parts: [element("div", "controls", menu, ...parts, caption), list.element],
    load: () => fillMenu(menu, page.histories),
    update,
    step,
  };
}
