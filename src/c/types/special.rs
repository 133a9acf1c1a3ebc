//! The numbers that no quad has a type for, each held as something that has one.
//!
//! - A complex number is a struct of two unnamed parts, which is also how the ABI lays it out and passes it.
//! - A `_Float128` is a struct of its two halves, but is passed in one vector register.
//! - A `_BitInt` is the narrowest standard integer that holds it, its *container*, with the spare bits always a copy of
//!   the sign or zero.

use super::*;
use crate::ir::abi::Aggregate;

/// `BITINT_MAXWIDTH`
pub const MAX_PRECISE_BITS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitPrecise {
    pub bits: u32,
    pub container: Arithmetic,
}

impl Types {
    pub fn complex_of(&mut self, part: Arithmetic) -> Ty {
        if self.complex_types[part as usize].is_error() {
            let ty = self.pair_of(Ty::of(part), None, 0);
            let id = self.records.last_idx();
            self.records[id].complex_part = Some(part);
            if part == Arithmetic::LongDouble {
                self.records[id].aggregate = Aggregate::COMPLEX_LONG_DOUBLE;
            }
            self.complex_types[part as usize] = ty;
        }
        self.complex_types[part as usize]
    }

    /// The type of the real and the imaginary part, if `ty` is complex.
    #[inline]
    pub fn complex_part(&self, ty: Ty) -> Option<Arithmetic> {
        self.records[self.record(ty)?].complex_part
    }

    pub fn define_float128(&mut self, name: Name) -> Ty {
        let ty = self.pair_of(Ty::SIZE, Some(name), 16);
        let id = self.records.last_idx();
        self.records[id].aggregate = Aggregate::new(16, 16);
        self.records[id].aggregate.add_field(0, Type::I64x2);
        self.float128 = self.named(ty, name);
        self.float128
    }

    #[inline]
    pub fn is_float128(&self, ty: Ty) -> bool {
        !self.float128.is_error() && self.kind(ty) == self.kind(self.float128)
    }

    /// `_Complex _Float128`, which can be stored and passed but has no operators.
    pub fn complex_float128(&mut self) -> Ty {
        if self.complex_float128.is_error() {
            self.complex_float128 = self.pair_of(self.float128, None, 0);
        }
        self.complex_float128
    }

    /// A struct of two unnamed members, the first of which is aligned to at least `align`.
    fn pair_of(&mut self, member: Ty, tag: Option<Name>, align: u32) -> Ty {
        let ty = self.new_record(tag, false, Span::NONE);
        let id = self.records.last_idx();
        let field = Field { name: None, ty: member, span: Span::NONE, width: None, align: 0, is_packed: false };
        self.define_record(id, &[Field { align, ..field }, field], Layout::default());
        self.records[id].is_defined = true;
        ty
    }

    /// `_BitInt(bits)`, for a width up to [`MAX_PRECISE_BITS`].
    pub fn bit_precise_of(&mut self, bits: u32, is_signed: bool) -> Ty {
        self.has_bit_precise = true;
        let size = u64::from(bits.div_ceil(8).next_power_of_two());
        let container = Entry::arithmetic(Arithmetic::integer(size, is_signed).expect("the width is limited"));
        self.add(Entry { precise_bits: bits as u8, align: container.align.min(8), ..container })
    }

    #[inline]
    pub fn bit_precise(&self, ty: Ty) -> Option<BitPrecise> {
        match self.entry(ty).precise_bits {
            0 => None,
            bits => Some(BitPrecise { bits: bits.into(), container: self.representation(ty) }),
        }
    }
}
