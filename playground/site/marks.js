// Ties the editor to the other panes: shows the explorer's selection and its stripes, and finds the cursor's line.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** @import { File } from "./program.js" */
/** @import { DecorationSet } from "@codemirror/view" */

/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setMarks = StateEffect.define();

/** Until the compiler has caught up with an edit, the old marks move with the text. */
export const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Where a file starts in the explorer's text, if it is there just as it is now. @param {Page} data @param {File} file */
export function startOf(data, { name, text }) {
  const number = data.files.findIndex((file) => file.name === name);
  if (number < 0) return undefined;
  const { start } = data.files[number];
  const shown = data.text.slice(start, data.files[number + 1]?.start);
  return shown === text || shown === `${text}\n` ? start : undefined;
}

/** The cursor's line, counted from 0 through all the files. @param {Page} data @param {number} start @param {EditorView} view */
export function cursorLine(data, start, view) {
  const before = data.text.slice(0, start).split("\n").length - 1;
  return before + view.state.doc.lineAt(view.state.selection.main.head).number - 1;
}

/** @param {EditorView} view @param {number} start Of the file that it holds. */
export function markSelection(view, start) {
  const { doc } = view.state;
  const [hues, fates, firstLine] = [lineHues(), lineFates(), lineAt(start)];
  const found = [];
  for (let number = 1; number <= doc.lines && lineStarts[firstLine + number] <= start + doc.length + 1; number++) {
    const line = firstLine + number - 1;
    const classes = [
      hues.has(line) ? "striped" : fates.has(line) ? "vanished" : "",
      overlapsSelection(lineSpan(line)) ? "lit" : "",
    ];
    const attributes = { class: classes.join(" ").trim(), style: `--hue: ${hues.get(line) ?? 0}` };
    if (attributes.class) found.push(Decoration.line({ attributes }).range(doc.line(number).from));
  }
  // A whole line is lit and no more.
  for (const span of address.has("select") ? state.choice.spans : []) {
    const [from, to] = [span.start - start, Math.min(span.end - start, doc.length)];
    if (from >= 0 && from < to) found.push(Decoration.mark({ class: "mark" }).range(from, to));
  }
  view.dispatch({ effects: setMarks.of(Decoration.set(found, true)) });
}
