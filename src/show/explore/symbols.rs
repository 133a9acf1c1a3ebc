//! The symbol table, with the code that each name stands for. A name alone cannot say which that is, since static
//! functions in different files may share one, and so may variables in different scopes.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Level;
use super::source::Offset;
use crate::ir::{self, Linkage, Variable};
use crate::outline::Storage;
use crate::show::code::{FunctionCode, Row};
use crate::show::instruction::TextWriter;
use crate::show::{Observed, front};
use crate::source::Pos;
use crate::x64::Target;

#[derive(Serialize)]
pub struct Symbol {
    start: Offset,
    end: Offset,
    name: String,
    kind: &'static str,
    r#type: String,
    scope: String,
    place: String,
    /// The function that it names, if that has code of its own.
    function: Option<usize>,
    /// The instructions that refer to it.
    uses: Vec<usize>,
}

/// What a symbol or a variable is known by, both in a front end's unit and after units are merged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Public(&'a str),
    /// `built` is an index into [`Observed::built`].
    Private {
        built: usize,
        declaration: Pos,
        name: &'a str,
    },
}

impl<'a> Identity<'a> {
    fn of_variable(built: usize, variable: &'a Variable) -> Identity<'a> {
        Identity::Private { built, declaration: variable.scope.start, name: &variable.name }
    }
}

#[derive(Clone, Copy)]
struct Use {
    function: usize,
    instruction: usize,
}

/// Gathers what the code of a build defines and refers to.
pub struct Uses<'a> {
    observed: &'a Observed<'a>,
    /// The symbols that the source makes local. The optimiser makes most others so too.
    statics: FxHashSet<(Pos, &'a str)>,
    functions: FxHashMap<Identity<'a>, usize>,
    uses: FxHashMap<Identity<'a>, Vec<Use>>,
}

impl<'a> Uses<'a> {
    pub fn new(observed: &'a Observed<'a>) -> Uses<'a> {
        let symbols = observed.units.iter().flat_map(|unit| &unit.front.symbols);
        let statics =
            symbols.filter(|symbol| symbol.linkage == Linkage::Local).map(|symbol| (symbol.pos, &*symbol.name));
        Uses { observed, statics: statics.collect(), functions: FxHashMap::default(), uses: FxHashMap::default() }
    }

    fn identity(&self, built: usize, symbol: &'a ir::Symbol) -> Identity<'a> {
        if self.statics.contains(&(symbol.pos, &symbol.name)) {
            Identity::Private { built, declaration: symbol.pos, name: &symbol.name }
        } else {
            Identity::Public(&symbol.name)
        }
    }

    /// Takes in the page's function `number`, whose instructions the page numbers from `first`.
    pub fn add(&mut self, function: &FunctionCode<'a>, rows: &[Row<'a>], number: usize, first: usize) {
        let built = self.observed.built.iter().position(|built| std::ptr::eq(&built.unit, function.unit));
        let built = built.expect("the function is of this build");
        let symbols = &function.unit.symbols;
        self.functions.entry(self.identity(built, &symbols[function.quads.symbol])).or_insert(number);

        let use_at = |row: usize| Use { function: number, instruction: first + row };
        for relocation in &function.code.text.relocations {
            if let Target::Symbol(symbol) = relocation.target {
                let row = function.row_at(relocation.offset + 1) - 1;
                self.uses.entry(self.identity(built, &symbols[symbol])).or_default().push(use_at(row));
            }
        }
        for (row, Row { variables, .. }) in rows.iter().enumerate() {
            for &variable in variables {
                let identity = Identity::of_variable(built, &function.quads.variables[variable]);
                self.uses.entry(identity).or_default().push(use_at(row));
            }
        }
    }

    /// The instructions that refer to something: those in the function `within`, or else all.
    fn instructions(&self, identity: Identity<'a>, within: Option<usize>) -> Vec<usize> {
        let uses = self.uses.get(&identity).into_iter().flatten();
        uses.filter(|it| within.is_none_or(|function| it.function == function)).map(|it| it.instruction).collect()
    }

    pub fn symbols(&self, level: &Level<'a>, writer: &mut TextWriter) -> Vec<Symbol> {
        let mut placed = front::placed_symbols(self.observed, &level.functions, writer).into_iter();
        let mut symbols = Vec::new();
        for (number, unit) in self.observed.units.iter().enumerate() {
            let built = if self.observed.built.len() == 1 { 0 } else { number };
            let identity = |symbol| self.identity(built, &unit.front.symbols[symbol]);
            let function_of = |symbol| self.functions.get(&identity(symbol)).copied();
            let variables = front::slot_variables(unit);
            for (row, place) in placed.by_ref().take(unit.outline.symbols.len()) {
                let (function, uses) = match row.storage {
                    Storage::Global(symbol) => (function_of(symbol), self.instructions(identity(symbol), None)),
                    Storage::Slot { function, slot } if let Some(variable) = variables.get(&(function, slot)) => {
                        (None, self.instructions(Identity::of_variable(built, variable), function_of(function)))
                    }
                    Storage::Slot { .. } | Storage::None => (None, Vec::new()),
                };
                symbols.push(Symbol {
                    start: level.positions.get(row.span.start),
                    end: level.positions.get(row.span.end),
                    name: row.name.clone(),
                    kind: row.kind,
                    r#type: row.ty.clone(),
                    scope: row.scope.clone(),
                    place,
                    function,
                    uses,
                });
            }
        }
        symbols
    }
}
