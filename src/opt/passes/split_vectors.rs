//! Splits a slot that holds vectors, and whose address goes nowhere, into a slot for each, ready for promotion.
//!
//! ```text
//! store t1, rows, 16     ->    store t1, rows.1
//! t2 = load rows, 20           t3 = load rows.1;  t2 = extract t3, 1
//! ```
//!
//! This is what `split-slots` does for scalars. The slot is cut into *cells* of the type of its widest access, and
//! every other access must be of whole cells, or of an aligned part of one.

use index_vec::{IndexVec, index_vec};

use crate::ir::*;
use crate::opt::Context;
use crate::opt::edit::Insertions;
use crate::opt::tuning::split_slots::{MAX_COPIED_FIELDS, MAX_VECTOR_BYTES};

/// A known byte of a slot.
#[derive(Clone, Copy)]
struct Pointer {
    slot: SlotId,
    offset: i64,
}

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    // The collector cannot see a pointer in a vector, and `longjmp` expects variables to be in memory.
    let keeps_slots = function.attributes.intersects(Attributes::COLLECTED | Attributes::CALLS_SETJMP);
    let may_hold_vectors = |slot: &Slot| (16..=MAX_VECTOR_BYTES).contains(&slot.size);
    if keeps_slots || !function.slots.iter().any(may_hold_vectors) || !function.temps.iter().any(|it| it.ty.is_vector())
    {
        return false;
    }
    let mut splitter = Splitter {
        pointers: index_vec![None; function.temps.len()],
        cell_types: index_vec![None; function.slots.len()],
        cells: index_vec![Vec::new(); function.slots.len()],
        insertions: Insertions::default(),
        index: 0,
        function,
    };
    let order: Vec<usize> = splitter.function.indices_with_phis_last(&context.flow(splitter.function)).collect();
    splitter.choose_cells(&order);
    for &index in &order {
        splitter.rule_out_misfits(index);
    }
    if !splitter.make_cells() {
        return false;
    }
    for &index in &order {
        splitter.rewrite(index);
    }
    splitter.insertions.apply(splitter.function);
    true
}

struct Splitter<'a> {
    function: &'a mut Function,
    pointers: IndexVec<TempId, Option<Pointer>>,
    /// For each slot that can be split.
    cell_types: IndexVec<SlotId, Option<Type>>,
    cells: IndexVec<SlotId, Vec<SlotId>>,
    insertions: Insertions,
    /// The quad being replaced.
    index: usize,
}

