//! Where each temporary is defined, and how often it is used.

use index_vec::{IndexVec, index_vec};

use crate::ir::*;

/// A place in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Def {
    pub block: BlockId,
    index: u32,
}

impl Def {
    /// The place in [`Function::quads`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Valid until quads move. It knows nothing of temporaries made later.
#[derive(Clone, Debug)]
pub struct Defs(IndexVec<TempId, Def>);

const UNDEFINED: u32 = u32::MAX;

impl Defs {
    pub fn new(function: &Function) -> Defs {
        let mut defs = index_vec![Def { block: function.entry(), index: UNDEFINED }; function.temps.len()];
        for &block in &function.order {
            for (quad, index) in function.block_quads(block).iter().zip(function.blocks[block].start..) {
                if let Some(temp) = quad.defined() {
                    defs[temp] = Def { block, index };
                }
            }
        }
        Defs(defs)
    }

    /// Where `value` is defined, if it is a temporary.
    #[inline]
    pub fn get(&self, value: Operand) -> Option<Def> {
        self.0.get(value.as_temp()?).copied().filter(|def| def.index != UNDEFINED)
    }

    #[inline]
    pub fn block(&self, value: Operand) -> Option<BlockId> {
        self.get(value).map(|def| def.block)
    }

    #[inline]
    pub fn quad(&self, function: &Function, value: Operand) -> Option<Quad> {
        self.get(value).map(|def| function.quads[def.index()])
    }

    /// The quad that defines `value`, if it has this op.
    #[inline]
    pub fn made_by(&self, function: &Function, op: Op, value: Operand) -> Option<Quad> {
        self.quad(function, value).filter(|quad| quad.op == op)
    }

    /// The phi that defines `value`, if it is one of those of `block`.
    #[inline]
    pub fn phi_in(&self, function: &Function, block: BlockId, value: Operand) -> Option<Quad> {
        if self.block(value) == Some(block) { self.made_by(function, Op::Phi, value) } else { None }
    }

    /// Records that the definition of `temp` now counts as part of `block`, while its quad stays where it is.
    pub fn move_to(&mut self, temp: TempId, block: BlockId) {
        self.0[temp].block = block;
    }
}

/// How many operands read each temporary.
pub fn count_uses(function: &Function) -> IndexVec<TempId, u32> {
    // Operands of other kinds are counted in spare places at the end: several, so that no count waits for another.
    let spare = function.temps.len();
    let mut uses = vec![0; spare + 3];
    for &block in &function.order {
        for quad in function.block_quads(block) {
            for (field, input) in quad.inputs().into_iter().enumerate() {
                uses[input.temp_index_or(spare + field)] += 1;
            }
            for temp in function.list_of(quad).iter().filter_map(|item| item.as_temp()) {
                uses[temp.index()] += 1;
            }
        }
    }
    uses.truncate(spare);
    IndexVec::from_vec(uses)
}
