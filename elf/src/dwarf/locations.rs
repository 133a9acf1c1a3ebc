//! Where a variable is, as DWARF expressions (DWARF 4, 2.5 and 2.6).

use std::ops::Range;

use gimli::constants::*;
use gimli::write::{self, AttributeValue, Expression, LocationList, Unit};

use super::Register;
use super::writer::{section_address, symbol_address};
use crate::{SectionId, SymbolId};

#[derive(Clone, Debug)]
pub enum Location {
    /// In the frame, for as long as it is in scope.
    Frame(FramePlace),
    /// In different places at different times, and nowhere at the times between.
    List(Vec<Located>),
}

/// The canonical frame address plus `offset`, rounded down to a multiple of `align`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FramePlace {
    pub offset: i32,
    pub align: u32,
}

/// Where a variable is while some code runs. The parts ascend, and what lies between them is optimised out.
#[derive(Clone, Debug)]
pub struct Located {
    pub code: Range<u32>,
    pub parts: Vec<Part>,
}

/// Says that `size` bytes of a variable, from `offset` on, are the low bytes of `base + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u32,
    pub size: u32,
    pub base: Base,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Zero,
    /// What a register holds, or a place in the frame.
    Register(Register),
    Frame(FramePlace),
    /// The address of a place in the frame, or of a symbol.
    FrameAddress(FramePlace),
    Symbol(SymbolId),
}

/// What a location tells of.
#[derive(Clone, Copy)]
pub enum Subject {
    /// A value of this size.
    Value(u32),
    /// The address of the value.
    Address,
}

impl Location {
    /// Whether the whole of a value of this size is in memory whenever it is anywhere.
    pub(super) fn is_in_memory(&self, size: u32) -> bool {
        let Location::List(places) = self else { return true };
        let is_whole = |part: &Part| matches!(part.base, Base::Frame(_)) && part.addend == 0 && part.size == size;
        places.iter().all(|place| place.parts.iter().all(is_whole))
    }

    /// The value of `DW_AT_location`. Only the places that are `usable` are listed.
    pub(super) fn attribute(
        &self,
        unit: &mut Unit,
        section: SectionId,
        subject: Subject,
        is_usable: impl Fn(&[Part]) -> bool,
    ) -> AttributeValue {
        match self {
            &Location::Frame(place) => {
                let size = if let Subject::Value(size) = subject { size } else { 8 };
                let whole = Part { offset: 0, size, base: Base::Frame(place), addend: 0 };
                AttributeValue::Exprloc(expression(&[whole], subject))
            }
            Location::List(places) => {
                let mut list = vec![write::Location::BaseAddress { address: section_address(section, 0) }];
                for Located { code, parts } in places.iter().filter(|place| is_usable(&place.parts)) {
                    let data = expression(parts, subject);
                    list.push(write::Location::OffsetPair { begin: code.start.into(), end: code.end.into(), data });
                }
                // Given no list at all, gdb would read the tag of an enum or the length of a KL list at address 0.
                if list.len() == 1 {
                    list.clear();
                }
                AttributeValue::LocationListRef(unit.locations.add(LocationList(list)))
            }
        }
    }
}

fn expression(parts: &[Part], subject: Subject) -> Expression {
    let mut expression = Expression::new();
    match (parts, subject) {
        ([whole], Subject::Address) => push_value(&mut expression, whole),
        ([whole], Subject::Value(size)) if whole.size == size => locate(&mut expression, whole),
        (_, Subject::Address) => {}
        (_, Subject::Value(size)) => {
            // A piece with no location is one that has been optimised out.
            let mut end = 0;
            for part in parts {
                if part.offset > end {
                    expression.op_piece((part.offset - end).into());
                }
                locate(&mut expression, part);
                expression.op_piece(part.size.into());
                end = part.offset + part.size;
            }
            if size > end {
                expression.op_piece((size - end).into());
            }
        }
    }
    expression
}

/// Says where a part is or, if it is nowhere as such, how to compute it.
fn locate(expression: &mut Expression, part: &Part) {
    match part.base {
        Base::Register(register) if part.addend == 0 => expression.op_reg(register),
        Base::Frame(place) if part.addend == 0 => push_address(expression, place),
        _ => {
            push_value(expression, part);
            expression.op(DW_OP_stack_value);
        }
    }
}

fn push_value(expression: &mut Expression, part: &Part) {
    match part.base {
        Base::Zero => return expression.op_consts(part.addend),
        Base::Register(register) => return expression.op_breg(register, part.addend),
        Base::Frame(place) => {
            push_address(expression, place);
            expression.op_deref();
        }
        Base::FrameAddress(place) => push_address(expression, place),
        Base::Symbol(symbol) => expression.op_addr(symbol_address(symbol)),
    }
    if part.addend != 0 {
        expression.op_consts(part.addend);
        expression.op(DW_OP_plus);
    }
}

fn push_address(expression: &mut Expression, FramePlace { offset, align }: FramePlace) {
    expression.op_fbreg(offset.into());
    if align > 1 {
        expression.op_consts(-i64::from(align));
        expression.op(DW_OP_and);
    }
}
