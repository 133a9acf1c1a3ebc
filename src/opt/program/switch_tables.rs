//! Replaces a switch that only picks constants with a look-up in a table.
//!
//! ```text
//! switch n, [0: b1, 1: b2, 2: b3], b4     ->      branch ult n, 3, b5, b4
//! b4: t1 = phi b1: 31, b2: 28, ...                b5: t2 = load table + n; jump b4
//! ```
//!
//! It needs new data, which is why it sees the whole program. Sayle, "A Superoptimizer Analysis of Multiway Branch
//! Code Generation" (2008).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::ir::*;
use crate::opt::analysis::Facts;
use crate::opt::edit::{Insertions, mend_flow, new_block, set_terminator, write_block};
use crate::opt::tuning::switch_tables::*;

struct Table {
    /// The block that ends with the switch, and the one where its cases meet again.
    block: BlockId,
    join: BlockId,
    first_case: i64,
    rows: usize,
    columns: Vec<Column>,
}

/// A phi of the join, and its value in each row.
struct Column {
    phi: usize,
    values: Vec<Operand>,
}

impl Column {
    fn varies(&self) -> bool {
        self.values.iter().any(|&value| value != self.values[0])
    }
}

/// The way from the switch to a block that does something.
struct Path {
    /// The block that the phis there know it by.
    last: BlockId,
    end: BlockId,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let Program { functions, facts, .. } = program;
    let mut changed = Vec::new();
    for (place, function) in functions.iter_mut().enumerate() {
        if facts.known[function.symbol].is_library {
            continue;
        }
        let (mut tried_joins, mut tables) = (FxHashSet::default(), Vec::new());
        for &block in &function.order {
            if function.terminator(block).op == Op::Switch {
                tables.extend(plan(function, block, &mut tried_joins));
            }
        }
        if tables.is_empty() {
            continue;
        }
        let mut insertions = Insertions::default();
        for table in &tables {
            build(function, facts, table, &mut insertions);
        }
        insertions.apply(function);
        mend_flow(function, |block| block);
        changed.push(place);
    }
    changed
}

fn path(function: &Function, switch: BlockId, target: BlockId) -> Path {
    match function.jump_target(target) {
        Some(end) if function.body_size(target) == 1 && !function.has_phis(target) => Path { last: target, end },
        _ => Path { last: switch, end: target },
    }
}

fn plan(function: &Function, block: BlockId, tried_joins: &mut FxHashSet<BlockId>) -> Option<Table> {
    let switch = function.terminator(block);
    let mut cases: Vec<(i64, Path)> = Vec::new();
    for (target, value) in function.edges(switch.arg2) {
        cases.push((function.as_int(value)?, path(function, block, target)));
    }
    let first_case = cases.iter().map(|&(value, _)| value).min()?;
    let span = cases.iter().map(|&(value, _)| value.abs_diff(first_case)).max()?;
    let is_dense = cases.len() >= MIN_CASES && span < MAX_SPARSENESS * (cases.len() as u64 + 8);
    // The number of rows must fit the switch's own type.
    if !is_dense || span >= switch.ty.unsigned(-1) {
        return None;
    }
    let join = cases[0].1.end;
    // Each join is tried for one switch only, so that its phis are read once.
    if cases.iter().any(|(_, path)| path.end != join) || !tried_joins.insert(join) {
        return None;
    }

    // For each row, the block by which it reaches the join. A gap goes the way of the default.
    let default = path(function, block, switch.result.as_block()?);
    let mut sources = vec![(default.end == join).then_some(default.last); span as usize + 1];
    for (value, path) in &cases {
        sources[value.abs_diff(first_case) as usize] = Some(path.last);
    }
    let mut columns = Vec::new();
    for (index, _) in function.phis(join) {
        columns.push(column(function, index, &sources)?);
    }
    let varying = columns.iter().filter(|column| column.varies()).count();
    (1..=MAX_COLUMNS).contains(&varying).then_some(Table { block, join, first_case, rows: sources.len(), columns })
}

