//! The types of the library that have operators: `a + b` on a `big.Int` is `a.add(b)`.

use super::Program;
use crate::intern::Name;
use crate::kl::names;
use crate::kl::syntax::ast::BinaryOp;
use crate::kl::types::Ty;

impl Program<'_> {
    pub fn is_big_integer(&self, ty: Ty) -> bool {
        self.is_library_type(ty, names::INT)
    }

    /// The method that stands for `op` on two values of type `ty`.
    pub fn operator_method(&self, op: BinaryOp, ty: Ty) -> Option<Name> {
        match op {
            _ if !self.is_big_integer(ty) => None,
            BinaryOp::Add => Some(names::ADD),
            BinaryOp::Subtract => Some(names::SUB),
            BinaryOp::Multiply => Some(names::MUL),
            BinaryOp::Divide => Some(names::DIV),
            BinaryOp::Remainder => Some(names::REM),
            _ => None,
        }
    }
}
