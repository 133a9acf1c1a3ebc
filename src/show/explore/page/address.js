// The view, which lives in the address, as in `page.html#panes=source,graph&level=0&line=12`. To change the view is to
// change the address and draw again, so a reload, a copied link and new data all keep it with no more work.

const FONT_SIZES = { least: 10, usual: 14, most: 32 };
/** In milliseconds. Browsers ignore a page that changes its address more often. */
const ADDRESS_PAUSE = 350;

/** The part after the `#`. A host may keep more in it than the view, such as the program. */
let address = new URLSearchParams(location.hash.slice(1));
let isAddressResting = false;

/** The view as the address gives it, with whatever that leaves out or has wrong put right. */
const state = {
  level: 0,
  /** @type {Choice} */
  choice: { spans: [], description: "" },
  /** The title of the function that Passes, Flow and Intervals show. */
  function: "",
  pass: 0,
  /** The index of the run's step. */
  step: 0,
  /** @type {number | "fit" | "usual"} */
  zoom: "usual",
};

function currentLink() {
  const parameters = String(address).replaceAll("%2C", ",");
  return location.href.split("#")[0] + (parameters && `#${parameters}`);
}

function writeAddress() {
  if (isAddressResting || location.href === currentLink()) return;
  history.replaceState(null, "", currentLink());
  isAddressResting = true;
  setTimeout(() => {
    isAddressResting = false;
    writeAddress();
  }, ADDRESS_PAUSE);
}

/** Puts a parameter in the address, or takes it out. @param {string} name @param {string | number | undefined} value */
function remember(name, value) {
  if (value === undefined) address.delete(name);
  else address.set(name, String(value));
  queueMicrotask(writeAddress);
}

/** Changes the view. @param {Record<string, string | number | undefined>} parameters */
function change(parameters) {
  for (const [name, value] of Object.entries(parameters)) remember(name, value);
  refresh();
}

/** A parameter that counts something, unless it is missing or is no such number. @param {string} name */
function countInAddress(name) {
  const text = address.get(name) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

function readAddress() {
  state.level = page.isCompiled ? Math.min(1, countInAddress("level") ?? page.chosen) : 0;
  readChoice();
  const title = address.get("function");
  const focus = title === null ? focusOf(state.choice, { function: "", pass: 0 }) : { function: title, pass: 0 };
  state.function = focus.function;
  state.pass = countInAddress("pass") ?? focus.pass;
  state.step = Math.max(0, (countInAddress("step") ?? 1) - 1);
  const zoom = address.get("zoom");
  state.zoom = Number(zoom) > 0 ? clamp(Number(zoom), ZOOM.least, ZOOM.most) : zoom === "fit" ? zoom : "usual";

  const { dataset, style } = document.documentElement;
  const size = clamp(countInAddress("size") ?? FONT_SIZES.usual, FONT_SIZES.least, FONT_SIZES.most);
  style.fontSize = `${size}px`;
  dataset.theme = address.get("theme") ?? "";
}

function shownBuild() {
  return page.builds[state.level];
}