/// The values of the phi at `index`, if they are all the same or can all be data.
fn column(function: &Function, index: usize, sources: &[Option<BlockId>]) -> Option<Column> {
    let phi = &function.quads[index];
    let passed: FxHashMap<BlockId, Operand> = function.edges(phi.arg1).collect();
    let mut column = Column { phi: index, values: Vec::new() };
    for &source in sources {
        column.values.push(passed[&source?]);
    }
    let is_constant =
        |&value: &Operand| function.bits_of(phi.ty, value).is_some() || function.as_address(value).is_some();
    let can_be_data = phi.ty.size() <= 8 && column.values.iter().all(is_constant);
    (can_be_data || !column.varies()).then_some(column)
}

fn build(function: &mut Function, facts: &mut Facts, table: &Table, insertions: &mut Insertions) {
    let (end, switch) = (function.terminator_index(table.block), *function.terminator(table.block));
    let first = function.int(switch.ty, table.first_case);
    let rows = function.int(switch.ty, table.rows as i64);
    let row = insertions.binary(function, end, Op::Sub, switch.ty, [switch.arg1, first]);
    let test = Quad::new(Op::LtUnsigned, switch.ty, row, rows, Operand::NONE);
    let is_inside = insertions.define(function, end, test, Type::BOOL);
    let look_up = new_block(function, table.block);
    write_block(function, look_up, [(Quad::jump(table.join), function.positions[end])]);
    set_terminator(function, table.block, Quad::new(Op::Branch, Type::BOOL, is_inside, look_up.into(), switch.result));

    let at = function.terminator_index(look_up);
    let widen = |function: &mut Function, insertions: &mut Insertions, value, from, to| {
        let op = if from == to { Op::Copy } else { Op::ZeroExtend };
        insertions.define(function, at, Quad::new(op, from, value, Operand::NONE, Operand::NONE), to)
    };
    let row = widen(function, insertions, row, switch.ty, Type::I64);
    for column in &table.columns {
        let (phi, mut value) = (function.quads[column.phi], column.values[0]);
        if column.varies() {
            let (symbol, stored) = add_data(function, facts, phi.ty, &column.values);
            let size = function.int(Type::I64, stored.size().into());
            let offset = insertions.binary(function, at, Op::Mul, Type::I64, [row, size]);
            let address = insertions.binary(function, at, Op::Add, Type::POINTER, [offset, symbol.into()]);
            let loaded = insertions.binary(function, at, Op::Load, stored, [address, Operand::ZERO]);
            value = widen(function, insertions, loaded, stored, phi.ty);
        }
        let edges: Vec<_> = function.edges(phi.arg1).chain([(look_up, value)]).collect();
        function.quads[column.phi].arg1 = function.new_edges(edges);
    }
}

/// Makes constant data of `values`, and gives the type that they are stored as: the narrowest that holds them all.
fn add_data(function: &Function, facts: &mut Facts, ty: Type, values: &[Operand]) -> (SymbolId, Type) {
    let holds_all = |narrow: &Type| {
        let holds = |&value: &Operand| function.bits_of(ty, value).is_some_and(|bits| bits >> narrow.bits() == 0);
        ty.is_integer() && values.iter().all(holds)
    };
    let stored = [Type::I8, Type::I16, Type::I32].into_iter().find(holds_all).unwrap_or(ty);
    let (mut bytes, mut addresses) = (Vec::new(), Vec::new());
    for &value in values {
        if let Some((symbol, addend)) = function.as_address(value) {
            addresses.push(DataAddress { offset: bytes.len() as u64, symbol, addend: addend.into() });
        }
        bytes.extend(&function.bits_of(ty, value).unwrap_or(0).to_le_bytes()[..stored.size() as usize]);
    }
    let symbol = facts.add_local_symbol("".into(), function.pos);
    facts.add_data(Data {
        symbol,
        size: bytes.len() as u64,
        align: stored.size(),
        is_read_only: true,
        bytes,
        addresses,
        debug: None,
    });
    (symbol, stored)
}
