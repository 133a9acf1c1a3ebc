//! Addressing modes: fits a tree of additions and shifts into `[anchor + offset + base + index * scale]`.
//!
//! The tree is taken in from the top, right side first. Whatever does not fit as it is takes a register:
//!
//! ```text
//! t1 = add i, 1;  t2 = shl t1, 2;  t3 = add &array, t2;  load t3
//!
//! t3       an addition: take in both sides
//! t2       a shift by 2: scale 4
//! t1       plus a constant: offset 4, index i
//! &array   the anchor                                     =>  [array + 4 + i*4]
//! ```

use super::*;

/// An address that is being matched. Its registers are still operands, so giving up on it asks for nothing.
#[derive(Clone, Copy)]
pub struct Terms {
    anchor: Anchor,
    offset: i32,
    base: Operand,
    index: Operand,
    scale: u8,
    /// How many quads it has taken in.
    pub folded: u8,
}

/// What the sum is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Access,
    /// For a `lea` of this type.
    Arithmetic(Type),
}

/// Offsets stay this small, so that adding the anchor's address cannot overflow 32 bits.
const MAX_OFFSET: i64 = 1 << 28;

impl Terms {
    const NONE: Terms =
        Terms { anchor: Anchor::None, offset: 0, base: Operand::NONE, index: Operand::NONE, scale: 1, folded: 0 };

    pub fn has_anchor(&self) -> bool {
        self.anchor != Anchor::None
    }

    fn has_base(&self) -> bool {
        !self.base.is_none() || self.anchor.is_in_frame()
    }

    fn with_offset(self, offset: i64) -> Option<Terms> {
        let offset = offset.checked_add(self.offset.into())?;
        if (-MAX_OFFSET..=MAX_OFFSET).contains(&offset) { Some(Terms { offset: offset as i32, ..self }) } else { None }
    }

    fn with_register(self, operand: Operand) -> Option<Terms> {
        if self.has_base() { self.with_index(operand, 1) } else { Some(Terms { base: operand, ..self }) }
    }

    fn with_index(self, index: Operand, scale: u8) -> Option<Terms> {
        if self.index.is_none() { Some(Terms { index, scale, ..self }) } else { None }
    }

    fn with_anchor(self, anchor: Anchor) -> Option<Terms> {
        let anchored = Terms { anchor, ..self };
        match (self.anchor, anchor) {
            (Anchor::None, _) if !anchor.is_in_frame() || self.base.is_none() => Some(anchored),
            // The frame is reached through the base register, so what was there becomes the index.
            (Anchor::None, _) => Terms { base: Operand::NONE, ..anchored }.with_index(self.base, 1),
            (Anchor::Thread, Anchor::ThreadOffset(symbol)) | (Anchor::ThreadOffset(symbol), Anchor::Thread) => {
                Some(Terms { anchor: Anchor::ThreadLocal(symbol), ..self })
            }
            _ => None,
        }
    }

    fn counted(self) -> Terms {
        Terms { folded: self.folded + 1, ..self }
    }
}

