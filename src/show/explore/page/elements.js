// Small elements. Strings become text nodes, so no text is ever read as markup.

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
  made.addEventListener("click", (event) => {
    // The row that holds a button is not chosen by a click on that.
    event.stopPropagation();
    action();
  });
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

/** A menu that picks the function for Passes, Flow and Intervals. */
function functionMenu() {
  const menu = element("select", "");
  menu.ariaLabel = "Function";
  menu.addEventListener("change", () => change({ function: menu.value, pass: undefined }));
  return menu;
}

/** @param {HTMLSelectElement} menu @param {{title: string}[]} functions */
function fillMenu(menu, functions) {
  menu.replaceChildren();
  for (const { title } of functions) menu.append(new Option(title, title));
}

/** Measures text in the font of the code. @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** How many columns a text takes. A Chinese character takes more than one, and an accent none. @param {string} text */
function columnsOf(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  if (!ruler) {
    ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas", "").getContext("2d"));
    ruler.font = `100px ${rootStyle("--mono")}`;
  }
  return Math.ceil(ruler.measureText(text).width / ruler.measureText("0").width);
}

/** The width of a column that holds these texts. @param {string[]} texts @param {number} most */
function widest(texts, most = Infinity) {
  const width = texts.reduce((width, text) => Math.max(width, columnsOf(text)), 0);
  return Math.min(most, width);
}

/** @param {string} property */
function rootStyle(property) {
  return getComputedStyle(document.documentElement).getPropertyValue(property);
}

function remInPixels() {
  return parseFloat(rootStyle("font-size"));
}
