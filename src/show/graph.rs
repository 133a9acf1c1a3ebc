//! `--emit cfg`: each function's control-flow graph, in the language of Graphviz.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Observed;
use super::code::{self, FunctionCode};
use super::table::one_line;
use crate::ir::{BlockId, Op};

pub fn listing(observed: &Observed<'_>) -> String {
    let mut text = String::from("digraph program {\n  node [shape=box, fontname=monospace];\n");
    for (number, function) in code::users_functions(observed).iter().enumerate() {
        write_function(&mut text, number, function).expect("a string takes any text");
    }
    text + "}\n"
}

/// A frame around the function, a box of quads for each block, and an arrow for each way out of it.
fn write_function(text: &mut String, number: usize, function: &FunctionCode<'_>) -> std::fmt::Result {
    writeln!(text, "  subgraph cluster_{number} {{\n    label=\"{}\";", escaped(function.name()))?;
    let quads = function.quads;
    let mut labels: FxHashMap<BlockId, String> = FxHashMap::default();
    for line in function.names.printer.function_lines(quads) {
        if let Some(block) = line.block {
            // `\l` ends a line that is set to the left.
            let words: Vec<&str> = line.text.split("  ").map(str::trim).filter(|part| !part.is_empty()).collect();
            write!(labels.entry(block).or_default(), "{}\\l", escaped(&words.join("  ")))?;
        }
    }
    let nodes: FxHashMap<BlockId, String> =
        quads.order.iter().enumerate().map(|(index, &block)| (block, format!("f{number}_L{index}"))).collect();
    for block in &quads.order {
        writeln!(text, "    {} [label=\"{}\"];", nodes[block], labels[block])?;
    }
    for &block in &quads.order {
        let mut successors: Vec<BlockId> = quads.successors(block).collect();
        let is_branch = quads.block_quads(block).last().is_some_and(|last| last.op == Op::Branch);
        if !is_branch {
            successors.sort_unstable();
            successors.dedup();
        }
        for (index, successor) in successors.iter().enumerate() {
            let style = if is_branch { [" [label=true]", " [label=false]"][index] } else { "" };
            writeln!(text, "    {} -> {}{style};", nodes[&block], nodes[successor])?;
        }
    }
    writeln!(text, "  }}")
}

/// Text that stays text between Graphviz's quotes.
fn escaped(text: &str) -> String {
    one_line(text.as_bytes()).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
