//! Portable C reads and writes a word one byte at a time. These passes make that one access again.
//!
//! ```text
//! p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]       ->      swap-bytes (load i32 p)
//! p[0] = x;  p[1] = x >> 8                         ->      store i16 x, p
//! ```
//!
//! Both work by asking where each byte of a value comes from, which `origins.rs` answers.

mod origins;
pub mod stores;
pub mod words;

use crate::ir::*;
use crate::opt::edit::Insertions;

/// Makes quads in front of the one at `index`.
struct Writer<'a> {
    function: &'a mut Function,
    insertions: &'a mut Insertions,
    index: usize,
}

impl Writer<'_> {
    fn unary(&mut self, op: Op, ty: Type, value: Operand, to: Type) -> Operand {
        let quad = Quad::new(op, ty, value, Operand::NONE, Operand::NONE);
        self.insertions.define(self.function, self.index, quad, to)
    }

    /// The bytes of a temporary from number `first` on, as many as fit in `ty`.
    fn bytes_of(&mut self, temp: TempId, first: i32, ty: Type) -> Operand {
        let (mut value, from) = (temp.into(), self.function.temps[temp].ty);
        if first > 0 {
            let count = self.function.int(from, i64::from(8 * first));
            value = self.insertions.binary(self.function, self.index, Op::ShiftRightUnsigned, from, [value, count]);
        }
        if from == ty { value } else { self.unary(Op::Truncate, from, value, ty) }
    }

    fn swapped(&mut self, value: Operand, ty: Type) -> Operand {
        if ty == Type::I16 {
            let count = self.function.int(ty, 8);
            return self.insertions.binary(self.function, self.index, Op::RotateLeft, ty, [value, count]);
        }
        self.unary(Op::SwapBytes, ty, value, ty)
    }
}

/// The class of one access that stands for accesses of these two classes.
fn common_class(a: AliasClass, b: AliasClass) -> AliasClass {
    if a == b { a } else { AliasClass::ANY }
}
