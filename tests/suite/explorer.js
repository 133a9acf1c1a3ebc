// Checks that run inside the explorer's page, through its elements and events alone. See explorer.rs.

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent.replace(/\s+/g, " ").trim());
const text = (selector) => texts(selector).join(" | ");
const openPanes = () => all("section:not([hidden])").map(({ id }) => id).join(" ");

function expect(what, actual, pattern) {
  if (!pattern.test(String(actual))) failures.push(`${what}: ${actual} does not match ${pattern}`);
}

function press(key, selector = "body") {
  document.querySelector(selector).dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

function click(selector, pattern) {
  all(selector).find((node) => pattern.test(node.textContent)).dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

function slide(selector, value) {
  const slider = document.querySelector(selector);
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
}

function showOnly(keys) {
  all("nav button[aria-pressed=true]").forEach((toggle) => toggle.click());
  [...keys].forEach((key) => press(key));
}

function linkedPanes() {
  expect("first panes", openPanes(), /^source quads assembly run$/);
  showOnly("12345");
  click("#source .row", /3 \* n \+ 1/);
  expect("tokens", text("#tokens .lit"), /^9:13 ?identifier ?n \|.*punctuation ?;$/);
  expect("tree", text("#tree .lit"), /binary \+.*binary \*/);
  expect("symbols", text("#symbols .lit"), /^n ?\[rbp-\d+\]/);
  expect("quads", text("#quads .lit"), /\(mul, .*\(add, /);

  showOnly("178");
  expect("graph", text("#graph .block.lit"), /\(mul, /);
  expect("loop edges", all("#graph .edge.back").length, /^1$/);
  expect("intervals", all("#intervals .lit .stay").length, /^[1-9]/);

  showOnly("1590e");
  click("#assembly .row.lit", /imul/);
  expect("an instruction's token", text("#source .mark"), /^\*$/);
  expect("an instruction's quad", text("#quads .lit"), /^\((check-)?mul, [^|]*$/);
  expect("its meaning", text("#bytes .detail"), /(product|Multiplies).*REX.*ModRM/);
  expect("its bytes in the file", texts("#elf .mark").join(" "), new RegExp(`^${texts("#bytes .lit .field").join(" ")}$`));
  expect("jump arrows", all("#assembly .arrows path").length > 5, /true/);
  press("ArrowRight", "#source .list");
  expect("the next token", text("#source .mark"), /^n$/);
  press("Home", "#source .list");
  press("ArrowDown", "#source .list");
  expect("the keys", text("#source .lit"), /^2 fn steps/);

  showOnly("169c");
  press("o");
  expect("both levels", text("#assembly h2, #other h2"), /^Assembly \| Assembly, -O0$/);
  expect("a line without code", text("#source .list"), /let _unused = 6 \* 7; ?↑ no code: removed by \w/);
  click("#source .row", /count \+= 1/);
  expect("both are lit", [all("#assembly .lit").length, all("#other .lit").length], /^[1-9]\d*,[1-9]/);
  expect("before any pass", all("#passes .added, #passes .removed").length, /^0$/);
  press("]");
  expect("a pass's changes", text("#passes output") + text("#passes .removed"), /^1\/\d+ \w.*−/);

  showOnly("19r");
  press(".");
  const second = text("#run .machine");
  expect("a step", text("#run output") + text("#run .changed"), /^step 2 of \d+rsp/);
  click("#source .row", /count \+= 1/);
  click("#run button", /▶▶/);
  expect("the stack", text("#run .machine"), /return address.*n = 1/);
  slide("#run input", 1e9);
  expect("the end", text("#run .machine"), /exited with status 0.*2 takes 1 steps 3 takes 7 steps 4 takes 2 steps$/);
  slide("#run input", 2);
  press(",");
  expect("going back", text("#run .machine") === second, /true/);

  const light = getComputedStyle(document.body).backgroundColor;
  press("t");
  expect("the theme", getComputedStyle(document.body).backgroundColor !== light, /true/);
}

function sourceIsText() {
  showOnly("123456789c0er");
  slide("#run input", 1e9);
  expect("the title", document.title, /^<i>\.c · klc explore$/);
  expect("markup", all("img, b, i").length, /^0$/);
  expect("the output", text("#run pre"), /^😀<img src=x>$/);
  showOnly("12");
  expect("the source", text("#source .row"), /<\/script><script>document.title = 'run'<\/script> <!-- \ufffd.*<b>\.h \|/);
  click("#tokens .row", /3:\d+punctuation</);
  expect("a token after wide characters", text("#source .mark"), /^<$/);
}

function assemblyFile() {
  expect("first panes", openPanes(), /^source assembly bytes run$/);
  expect("all panes", all("nav button").length, /^5$/);
  click("#source .row", /add %edi/);
  expect("the instruction", text("#assembly .lit"), /^add edi, edi$/);
  expect("its meaning", text("#bytes .detail"), /Adds edi to edi/);
  slide("#run input", 3);
  expect("the frame", text("#run"), /Stack frame of twice.*return address.*0000000000000003/);
  showOnly("eo");
  expect("its bytes in the file", texts("#elf .mark").join(" "), /^01 ff$/);
}

function longProgram() {
  showOnly("123456789c0e");
  press("End", "#source .list");
  for (let line = 0; line < 3; line++) press("ArrowUp", "#source .list");
  expect("the source", text("#source .lit"), /^998 x -= i \* 199;$/);
  expect("the assembly", text("#assembly .lit"), /199/);
  expect("elements", all("*").length < 5000, /true/);
}

function report(checks) {
  try {
    checks();
  } catch (error) {
    failures.push(error.stack);
  }
  document.body.textContent = failures.join("\n") || "passed";
}
