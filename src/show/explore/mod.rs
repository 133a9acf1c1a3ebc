//! `klc explore`: every stage of a build as one HTML page that needs nothing else.
//!
//! The page is a fixed frame, style sheet and script, and one block of JSON. Only the JSON holds the user's text,
//! and the script puts it on the page as text nodes. `page/data.js` describes the JSON from the script's side.

mod build;
mod encodings;
mod fates;
mod pack;
mod source;
mod symbols;
mod titles;
#[cfg(unix)]
mod trace;

use std::io;

use serde::Serialize;

use super::code::FunctionCode;
use super::disassembly::Routine;
use super::instruction::Syntax;
use super::passes::Wanted;
use super::{Observed, code, disassembly, front, passes};
use build::Build;
use encodings::Encodings;
use source::{Offset, PageText, Positions};
use titles::Titles;
#[cfg(unix)]
use trace::Run;

/// Only Linux can trace a program.
#[cfg(not(unix))]
type Run = ();

const FRAME: &str = include_str!("page/frame.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPTS: &[&str] = &[
    include_str!("page/data.js"),
    include_str!("page/address.js"),
    include_str!("page/elements.js"),
    include_str!("page/list.js"),
    include_str!("page/selection.js"),
    include_str!("page/choices.js"),
    include_str!("page/front.js"),
    include_str!("page/quads.js"),
    include_str!("page/graph.js"),
    include_str!("page/machine.js"),
    include_str!("page/elf.js"),
    include_str!("page/run.js"),
    include_str!("page/main.js"),
];

/// A page with more would take a browser too long to open.
const MAX_GIVEN_INSTRUCTIONS: usize = 200_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// HTML that needs nothing else.
    #[default]
    Page,
    /// Only the JSON, for a page that is already open.
    Data(Omitted),
}

/// The panes whose data is left out. It takes several times as long to make as the program takes to compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Omitted {
    passes: bool,
    intervals: bool,
    bytes: bool,
    elf: bool,
}

impl Omitted {
    /// `panes` is a list such as `source,quads,bytes`.
    pub fn all_but(panes: &str) -> Omitted {
        let is_closed = |id| panes.split(',').all(|open| open != id);
        Omitted {
            passes: is_closed("passes"),
            intervals: is_closed("intervals"),
            bytes: is_closed("bytes"),
            elf: is_closed("elf"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ExploreOptions<'a> {
    pub form: Form,
    /// The name of the first input.
    pub title: &'a str,
    pub syntax: Syntax,
    /// Whether the page opens with the optimised build, and traces that one.
    pub optimised: bool,
    /// Run the program, and put a step-through of the run in the page.
    pub trace: bool,
}

/// What there is to show of one of the two builds.
struct Level<'a> {
    observed: &'a Observed<'a>,
    positions: Positions<'a>,
    functions: Vec<FunctionCode<'a>>,
    /// The user's code that has no quads.
    routines: Vec<Routine<'a>>,
    /// In the order of the source.
    histories: Vec<passes::History<'a>>,
    omitted: Omitted,
}

impl<'a> Level<'a> {
    fn new(observed: &'a Observed<'a>, source: &'a PageText, omitted: Omitted) -> Level<'a> {
        let positions = Positions::new(source, observed.sources);
        let wanted = if omitted.passes { Wanted::Steps } else { Wanted::StepsAndLines };
        let mut histories = passes::histories(observed, wanted);
        histories.sort_by_key(|history| positions.get(history.first().pos));
        let (functions, routines) = (code::users_functions(observed), disassembly::routines(observed));
        Level { observed, positions, functions, routines, histories, omitted }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    title: &'a str,
    #[serde(flatten)]
    source: &'a PageText,
    tokens: Vec<Token<'a>>,
    tree: Vec<Node<'a>>,
    omitted: Omitted,
    is_compiled: bool,
    /// At `-O0`, and optimised. The second is empty if klc compiled nothing.
    builds: [Build; 2],
    /// The index of the build that the page opens with, and that was traced.
    chosen: usize,
    histories: Vec<History>,
    #[serde(flatten)]
    encodings: Encodings,
    run: Option<Run>,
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
    title: String,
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
    let omitted = if let Form::Data(omitted) = options.form { omitted } else { Omitted::default() };
    let plain = Level::new(unoptimised, &source, omitted);
    if plain.routines.iter().map(|routine| routine.lines.len()).sum::<usize>() > MAX_GIVEN_INSTRUCTIONS {
        let limit =
            format!("a page holds at most {MAX_GIVEN_INSTRUCTIONS} instructions of a file; `--emit asm` has no limit");
        return Err(io::Error::other(limit));
    }
    let is_compiled = !unoptimised.units.is_empty();
    let fast = is_compiled.then(|| Level::new(optimised, &source, omitted));
    let chosen = fast.as_ref().filter(|_| options.optimised);
    let (titles, mut encodings) = (Titles::new(&plain), Encodings::new(options.syntax, omitted));
    let mut build = |level: &Level<'_>| Build::new(level, &titles, &mut encodings);

    let page = Page {
        title: options.title,
        source: &source,
        tokens: tokens(unoptimised, &plain.positions),
        tree: tree(unoptimised, &plain.positions),
        omitted,
        is_compiled,
        builds: [build(&plain), fast.as_ref().map(build).unwrap_or_default()],
        chosen: usize::from(chosen.is_some()),
        histories: fast.as_ref().map(|level| histories(level, &titles)).unwrap_or_default(),
        encodings,
        #[cfg(not(unix))]
        run: None,
        #[cfg(unix)]
        run: options.trace.then(|| trace::run(chosen.unwrap_or(&plain), options.syntax)).transpose()?,
    };
    match options.form {
        // A browser has the page's scripts already, and need not download them twice.
        Form::Page if cfg!(unix) => html(&page),
        _ => Ok(serde_json::to_string(&page)?),
    }
}

fn html(page: &Page<'_>) -> io::Result<String> {
    // Without a `<`, nothing in the data can end its element.
    let data = pack::pack(serde_json::to_value(page)?).to_string().replace('<', "\\u003c");
    let frame = FRAME.replace("/* style */", STYLE).replace("/* script */", &SCRIPTS.join("\n"));
    Ok(frame.replacen("/* data */", &data, 1))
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

fn histories(level: &Level<'_>, titles: &Titles<'_>) -> Vec<History> {
    let line = |&passes::WovenLine { ref text, pos, born, died }| WovenLine {
        text: build::unaligned(text),
        pos: level.positions.get(pos),
        born,
        died,
    };
    let mut histories = Vec::new();
    for (history, title) in level.histories.iter().zip(titles.of_histories(level)) {
        let passes = history.steps.iter().enumerate().map(|(step, &(pass, _))| (pass, history.is_shown_whole(step)));
        histories.push(History { title, passes: passes.collect(), lines: history.lines.iter().map(line).collect() });
    }
    histories
}
