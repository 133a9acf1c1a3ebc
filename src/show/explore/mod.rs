//! `klc explore`: every stage of a build as one HTML page that needs nothing else.
//!
//! The page is a fixed frame, style sheet and script, and one block of JSON. Only the JSON holds the user's text,
//! and the script puts it on the page as text nodes. `page/data.js` describes the JSON from the script's side.

mod build;
mod pack;
mod source;
mod trace;

use std::io;

use serde::Serialize;

use super::instruction::Syntax;
use super::{Observed, code, disassembly, front, passes};
use build::{Build, Encodings};
use source::{Offset, PageText, Positions};

const FRAME: &str = include_str!("page/frame.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPTS: [&str; 9] = [
    include_str!("page/data.js"),
    include_str!("page/list.js"),
    include_str!("page/selection.js"),
    include_str!("page/front.js"),
    include_str!("page/quads.js"),
    include_str!("page/graph.js"),
    include_str!("page/machine.js"),
    include_str!("page/run.js"),
    include_str!("page/main.js"),
];

/// A page with more would take a browser too long to open.
const MAX_GIVEN_INSTRUCTIONS: usize = 200_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct ExploreOptions<'a> {
    /// The name of the first input.
    pub title: &'a str,
    pub syntax: Syntax,
    /// Whether the page opens with the optimised build, and traces that one.
    pub optimised: bool,
    /// Run the program, and put a step-through of the run in the page.
    pub trace: bool,
}

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    #[serde(flatten)]
    source: &'a PageText,
    tokens: Vec<Token<'a>>,
    tree: Vec<Node<'a>>,
    /// At `-O0`, and optimised. The second is empty if klc compiled nothing.
    builds: [Build; 2],
    /// The index of the build that the page opens with, and that was traced.
    chosen: usize,
    histories: Vec<History>,
    #[serde(flatten)]
    encodings: Encodings,
    run: Option<trace::Run>,
}

#[derive(Serialize)]
struct Token<'a> {
    start: Offset,
    end: Offset,
    kind: &'a str,
    text: &'a str,
}

#[derive(Serialize)]
struct Node<'a> {
    start: Offset,
    end: Offset,
    branch: String,
    label: &'a str,
}

#[derive(Serialize)]
struct History {
    name: String,
    pos: Offset,
    /// Each step's pass, and whether the step is shown whole rather than as changes.
    passes: Vec<(&'static str, bool)>,
    lines: Vec<WovenLine>,
}

#[derive(Serialize)]
struct WovenLine {
    text: String,
    pos: Offset,
    born: usize,
    died: Option<usize>,
}

/// The page for two builds of one program. It fails if a trace does, or if there is too much to show.
pub fn explore(unoptimised: &Observed<'_>, optimised: &Observed<'_>, options: ExploreOptions) -> io::Result<String> {
    let source = PageText::new(unoptimised);
    let both = [unoptimised, optimised];
    let positions = both.map(|observed| Positions::new(&source, observed.sources));
    let functions = both.map(code::users_functions);
    let histories = both.map(passes::histories);
    let has_levels = !unoptimised.units.is_empty();
    let routines =
        [disassembly::routines(unoptimised), if has_levels { disassembly::routines(optimised) } else { Vec::new() }];
    if routines[0].iter().map(|routine| routine.lines.len()).sum::<usize>() > MAX_GIVEN_INSTRUCTIONS {
        let limit =
            format!("a page holds at most {MAX_GIVEN_INSTRUCTIONS} instructions of a file; `--emit asm` has no limit");
        return Err(io::Error::other(limit));
    }
    let mut encodings = Encodings::new(options.syntax);
    let builds = [0, 1].map(|level| match level {
        1 if !has_levels => Build::default(),
        _ => Build::new(
            both[level],
            &functions[level],
            &routines[level],
            &histories[level],
            &positions[level],
            &mut encodings,
        ),
    });
    let chosen = usize::from(options.optimised && has_levels);
    let [_, histories] = histories;

    let page = Page {
        title: options.title,
        source: &source,
        tokens: tokens(unoptimised, &positions[0]),
        tree: tree(unoptimised, &positions[0]),
        builds,
        chosen,
        histories: histories.into_iter().map(|history| page_history(history, &positions[1])).collect(),
        encodings,
        run: options.trace.then(|| trace::run(both[chosen], &functions[chosen], &routines[chosen])).transpose()?,
    };
    // Without a `<`, nothing in the data can end its element.
    let data = pack::pack(serde_json::to_value(&page)?).to_string().replace('<', "\\u003c");
    Ok(FRAME.replace("/* style */", STYLE).replace("/* script */", &SCRIPTS.join("\n")).replacen(
        "/* data */",
        &data,
        1,
    ))
}

fn tokens<'a>(observed: &'a Observed<'_>, positions: &Positions<'_>) -> Vec<Token<'a>> {
    let rows = observed.units.iter().flat_map(|unit| &unit.outline.tokens);
    rows.map(|row| Token {
        start: positions.get(row.span.start),
        end: positions.get(row.span.end),
        kind: row.kind,
        text: &row.text,
    })
    .collect()
}

fn tree<'a>(observed: &'a Observed<'_>, positions: &Positions<'_>) -> Vec<Node<'a>> {
    let rows = observed.units.iter().flat_map(|unit| unit.outline.tree.iter().zip(front::branches(&unit.outline.tree)));
    rows.map(|(row, branch)| Node {
        start: positions.get(row.span.start),
        end: positions.get(row.span.end),
        branch,
        label: &row.label,
    })
    .collect()
}

fn page_history(history: passes::History<'_>, positions: &Positions<'_>) -> History {
    let line = |passes::WovenLine { text, pos, born, died }| WovenLine {
        text: build::unaligned(&text),
        pos: positions.get(pos),
        born,
        died,
    };
    History {
        pos: positions.get(history.steps[0].1.pos),
        passes: history
            .steps
            .iter()
            .enumerate()
            .map(|(step, (pass, _))| (*pass, history.is_shown_whole(step)))
            .collect(),
        name: history.name,
        lines: history.lines.into_iter().map(line).collect(),
    }
}
