//! Neighbouring stores of constants, or of the bytes of one value.

use super::origins::{Origin, origins_of, run_in_temp};
use super::{Writer, common_class};
use crate::ir::*;
use crate::opt::analysis::{Defs, Location};
use crate::opt::edit::Insertions;
use crate::opt::tuning::merge_bytes::MAX_STORES;
use crate::opt::{Context, variables};

#[derive(Clone, Copy)]
struct Store {
    index: usize,
    offset: i32,
    quad: Quad,
}

impl Store {
    fn end(&self) -> i64 {
        i64::from(self.offset) + i64::from(self.quad.ty.size())
    }
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let rows = find_rows(function);
    if rows.is_empty() {
        return false;
    }
    let defs = context.defs(function);
    let mut insertions = Insertions::default();
    for row in rows {
        let mut rest = &row[..];
        while rest.len() > 1 {
            let mut types = [Type::I64, Type::I32, Type::I16].into_iter();
            let merged = types.find_map(|ty| merge(function, &defs, &mut insertions, rest, ty));
            rest = &rest[merged.unwrap_or(1)..];
        }
    }
    let changed = !insertions.is_empty();
    insertions.apply(function);
    changed
}

/// A *row* is stores through one address that do not overlap, with nothing between them that could tell their order.
/// Each is given in the order of its offsets.
fn find_rows(function: &Function) -> Vec<Vec<Store>> {
    let (mut rows, mut row) = (Vec::new(), Vec::<Store>::new());
    let mut finish = |row: &mut Vec<Store>| {
        if row.len() > 1 {
            row.sort_by_key(|store| store.offset);
            rows.push(row.clone());
        }
        row.clear();
    };
    for &block in &function.order {
        for (index, &quad) in function.without_nops(function.blocks[block].range()) {
            if quad.op == Op::Store && quad.flags.is_empty() && quad.ty.is_integer() && quad.ty != Type::I64 {
                let store = Store { index, offset: quad.arg2.as_small().expect("an access has an offset"), quad };
                let clashes = |other: &Store| {
                    other.quad.result != quad.result
                        || i64::from(other.offset) < store.end() && i64::from(store.offset) < other.end()
                };
                if row.len() == MAX_STORES || row.iter().any(clashes) {
                    finish(&mut row);
                }
                row.push(store);
            } else if !row.is_empty() && (quad.has_effect() || quad.op.reads_memory()) {
                finish(&mut row);
            }
        }
    }
    rows
}

/// Makes one store of type `ty` from the first few of `row`, and tells how many those were.
fn merge(function: &mut Function, defs: &Defs, insertions: &mut Insertions, row: &[Store], ty: Type) -> Option<usize> {
    let parts = filling(row, ty)?;
    let index = parts.iter().map(|part| part.index).max()?;
    let value = match constant_of(function, parts) {
        // A constant that no store can hold takes an instruction of its own.
        Some(bits) if parts.len() == 2 && ty == Type::I64 && i32::try_from(bits).is_err() => return None,
        Some(bits) => function.int(ty, ty.wrap(bits)),
        None => {
            let (temp, run) = run_in_temp(&origins_of_parts(function, defs, parts)?)?;
            let mut writer = Writer { function, insertions, index };
            let value = writer.bytes_of(temp, run.lowest, ty);
            if run.is_reversed { writer.swapped(value, ty) } else { value }
        }
    };
    let mut store = Quad { ty, arg1: value, ..parts[0].quad };
    for part in parts {
        store.alias = common_class(store.alias, part.quad.alias);
        function.quads[part.index] = Quad::NOP;
    }
    if function.tracking.is_some() {
        let (base, first) = (store.result, parts.iter().map(|part| part.index).min()?);
        let root = defs.made_by(function, Op::Add, base).map_or(base, |sum| sum.arg1);
        let location =
            Location { base, offset: parts[0].offset, size: ty.size(), root, class: store.alias, is_header: false };
        variables::hide(function, defs, &location, first..=index);
    }
    insertions.before(index, store, function.positions[index]);
    Some(parts.len())
}

/// The first stores of `row`, if two or more fill a `ty` exactly.
fn filling(row: &[Store], ty: Type) -> Option<&[Store]> {
    let end = i64::from(row[0].offset) + i64::from(ty.size());
    let parts = &row[..=row.iter().position(|store| store.end() == end)?];
    let has_gap = parts.windows(2).any(|pair| pair[0].end() != i64::from(pair[1].offset));
    if parts.len() > 1 && !has_gap { Some(parts) } else { None }
}

fn constant_of(function: &Function, parts: &[Store]) -> Option<i64> {
    let mut bits = 0;
    for Store { quad, .. } in parts.iter().rev() {
        bits = bits << quad.ty.bits() | quad.ty.unsigned(function.as_int(quad.arg1)?);
    }
    Some(bits as i64)
}

fn origins_of_parts(function: &Function, defs: &Defs, parts: &[Store]) -> Option<Vec<Origin>> {
    let mut origins = Vec::new();
    for Store { quad, .. } in parts {
        origins.extend(&origins_of(function, defs, quad.arg1.as_temp()?)[..quad.ty.size() as usize]);
    }
    Some(origins)
}