impl Selector<'_> {
    /// The memory that a load or store touches.
    #[inline]
    pub fn address_of(&mut self, access: &Quad) -> Address {
        let pointer = if access.op == Op::Load { access.arg1 } else { access.result };
        self.address(pointer, access.arg2.as_small().expect("an access has an offset"))
    }

    #[inline]
    pub fn address(&mut self, pointer: Operand, offset: i32) -> Address {
        if pointer.as_slot().is_some()
            && let Some((anchor, _)) = self.anchor(pointer)
        {
            return Address::fixed(anchor, offset);
        }
        let start = Terms { offset, ..Terms::NONE };
        let terms = self.absorb(start, pointer, Purpose::Access, 0).unwrap_or(Terms { base: pointer, ..start });
        self.realise(self.after_steps(terms), Type::I64)
    }

    /// Notes a phi's argument if it is an earlier value plus a constant, as a loop's next pointer or index is.
    pub fn note_step(&mut self, argument: Operand) {
        if let Some((quad, _)) = self.definition(argument)
            && let (Op::Add, Some(old), Some(_)) = (quad.op, quad.arg1.as_temp(), quad.arg2.as_small())
        {
            self.tables.temps[old].stepped = argument;
        }
    }

    /// Once `q = p + 8` has been computed, `[p]` is better written `[q - 8]`, so that `q` can take `p`'s register.
    #[inline]
    fn after_steps(&self, mut terms: Terms) -> Terms {
        if self.machine.code.phis.is_empty() {
            return terms;
        }
        // A pointer that has been stepped may no longer keep its object alive.
        let may_step_pointers = !self.function.attributes.contains(Attributes::COLLECTED);
        if may_step_pointers && let Some((base, step)) = self.step_taken(terms.base) {
            terms = Terms { base, ..terms }.with_offset(-step).unwrap_or(terms);
        }
        if (may_step_pointers || terms.scale > 1)
            && let Some((index, step)) = self.step_taken(terms.index)
        {
            terms = Terms { index, ..terms }.with_offset(-step * i64::from(terms.scale)).unwrap_or(terms);
        }
        terms
    }

    /// The stepped form of an operand and the size of the step, if that is sure to have been computed by now.
    #[inline]
    pub fn step_taken(&self, operand: Operand) -> Option<(Operand, i64)> {
        let old = &self.tables.temps[operand.as_temp()?];
        let (quad, new) = self.definition(old.stepped)?;
        let is_done = if new.block == self.block { new.quad < self.quad } else { new.block == old.block };
        if is_done { Some((old.stepped, quad.arg2.as_small()?.into())) } else { None }
    }

    /// An integer `add` as the address of a `lea`.
    pub fn sum(&mut self, quad: &Quad) -> Option<Terms> {
        self.absorb_sum(Terms::NONE, quad, Purpose::Arithmetic(quad.ty), 0)
    }

    /// Asks for the registers of an address.
    pub fn realise(&mut self, terms: Terms, ty: Type) -> Address {
        let mut register = |operand: Operand| if operand.is_none() { Value::NONE } else { self.value(operand, ty) };
        let (base, index) = (register(terms.base), register(terms.index));
        let address = Address { anchor: terms.anchor, offset: terms.offset, base, index, scale: terms.scale };
        // An index without a base costs four bytes of offset.
        match terms.scale {
            1 if !terms.has_base() => Address { base: index, index: Value::NONE, ..address },
            2 if !terms.has_base() && !terms.has_anchor() => Address { base: index, scale: 1, ..address },
            _ => address,
        }
    }

    /// Adds `operand` to `terms`, with as much of its tree as fits.
    fn absorb(&mut self, terms: Terms, operand: Operand, purpose: Purpose, depth: u8) -> Option<Terms> {
        match self.absorb_tree(terms, operand, purpose, depth) {
            Some(terms) => Some(terms),
            None => terms.with_register(operand),
        }
    }

    /// Adds `operand` to `terms` without a register for it.
    #[inline(always)]
    fn absorb_tree(&mut self, terms: Terms, operand: Operand, purpose: Purpose, depth: u8) -> Option<Terms> {
        if let Some(value) = self.function.as_int(operand) {
            return terms.with_offset(value);
        }
        if let Some((anchor, offset)) = self.anchor(operand) {
            // Position-independent code reaches a symbol through `rip`, which goes with no other register, and must
            // load a thread's offsets from a table.
            let is_reachable = !self.options.position_independent
                || anchor.is_in_frame()
                || depth == 0 && !matches!(anchor, Anchor::ThreadOffset(_));
            return if is_reachable { terms.with_anchor(anchor)?.with_offset(offset.into()) } else { None };
        }
        // The parts of a variable in another module share one load of its address.
        if self.options.position_independent
            && let Some((symbol, offset)) = self.function.as_address(operand)
        {
            return terms.with_offset(offset.into())?.with_register(symbol.into());
        }
        // Only an access adds the base of a segment: `lea` leaves it out.
        if purpose == Purpose::Access && self.is_thread_pointer(operand) {
            return terms.with_anchor(Anchor::Thread);
        }
        if depth >= tuning::MAX_ADDRESS_DEPTH {
            return None;
        }
        let quad = self.term(operand, purpose)?;
        let terms = match quad.op {
            Op::Add | Op::Sub => self.absorb_sum(terms, quad, purpose, depth)?,
            _ => self.absorb_product(terms, quad, purpose)?,
        };
        Some(terms.counted())
    }

    fn absorb_sum(&mut self, terms: Terms, quad: &Quad, purpose: Purpose, depth: u8) -> Option<Terms> {
        let (left, right, depth) = (quad.arg1, quad.arg2, depth + 1);
        if quad.op == Op::Sub {
            let negated = self.function.as_int(right)?.checked_neg()?;
            return self.absorb(terms.with_offset(negated)?, left, purpose, depth);
        }
        if let Some(with_right) = self.absorb(terms, right, purpose, depth)
            && let Some(with_both) = self.absorb(with_right, left, purpose, depth)
        {
            return Some(with_both);
        }
        // The right tree may have taken both registers.
        self.absorb(terms.with_register(right)?, left, purpose, depth)
    }

    fn absorb_product(&mut self, terms: Terms, quad: &Quad, purpose: Purpose) -> Option<Terms> {
        let scale = match (quad.op, self.function.as_int(quad.arg2)?) {
            (Op::ShiftLeft, count @ 1..=3) => 1 << count,
            (Op::Mul, factor @ (2 | 4 | 8)) => factor,
            // x * 5 is x + x * 4.
            (Op::Mul, factor @ (3 | 5 | 9)) if !terms.has_base() => {
                return terms.with_register(quad.arg1)?.with_index(quad.arg1, factor as u8 - 1);
            }
            _ => return None,
        };
        // (x + 1) * 4 is x * 4 + 4.
        if let Some(sum) = self.term(quad.arg1, purpose)
            && sum.op == Op::Add
            && let Some(addend) = self.function.as_int(sum.arg2)
            && let Some(offset) = addend.checked_mul(scale)
            && let Some(terms) = terms.with_offset(offset)
        {
            return terms.with_index(sum.arg1, scale as u8);
        }
        terms.with_index(quad.arg1, scale as u8)
    }
}

