//! `--emit regalloc`: which value is in which register, instruction by instruction.

use std::ops::Range;

use iced_x86::OpKind;
use serde::Serialize;

use super::Observed;
use super::assembly::aligned_text;
use super::code::{self, FunctionCode, home_text};
use super::instruction::{Syntax, TextWriter};
use super::table::Table;
use crate::x64::{Home, Purpose};

/// The chart has a column for every register in use, but only for the first few stack places.
const STACK_COLUMNS: usize = 8;

const KEY: &str = "A value's name marks where it enters a register or stack place, │ that it is live, and ● a use.\n";

/// A live interval in terms of instructions, which count from 0 in each function.
#[derive(Serialize)]
pub struct Lifetime {
    pub name: String,
    pub stays: Vec<Stay>,
    pub uses: Vec<usize>,
}

/// A stretch of a value's life in one place.
#[derive(Serialize)]
pub struct Stay {
    pub rows: Range<usize>,
    pub place: String,
    pub spilled: bool,
    #[serde(skip)]
    home: Home,
}

/// In order of birth. A value that the quads do not have, because instruction selection made it, is `v1`, `v2`...
pub fn lifetimes(function: &FunctionCode<'_>, writer: &mut TextWriter) -> Vec<Lifetime> {
    let temps = function.names.printer.temp_names(function.quads);
    let mut intervals: Vec<_> =
        function.records.intervals.iter().filter(|interval| !interval.ranges.is_empty()).collect();
    intervals.sort_by_key(|interval| interval.ranges[0].0.start);
    let mut unnamed = 0;
    let mut lifetimes = Vec::new();
    for interval in intervals {
        let stays = interval.ranges.iter().map(|(range, home)| Stay {
            rows: rows_of(function, range, *home),
            place: home_text(*home, writer),
            spilled: matches!(home, Home::Stack { .. }),
            home: *home,
        });
        let stays: Vec<Stay> = stays.filter(|stay| !stay.rows.is_empty()).collect();
        if stays.is_empty() {
            continue;
        }
        let name = interval.temp.and_then(|temp| temps.get(temp).cloned()).unwrap_or_else(|| {
            unnamed += 1;
            format!("v{unnamed}")
        });
        lifetimes.push(Lifetime {
            name,
            stays,
            uses: interval.uses.iter().map(|&offset| function.row_at(offset)).collect(),
        });
    }
    lifetimes
}

/// The instructions of a stay. The allocator's moves come between the positions that it counts, so a stay is stretched
/// back to the move that begins it, and cut short after the move that ends it.
fn rows_of(function: &FunctionCode<'_>, offsets: &Range<u32>, home: Home) -> Range<usize> {
    let listed = &function.records.instructions;
    let starts_block = |row: usize| {
        function.records.blocks.binary_search_by_key(&listed[row].instruction.ip32(), |block| block.0).is_ok()
    };
    let moves_before = |row: usize| {
        let is_move = |&row: &usize| matches!(listed[row].purpose, Purpose::Move | Purpose::Spill | Purpose::Reload);
        (0..row).rev().take_while(is_move)
    };
    let is_operand = |row: usize, operand: u32| {
        let instruction = &listed[row].instruction;
        match (home, instruction.op_kind(operand)) {
            (Home::Register(register), OpKind::Register) => {
                instruction.op_register(operand).full_register() == register.full_register()
            }
            (Home::Stack { offset, .. }, OpKind::Memory) => instruction.memory_displacement32() as i32 == offset,
            _ => false,
        }
    };
    let (start, end) = (function.row_at(offsets.start), function.row_at(offsets.end));
    let first = moves_before(start).find(|&row| is_operand(row, 0) || starts_block(row)).unwrap_or(start);
    let unused = moves_before(end).take_while(|&row| row > first && !is_operand(row, 1)).count();
    first..end - unused
}

pub fn listing(observed: &Observed<'_>, syntax: Syntax) -> String {
    let mut writer = TextWriter::new(syntax);
    let mut text = KEY.to_owned();
    for function in code::users_functions(observed) {
        let lifetimes = lifetimes(&function, &mut writer);
        text += &format!("\n{}:\n{}", function.name(), chart(&function, &lifetimes, &mut writer));
        if !lifetimes.is_empty() {
            text += &format!("\n{}", summary(&lifetimes));
        }
    }
    text
}

fn chart(function: &FunctionCode<'_>, lifetimes: &[Lifetime], writer: &mut TextWriter) -> String {
    let rows = function.rows(writer);
    let mut places: Vec<&Stay> = lifetimes
        .iter()
        .flat_map(|lifetime| &lifetime.stays)
        .filter(|stay| stay.home != Home::Rematerialised)
        .collect();
    places.sort_by_key(|stay| match stay.home {
        Home::Register(register) => (false, register as i32),
        Home::Stack { offset, .. } => (true, offset),
        Home::Rematerialised => (true, i32::MAX),
    });
    places.dedup_by_key(|stay| stay.home);
    places.truncate(places.partition_point(|stay| !stay.spilled) + STACK_COLUMNS);

    let mut cells = vec![vec![""; places.len()]; rows.len()];
    for lifetime in lifetimes {
        for stay in &lifetime.stays {
            let Some(column) = places.iter().position(|place| place.home == stay.home) else { continue };
            // Where one value's last use is another's start, the name says more.
            for row in stay.rows.clone().filter(|&row| matches!(cells[row][column], "" | "│" | "●")).collect::<Vec<_>>()
            {
                cells[row][column] = if lifetime.uses.binary_search(&row).is_ok() { "●" } else { "│" };
            }
            cells[stay.rows.start][column] = &lifetime.name;
        }
    }
    let mut table = Table::default();
    table.row(
        [String::new(), String::new(), String::new()].into_iter().chain(places.iter().map(|stay| stay.place.clone())),
    );
    for (number, (row, cells)) in rows.iter().zip(cells).enumerate() {
        let label = row.label.as_ref().map(|label| format!("{label}:")).unwrap_or_default();
        table.row(
            [number.to_string(), label, aligned_text(row, writer)]
                .into_iter()
                .chain(cells.into_iter().map(str::to_owned)),
        );
    }
    table.render("  ")
}

fn summary(lifetimes: &[Lifetime]) -> String {
    let mut table = Table::with_heading(&["value", "fate", "lives in"]);
    for Lifetime { name, stays, .. } in lifetimes {
        let is_split = stays.iter().any(|stay| stay.home != stays[0].home);
        let fate = match (is_split, stays.iter().any(|stay| stay.spilled)) {
            (true, true) => "split, spilled",
            (true, false) => "split",
            (false, true) => "spilled",
            (false, false) if stays[0].home == Home::Rematerialised => "made anew",
            (false, false) => "one register",
        };
        let stays: Vec<String> =
            stays.iter().map(|stay| format!("{} {}-{}", stay.place, stay.rows.start, stay.rows.end - 1)).collect();
        table.row([name.clone(), fate.to_owned(), stays.join(", ")]);
    }
    table.render("  ")
}
