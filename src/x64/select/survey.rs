//! One forward pass that learns where each temporary is defined and how it is used.

use super::*;

#[derive(Clone, Copy)]
pub struct TempInfo {
    /// The quad that defines it, and the number of its block.
    pub quad: u32,
    pub block: BlockNumber,
    /// The number of changes to memory before that quad.
    pub epoch: u32,
    pub uses: u32,
    /// How many of the uses are as the address of a load or store.
    pub address_uses: u32,
    /// An argument of a phi that is this plus a constant.
    pub stepped: Operand,
    /// The value that stands for it, once an instruction has asked.
    pub value: Value,
    /// How many of its low bits are read.
    pub demanded: u8,
    /// Its own quad must put it in a register.
    pub is_wanted: bool,
    /// No other tree may take in its quad.
    pub is_opaque: bool,
}

pub const UNDEFINED: u32 = u32::MAX;

/// Whether a load cannot be moved from before this quad to after it.
#[inline]
pub fn changes_memory(quad: &Quad) -> bool {
    quad.op.writes_memory() | quad.flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
}

/// Whether `quad` is the arithmetic that `check` guards.
#[inline]
pub fn guards(check: &Quad, quad: &Quad) -> bool {
    let is_same = (check.arg1, check.arg2) == (quad.arg1, quad.arg2)
        || quad.op.commutes() && (check.arg2, check.arg1) == (quad.arg1, quad.arg2);
    is_same && check.ty == quad.ty && check.op.guarded().is_some_and(|(op, _)| op == quad.op)
}

impl<'a> Selector<'a> {
    pub fn survey(&mut self) {
        let (function, temps) = (self.function, &mut self.tables.temps);
        let unseen = TempInfo {
            quad: UNDEFINED,
            block: 0,
            epoch: 0,
            uses: 0,
            address_uses: 0,
            stepped: Operand::NONE,
            value: Value::NONE,
            demanded: 64,
            is_wanted: false,
            is_opaque: false,
        };
        temps.clear();
        temps.resize(function.temps.len() + 1, unseen);
        let mut epoch = 0;
        for (block, &id) in (0..).zip(&function.order) {
            let mut previous = &Quad::NOP;
            for (index, quad) in (function.blocks[id].start..).zip(function.block_quads(id)) {
                if quad.op == Op::Nop {
                    continue;
                }
                // A check and its arithmetic become one instruction, which uses their arguments once.
                let is_guarded = previous.op.is_check() && guards(previous, quad);
                if !is_guarded {
                    count_uses(function, quad, temps);
                }
                let info = &mut temps[quad.defined().unwrap_or(TempId::new(function.temps.len()))];
                (info.quad, info.block, info.epoch) = (index, block, epoch);
                info.is_opaque |= is_guarded;
                info.is_wanted = info.is_opaque;
                epoch += u32::from(changes_memory(quad));
                previous = quad;
            }
        }
        self.epoch = epoch;
    }

    /// The quad that defines an operand, if the current tree may take it in, and what is known of the operand.
    #[inline]
    pub fn definition(&self, operand: Operand) -> Option<(&'a Quad, &TempInfo)> {
        let info = &self.tables.temps[operand.as_temp()?];
        if info.is_opaque { None } else { Some((&self.function.quads[info.quad as usize], info)) }
    }

    /// The quad that defines an operand, if it is in this block and nothing else uses its result.
    #[inline]
    pub fn sole_definition(&self, operand: Operand) -> Option<&'a Quad> {
        let (quad, info) = self.definition(operand)?;
        if info.uses == 1 && info.block == self.block { Some(quad) } else { None }
    }

    /// The load that defines an operand, if the current instruction can do it instead.
    #[inline]
    pub fn foldable_load(&self, operand: Operand) -> Option<&'a Quad> {
        let (quad, info) = self.definition(operand)?;
        let is_movable = info.uses == 1 && info.block == self.block && info.epoch == self.epoch;
        if quad.op == Op::Load && is_movable && !quad.has_effect() { Some(quad) } else { None }
    }
}

#[inline(always)]
fn count_uses(function: &Function, quad: &Quad, temps: &mut IndexVec<TempId, TempInfo>) {
    // Operands that are no temporaries are counted in a spare last entry, which is faster than a branch.
    let spare = temps.last_idx();
    let mut count = |input: Operand| {
        let info = &mut temps[input.as_temp().unwrap_or(spare)];
        info.uses += 1;
        // Selection will have passed a definition that comes later in the code, so it must not be skipped.
        // The arguments of phis are asked for before selection starts.
        info.is_opaque |= (info.quad == UNDEFINED) & (quad.op != Op::Phi);
    };
    if quad.op == Op::Phi || quad.arg2.as_list().is_some() {
        return function.for_each_input(quad, count);
    }
    let [first, second, third] = quad.inputs();
    count(first);
    count(second);
    count(third);
    if let Some(address) = quad.address() {
        temps[address.as_temp().unwrap_or(spare)].address_uses += 1;
    }
}