impl<'a> Selector<'a> {
    /// The quad that defines `operand`, if taking it in is likely to leave it with nothing to do.
    #[inline]
    fn term(&self, operand: Operand, purpose: Purpose) -> Option<&'a Quad> {
        let (quad, info) = self.definition(operand)?;
        let is_near = info.block == self.block;
        let is_worth_it = match (quad.op, purpose) {
            (Op::Add | Op::Sub | Op::Mul | Op::ShiftLeft, Purpose::Arithmetic(_)) => info.uses == 1 && is_near,
            (Op::ShiftLeft | Op::Mul, Purpose::Access) => self.is_as_frequent(info.block),
            // From another block, two registers would have to stay live in place of one.
            (Op::Add | Op::Sub, Purpose::Access) => {
                let has_two_registers = quad.arg1.as_temp().is_some() && quad.arg2.as_temp().is_some();
                (info.uses == 1 || info.uses == info.address_uses) && (is_near && !info.is_wanted || !has_two_registers)
            }
            _ => false,
        };
        if is_worth_it { Some(quad) } else { None }
    }

    fn is_as_frequent(&self, block: BlockNumber) -> bool {
        let blocks = &self.machine.code.blocks;
        blocks[block as usize].frequency >= blocks[self.block as usize].frequency
    }
}
