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

const MIN_CASES: usize = 4;
const MAX_COLUMNS: usize = 3;
/// A table may have this many rows for each case, and a few more.
const MAX_SPARSENESS: u64 = 8;

struct Table {
    block: BlockId,
    join: BlockId,
    first_case: i64,
    /// For each phi of the join, its index and its value in each row.
    columns: Vec<(usize, Vec<Operand>)>,
}

pub fn run(program: &mut Program) -> Vec<usize> {
    let Program { functions, facts, .. } = program;
    let mut changed = Vec::new();
    for (place, function) in functions.iter_mut().enumerate() {
        let mut joins = FxHashSet::default();
        let switches = function.order.iter().filter(|&&block| function.terminator(block).op == Op::Switch);
        let tables: Vec<Table> = switches.filter_map(|&block| plan(function, block, &mut joins)).collect();
        if !tables.is_empty() && !facts.known[function.symbol].is_library {
            let mut insertions = Insertions::default();
            tables.iter().for_each(|table| build(function, facts, table, &mut insertions));
            insertions.apply(function);
            mend_flow(function, |block| block);
            changed.push(place);
        }
    }
    changed
}

/// Each join is tried for one switch only, so that its phis are read once.
fn plan(function: &Function, block: BlockId, joins: &mut FxHashSet<BlockId>) -> Option<Table> {
    let switch = function.terminator(block);
    // The last block before the join on the way through `target`, and the join.
    let path = |target: BlockId| match function.jump_target(target) {
        Some(join) if function.body_size(target) == 1 && !function.has_phis(target) => (target, join),
        _ => (block, target),
    };
    let cases: Vec<(i64, BlockId)> =
        function.edges(switch.arg2).filter_map(|(target, value)| Some((function.as_int(value)?, target))).collect();
    let join = path(cases.first()?.1).1;
    let (first_case, last_case) = (cases.iter().map(|case| case.0).min()?, cases.iter().map(|case| case.0).max()?);
    let span = last_case.abs_diff(first_case);
    let is_dense =
        cases.len() >= MIN_CASES && span < MAX_SPARSENESS * (cases.len() as u64 + 8) && span < switch.ty.unsigned(-1);
    if !is_dense || cases.iter().any(|case| path(case.1).1 != join) || !joins.insert(join) {
        return None;
    }
    let default = switch.result.as_block().map(path).filter(|default| default.1 == join).map(|default| default.0);
    let mut sources = vec![default; span as usize + 1];
    cases.iter().for_each(|&(value, target)| sources[value.abs_diff(first_case) as usize] = Some(path(target).0));
    let column = |(index, phi): (usize, &Quad)| {
        let passed: FxHashMap<BlockId, Operand> = function.edges(phi.arg1).collect();
        let values: Vec<Operand> =
            sources.iter().map(|source| Some(passed[source.as_ref()?])).collect::<Option<_>>()?;
        let is_constant =
            |&value: &Operand| function.bits_of(phi.ty, value).is_some() || function.as_address(value).is_some();
        (values.iter().all(|&value| value == values[0]) || phi.ty.size() <= 8 && values.iter().all(is_constant))
            .then_some((index, values))
    };
    let columns: Vec<_> = function.phis(join).map(column).collect::<Option<_>>()?;
    let varying = columns.iter().filter(|(_, values)| values.iter().any(|&value| value != values[0])).count();
    (1..=MAX_COLUMNS).contains(&varying).then_some(Table { block, join, first_case, columns })
}

fn build(function: &mut Function, facts: &mut Facts, table: &Table, insertions: &mut Insertions) {
    let (end, switch) = (function.terminator_index(table.block), *function.terminator(table.block));
    let (first, rows) =
        (function.int(switch.ty, table.first_case), function.int(switch.ty, table.columns[0].1.len() as i64));
    let row = insertions.binary(function, end, Op::Sub, switch.ty, [switch.arg1, first]);
    let is_inside =
        insertions.define(function, end, Quad::new(Op::LtUnsigned, switch.ty, row, rows, Operand::NONE), Type::BOOL);
    let look_up = new_block(function, table.block);
    write_block(function, look_up, [(Quad::jump(table.join), function.positions[end])]);
    set_terminator(function, table.block, Quad::new(Op::Branch, Type::BOOL, is_inside, look_up.into(), switch.result));

    let at = function.terminator_index(look_up);
    let widen = |function: &mut Function, insertions: &mut Insertions, value, from, to| {
        let op = if from == to { Op::Copy } else { Op::ZeroExtend };
        insertions.define(function, at, Quad::new(op, from, value, Operand::NONE, Operand::NONE), to)
    };
    let row = widen(function, insertions, row, switch.ty, Type::I64);
    for (index, values) in &table.columns {
        let (phi, mut value) = (function.quads[*index], values[0]);
        if values.iter().any(|&other| other != value) {
            let (symbol, stored) = add_data(function, facts, phi.ty, values);
            let size = function.int(Type::I64, stored.size().into());
            let offset = insertions.binary(function, at, Op::Mul, Type::I64, [row, size]);
            let address = insertions.binary(function, at, Op::Add, Type::POINTER, [offset, symbol.into()]);
            let loaded = insertions.binary(function, at, Op::Load, stored, [address, Operand::ZERO]);
            value = widen(function, insertions, loaded, stored, phi.ty);
        }
        let edges: Vec<_> = function.edges(phi.arg1).chain([(look_up, value)]).collect();
        function.quads[*index].arg1 = function.new_edges(edges);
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
        let address = |(symbol, addend): (SymbolId, i32)| DataAddress {
            offset: bytes.len() as u64,
            symbol,
            addend: addend.into(),
        };
        addresses.extend(function.as_address(value).map(address));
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
