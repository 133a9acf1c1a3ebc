// The list that most panes are made of.

/**
 * @typedef {object} Rows
 * @property {number} count
 * @property {(index: number) => Child[]} content
 * @property {(index: number) => boolean} isLit
 * @property {(index: number, event?: Event) => void} choose With the click or the Enter, if it was not merely moved to.
 * @property {(index: number) => number} [pos] The source that the row is coloured by.
 * @property {(index: number) => string} [className]
 */

/** Only the rows in view exist as elements, so a list of any length is quick. */
class List {
  /** @param {string} label */
  constructor(label) {
    this.window = element("div", "window");
    this.element = element("div", "list", this.window);
    Object.assign(this.element, { tabIndex: 0, role: "listbox", ariaLabel: label });
    /** @type {Rows} */
    this.rows = { count: 0, content: () => [], isLit: () => false, choose: () => {} };
    /** The row that the keys move from. */
    this.current = -1;
    /** While the user is choosing a row here, the list stays where it is. */
    this.isChoosing = false;
    /** The rows that exist. */
    this.drawn = { start: 0, end: 0 };
    this.element.addEventListener("scroll", () => this.fill());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("click", (event) => {
      const row = event.target instanceof Element ? event.target.closest(".row") : null;
      if (row instanceof HTMLElement) this.choose(Number(row.dataset.index), event);
    });
    new ResizeObserver(() => this.fill()).observe(this.element);
  }

  get rowHeight() {
    return parseFloat(rootStyle("--row")) * remInPixels();
  }

  get rowsInView() {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight));
  }

  /** Takes new rows, which the next update draws. @param {Rows} rows */
  show(rows) {
    this.rows = rows;
    this.current = -1;
    this.window.style.height = `calc(${rows.count} * var(--row))`;
  }

  /** Draws the rows again, with one in view: the first to pass the first test that any passes. */
  update(tests = [this.rows.isLit]) {
    for (const test of this.isChoosing ? [] : tests) {
      let first = 0;
      while (first < this.rows.count && !test(first)) first++;
      if (first === this.rows.count) continue;
      this.reveal(first, Math.floor(this.rowsInView / 4));
      break;
    }
    this.draw();
  }

  /** Makes a row the current one. If it is out of view, scrolls until `above` rows are above it. @param {number} index @param {number} above */
  reveal(index, above) {
    this.current = index;
    const top = this.element.scrollTop / this.rowHeight;
    if (index < top || index + 1 > top + this.rowsInView) this.element.scrollTop = (index - above) * this.rowHeight;
  }

  /** @param {number} index @param {Event} [event] */
  choose(index, event) {
    this.reveal(index, index < this.current || event ? 0 : this.rowsInView - 1);
    this.isChoosing = true;
    this.rows.choose(index, event);
    this.isChoosing = false;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number | undefined>} */
    const moves = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -this.rowsInView,
      PageDown: this.rowsInView,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    const move = moves[event.key];
    if (move === undefined || this.rows.count === 0 || event.target !== this.element) return;
    event.preventDefault();
    this.choose(clamp(this.current + move, 0, this.rows.count - 1), move === 0 ? event : undefined);
  }

  /** The rows that are in view, and some more on each side. @param {number} margin @returns {Span} */
  rowsAround(margin) {
    const top = Math.floor(this.element.scrollTop / this.rowHeight);
    const [start, end] = [top - margin, top + this.rowsInView + 2 + margin];
    return { start: clamp(start, 0, this.rows.count), end: clamp(end, 0, this.rows.count) };
  }

  /** Draws again if a row has come into view that does not exist. */
  fill() {
    const { start, end } = this.rowsAround(0);
    // The rows of a list that is hidden may be those of an older program.
    if (this.element.clientHeight > 0 && (start < this.drawn.start || this.drawn.end < end)) this.draw();
  }

  draw() {
    this.drawn = this.rowsAround(4);
    this.window.style.paddingTop = `calc(${this.drawn.start} * var(--row))`;
    this.window.replaceChildren(...indices(this.drawn).map((index) => this.row(index)));
  }

  /** @param {number} index */
  row(index) {
    const { rows } = this;
    const row = element("div", `row ${rows.className?.(index) ?? ""}`, ...rows.content(index));
    const [isLit, pos] = [rows.isLit(index), rows.pos?.(index) ?? -1];
    Object.assign(row, { role: "option", ariaSelected: isLit });
    row.dataset.index = String(index);
    row.classList.toggle("lit", isLit);
    row.classList.toggle("current", index === this.current);
    if (pos >= 0) {
      row.style.setProperty("--hue", String(hueOf(lineAt(pos))));
      row.classList.add("striped");
    }
    return row;
  }
}

/** The colour of a line's stripe. The golden angle keeps neighbours' colours far apart. @param {number} line */
function hueOf(line) {
  return (line * 137.5) % 360;
}

/**
 * @typedef {object} View The inside of a pane. It is made once, and is told of changes only while it is open.
 * @property {HTMLElement[]} parts
 * @property {() => void} update Follows the view: the selection, the function, the step and the size.
 * @property {() => void} [load] Takes in a new page, or the other level's build. An update follows.
 * @property {(by: number) => void} [step]
 */

/** A view that is one list. @param {string} label @param {() => Rows} rows @returns {View & {list: List}} */
function listView(label, rows) {
  const list = new List(label);
  return { list, parts: [list.element], load: () => list.show(rows()), update: () => list.update() };
}
