// Elements, and the list that most panes are made of. Strings become text nodes, so no text is ever read as markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} className @param {Child[]} children */
function span(className, ...children) {
  return element("span", className, ...children);
}

/** A column of a row, `width` characters wide. @param {number} width @param {string} className @param {Child[]} children */
function cell(width, className, ...children) {
  const made = span(`cell ${className}`, ...children);
  made.style.width = `${width + 0.2}ch`;
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} text @param {string} title @param {() => void} action */
function button(text, title, action) {
  const made = element("button", "", text);
  made.title = title;
  made.addEventListener("click", action);
  return made;
}

/** A slider between buttons for one step back and one forward. @param {string} what @param {(value: number) => void} move */
function stepper(what, move) {
  const slider = element("input", "");
  slider.type = "range";
  slider.ariaLabel = what;
  slider.addEventListener("input", () => move(slider.valueAsNumber));
  /** @param {number} by */
  const step = (by) => move(clamp(slider.valueAsNumber + by, 0, Number(slider.max)));
  const parts = [button("◀", `Previous ${what}`, () => step(-1)), slider, button("▶", `Next ${what}`, () => step(1))];
  return { slider, step, parts };
}

/** The width of a column that holds these texts. @param {string[]} texts @param {number} most */
function widest(texts, most) {
  return Math.min(
    most,
    texts.reduce((width, text) => Math.max(width, text.length), 0),
  );
}

function remInPixels() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/**
 * @typedef {object} Rows
 * @property {number} count
 * @property {(index: number) => Child[]} content
 * @property {(index: number) => boolean} isLit
 * @property {(index: number, event?: MouseEvent) => void} choose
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
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("click", (event) => {
      const row = event.target instanceof Element ? event.target.closest(".row") : null;
      if (row instanceof HTMLElement) this.choose(Number(row.dataset.index), event);
    });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get rowHeight() {
    return 1.5 * remInPixels();
  }

  get rowsInView() {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight));
  }

  /** @param {Rows} rows */
  show(rows) {
    this.rows = rows;
    this.current = -1;
    this.draw();
  }

  /** Draws the rows again, with the first that passes `test` in view. @param {(index: number) => boolean} test */
  update(test = this.rows.isLit) {
    if (!this.isChoosing) {
      let first = 0;
      while (first < this.rows.count && !test(first)) first++;
      if (first < this.rows.count) this.reveal(first, Math.floor(this.rowsInView / 4));
    }
    this.draw();
  }

  /** Makes a row the current one. If it is out of view, scrolls until `above` rows are above it. @param {number} index @param {number} above */
  reveal(index, above) {
    this.current = index;
    const top = this.element.scrollTop / this.rowHeight;
    if (index < top || index + 1 > top + this.rowsInView) this.element.scrollTop = (index - above) * this.rowHeight;
  }

  /** @param {number} index @param {MouseEvent} [event] */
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
    if (move === undefined || this.rows.count === 0) return;
    event.preventDefault();
    this.choose(clamp(this.current + move, 0, this.rows.count - 1));
  }

  draw() {
    const { rowHeight, rows } = this;
    const start = clamp(Math.floor(this.element.scrollTop / rowHeight) - 4, 0, rows.count);
    const end = Math.min(rows.count, start + this.rowsInView + 10);
    this.window.style.padding = `${start * rowHeight}px 0 ${(rows.count - end) * rowHeight}px`;
    this.window.replaceChildren(...indices({ start, end }).map((index) => this.row(index)));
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
      // The golden angle keeps neighbouring lines' colours far apart.
      row.style.setProperty("--hue", String((lineAt(pos) * 137.5) % 360));
      row.classList.add("striped");
    }
    return row;
  }
}

/**
 * @typedef {object} View The inside of a pane.
 * @property {HTMLElement[]} parts
 * @property {() => void} update Follows the selection.
 * @property {() => void} [load] Takes its data from the build that is shown.
 * @property {(by: number) => void} [step]
 */

/** A view that is one list. @param {string} label @param {() => Rows} rows @returns {View & {list: List}} */
function listView(label, rows) {
  const list = new List(label);
  return { list, parts: [list.element], load: () => list.show(rows()), update: () => list.update() };
}