impl Splitter<'_> {
    fn pointer(&self, value: Operand, more: i64) -> Option<Pointer> {
        let pointer = match value.as_slot() {
            Some(slot) => Pointer { slot, offset: 0 },
            None => (*self.pointers.get(value.as_temp()?)?)?,
        };
        Some(Pointer { offset: pointer.offset + more, ..pointer })
    }

    /// Follows the addresses of slots, and finds each slot's widest vector.
    fn choose_cells(&mut self, order: &[usize]) {
        for &index in order {
            let quad = self.function.quads[index];
            if let (Op::Add, Some(more), Some(sum)) = (quad.op, quad.arg2.as_small(), quad.defined()) {
                self.pointers[sum] = self.pointer(quad.arg1, more.into());
            } else if quad.ty.is_vector()
                && let Some(Pointer { slot, .. }) = quad.address().and_then(|address| self.pointer(address, 0))
                && self.function.slots[slot].size <= MAX_VECTOR_BYTES
                && self.cell_types[slot].is_none_or(|known| known.size() < quad.ty.size())
            {
                self.cell_types[slot] = Some(quad.ty);
            }
        }
    }

    fn rule_out_misfits(&mut self, index: usize) {
        let quad = self.function.quads[index];
        let mut misfits = Vec::new();
        match (quad.op, quad.arg2.as_small().map(i64::from)) {
            (Op::Add, Some(_)) => {}
            (Op::Load | Op::Store, Some(offset)) if quad.is_plain() && quad.ty != Type::F80 => {
                let size = quad.ty.size().into();
                misfits.extend(quad.address().filter(|&address| !self.fits(address, offset, size, |_| size)));
                if quad.op == Op::Store {
                    misfits.push(quad.arg1);
                }
            }
            (Op::CopyBytes | Op::FillBytes, Some(size)) if quad.is_plain() && is_of_few_cells(&quad, size) => {
                let ends = [quad.arg1, quad.result];
                misfits.extend(ends.into_iter().filter(|&end| !self.fits(end, 0, size, |cell| cell.size().into())));
            }
            _ => self.function.for_each_input(&quad, |input| misfits.push(input)),
        }
        for value in misfits {
            if let Some(pointer) = self.pointer(value, 0) {
                self.cell_types[pointer.slot] = None;
            }
        }
    }

    /// Whether an access lies among a slot's whole cells, and starts and ends at multiples of `unit`.
    fn fits(&self, address: Operand, offset: i64, size: i64, unit: impl Fn(Type) -> i64) -> bool {
        let Some(Pointer { slot, offset }) = self.pointer(address, offset) else { return false };
        let Some(cell) = self.cell_types[slot] else { return false };
        let end = i64::from(self.function.slots[slot].size / cell.size() * cell.size());
        offset >= 0 && offset + size <= end && offset % unit(cell) == 0 && size % unit(cell) == 0
    }

    /// Tells whether any slot is to be split.
    fn make_cells(&mut self) -> bool {
        for (slot, &ty) in self.cell_types.iter_enumerated() {
            let (Some(ty), whole) = (ty, self.function.slots[slot]) else { continue };
            let cell = |number| Slot { size: ty.size(), align: 16, offset: whole.offset + number * ty.size(), ..whole };
            self.cells[slot] =
                (0..whole.size / ty.size()).map(|number| self.function.slots.push(cell(number))).collect();
        }
        self.cells.iter().any(|cells| !cells.is_empty())
    }

    /// The cell that holds a byte, its type, and the byte's place in it.
    fn cell_at(&self, address: Operand, offset: i64) -> Option<(Operand, Type, u32)> {
        let Pointer { slot, offset } = self.pointer(address, offset)?;
        let ty = (*self.cell_types.get(slot)?)?;
        Some((self.cells[slot][offset as usize / ty.size() as usize].into(), ty, offset as u32 % ty.size()))
    }

    fn cell_type(&self, address: Operand) -> Option<Type> {
        *self.cell_types.get(self.pointer(address, 0)?.slot)?
    }

    fn rewrite(&mut self, index: usize) {
        let quad = self.function.quads[index];
        let target = if quad.op.defines() { None } else { self.cell_type(quad.result) };
        let Some(cell) = target.or(self.cell_type(quad.arg1)) else { return };
        let number = i64::from(quad.arg2.as_small().expect("any other quad has ruled the slot out"));
        self.index = index;
        self.function.quads[index] = Quad::NOP;
        match quad.op {
            Op::Add => {}
            Op::Load => {
                let value = self.load(quad.arg1, number, quad.ty);
                self.function.quads[index] = Quad::new(Op::Copy, quad.ty, value, Operand::NONE, quad.result);
            }
            Op::Store => self.store(quad.result, number, quad.ty, quad.arg1),
            _ => {
                let ty = self.cell_type(quad.arg1).filter(|source| source.size() < cell.size()).unwrap_or(cell);
                for offset in (0..number).step_by(ty.size() as usize) {
                    let value = match quad.arg1.as_small() {
                        Some(byte) if quad.op == Op::FillBytes => self.function.repeated_byte(ty, byte as u8),
                        _ => self.load(quad.arg1, offset, ty),
                    };
                    self.store(quad.result, offset, ty, value);
                }
            }
        }
    }

    fn load(&mut self, address: Operand, offset: i64, ty: Type) -> Operand {
        let Some((cell, cell_type, start)) = self.cell_at(address, offset) else {
            let offset = self.function.int(Type::I32, offset);
            return self.define(Quad::new(Op::Load, ty, address, offset, Operand::NONE), ty);
        };
        let (whole, wide) = self.load_cell(cell, cell_type, ty.lane());
        let first = start / ty.lane().size();
        let quad = match ty.size() {
            _ if ty == wide => return whole,
            16 => self.function.shuffle(wide, [whole; 2], Lanes::new(first..first + ty.lanes())),
            _ => Quad::new(Op::Extract, wide, whole, self.function.int(Type::I32, first.into()), Operand::NONE),
        };
        self.define(quad, ty)
    }

    fn store(&mut self, address: Operand, offset: i64, ty: Type, value: Operand) {
        let quad = match self.cell_at(address, offset) {
            None => Quad::new(Op::Store, ty, value, self.function.int(Type::I32, offset), address),
            Some((cell, cell_type, start)) => {
                let (new, wide) = if ty.size() == cell_type.size() {
                    (value, ty)
                } else {
                    let (old, wide) = self.load_cell(cell, cell_type, ty.lane());
                    (self.merge(wide, old, start / ty.lane().size(), ty, value), wide)
                };
                Quad::new(Op::Store, cell_type, self.bitcast(wide, new, cell_type), Operand::ZERO, cell)
            }
        };
        self.insertions.before(self.index, quad, self.function.positions[self.index]);
    }

    /// `old`, with a scalar or a half in the place of its lanes from `first` on.
    fn merge(&mut self, wide: Type, old: Operand, first: u32, ty: Type, value: Operand) -> Operand {
        let quad = if ty.is_vector() {
            let twice = self.function.shuffle(ty, [value; 2], Lanes::new(0..wide.lanes()));
            let twice = self.define(twice, wide);
            let source = |lane: u32| {
                if lane / ty.lanes() == first / ty.lanes() { wide.lanes() + lane % ty.lanes() } else { lane }
            };
            self.function.shuffle(wide, [old, twice], Lanes::new((0..wide.lanes()).map(source)))
        } else {
            self.function.insert(wide, old, first, value)
        };
        self.define(quad, wide)
    }

    /// A cell's value as a vector with this lane, and that vector's type.
    fn load_cell(&mut self, cell: Operand, ty: Type, lane: Type) -> (Operand, Type) {
        let wide = lane.vector(ty.size()).expect("every scalar but `f80` has vectors");
        let value = self.define(Quad::new(Op::Load, ty, cell, Operand::ZERO, Operand::NONE), ty);
        (self.bitcast(ty, value, wide), wide)
    }

    fn bitcast(&mut self, from: Type, value: Operand, to: Type) -> Operand {
        if from == to {
            value
        } else {
            self.define(Quad::new(Op::Bitcast, from, value, Operand::NONE, Operand::NONE), to)
        }
    }

    fn define(&mut self, quad: Quad, ty: Type) -> Operand {
        self.insertions.define(self.function, self.index, quad, ty)
    }
}

/// Whether a copy, or a fill with a known byte, is short enough to be done a vector at a time.
fn is_of_few_cells(quad: &Quad, size: i64) -> bool {
    (quad.op == Op::CopyBytes || quad.arg1.as_small().is_some()) && (1..=32 * MAX_COPIED_FIELDS as i64).contains(&size)
}
