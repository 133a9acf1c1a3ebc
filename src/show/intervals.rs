//! `--emit regalloc`: which value is in which register, instruction by instruction.

use super::Observed;
use super::assembly::aligned_text;
use super::code::{self, FunctionCode};
use super::instruction::{Syntax, TextWriter};
use super::lifetimes::{Lifetime, Stay, lifetimes};
use super::table::Table;
use crate::x64::Home;

/// The chart has a column for every register in use, but only for the first few stack places.
const STACK_COLUMNS: usize = 8;

const KEY: &str = "A value's name marks where it enters a register or stack place, │ that it is live, and ● a use.\n";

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
    let mut places: Vec<&Stay> = lifetimes.iter().flat_map(|lifetime| &lifetime.stays).collect();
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

            (false, false) => "one register",
        };
        let stays: Vec<String> =
            stays.iter().map(|stay| format!("{} {}-{}", stay.place, stay.rows.start, stay.rows.end - 1)).collect();
        table.row([name.clone(), fate.to_owned(), stays.join(", ")]);
    }
    table.render("  ")
}
