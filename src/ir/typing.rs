//! The types of a quad's fields.

use super::{Domain, Field, Op, Quad, Type};

impl Field {
    /// The type of the values in this field, in a quad of type `ty`.
    pub fn value_type(self, ty: Type) -> Type {
        match self {
            Field::Word | Field::Number => Type::I64,
            Field::Bool => Type::BOOL,
            Field::Lane => ty.lane(),
            _ => ty,
        }
    }
}

impl Quad {
    /// The type of the result, unless the op is a conversion and so has a choice.
    pub fn usual_result_type(&self) -> Option<Type> {
        let ty = self.ty;
        match self.op {
            op if op.info().fields[2] != Field::DefOther => Some(ty),
            op if op.is_comparison() && ty.is_vector() => Type::integer(ty.lane().size())?.vector(ty.size()),
            op if op.is_comparison() => Some(Type::BOOL),
            op if op.info().domain == Domain::Untyped => Some(Type::POINTER),
            Op::Extract => Some(ty.lane()),
            Op::ByteMask => Some(Type::I32),
            _ => None,
        }
    }

    /// Whether the op works on the quad's type.
    pub fn accepts_its_type(&self) -> bool {
        let (ty, lane) = (self.ty, self.ty.lane());
        match (self.op, self.op.info().domain) {
            (Op::MulHigh | Op::MulHighUnsigned | Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros, _)
            | (Op::IntToFloat, _) => matches!(lane, Type::I32 | Type::I64),
            (Op::Syscall | Op::IntToPointer, _) => ty == Type::I64,
            (Op::And | Op::Or | Op::Xor | Op::Not, _) => ty.is_integer() || ty.is_vector(),
            (op, Domain::Ints) if op.has_effect() => ty.is_integer(),
            (_, Domain::Ints) => lane.is_integer(),
            (_, Domain::Floats) => lane.is_float(),
            (_, Domain::Vectors) => ty.is_vector(),
            (_, Domain::Untyped) => ty == Type::Void,
            (_, Domain::Typed) => ty != Type::Void,
            (_, Domain::Any) => true,
        }
    }

    /// Whether the result may have the type `to`.
    pub fn can_give(&self, to: Type) -> bool {
        let (from, lane) = (self.ty.lane(), to.lane());
        match self.op {
            _ if self.usual_result_type().is_some() => self.usual_result_type() == Some(to),
            Op::Bitcast => to.size() == self.ty.size(),
            _ if to.is_vector() != self.ty.is_vector() => false,
            // Vector lanes double or halve in one step, or else keep their size and number.
            Op::SignExtend | Op::ZeroExtend if to.is_vector() => lane.is_integer() && lane.size() == 2 * from.size(),
            Op::Truncate if to.is_vector() => lane.is_integer() && 2 * lane.size() == from.size(),
            _ if to.is_vector() && (to.size(), lane.size()) != (self.ty.size(), from.size()) => false,
            Op::SignExtend | Op::ZeroExtend => lane.is_integer() && lane.size() > from.size(),
            Op::Truncate => lane.is_integer() && lane.size() < from.size(),
            Op::IntToFloat => lane.is_float(),
            Op::FloatToInt => matches!(lane, Type::I32 | Type::I64),
            _ => lane.is_float() && lane != from,
        }
    }
}
