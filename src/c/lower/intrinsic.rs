//! The built-in functions that need quads of their own.

use smallvec::SmallVec;

use super::*;

impl Lowerer<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[ExprId], ty: Ty, pos: Pos) -> Scalar {
        match intrinsic {
            Intrinsic::Expect => self.scalar(arguments[0]),
            Intrinsic::Assembly => {
                self.assembly(arguments, pos);
                Scalar::NONE
            }
            Intrinsic::VaArg => {
                let place = self.next_variadic(arguments[0], ty);
                self.load(ty, place)
            }
            Intrinsic::Ordered(op, order) => self.ordered(op, order, arguments, ty),
            Intrinsic::Exchange | Intrinsic::CompareExchange => self.exchange_objects(intrinsic, arguments).into(),
            Intrinsic::ThreadPointer => self.builder.function.constant(crate::ir::Constant::ThreadPointer).into(),
            Intrinsic::ArgumentPack | Intrinsic::ArgumentCount => {
                self.builder.int(Type::I32, self.argument_pack.len() as i64).into()
            }
            Intrinsic::ArgumentExtent => self.argument_extent(arguments[0], arguments[1]).into(),
            Intrinsic::SignBit => self.sign_bit(arguments[0]).into(),
            Intrinsic::ShuffleByMask => self.shuffle_by_mask(arguments, ty, pos),
            Intrinsic::ShuffleByConstants => self.shuffle_by_constants(arguments, ty, pos),
            Intrinsic::ConvertLanes => self.convert_lanes(arguments[0], ty, pos),
            Intrinsic::X86(row) => self.x86_intrinsic(row, arguments, ty, pos),
            Intrinsic::Quad(Op::Splat) => {
                let scalar = self.operand(arguments[0]);
                self.at(pos);
                self.splat(ty, scalar)
            }
            Intrinsic::Quad(op) => {
                let values: SmallVec<[Operand; 4]> = arguments.iter().map(|&argument| self.operand(argument)).collect();
                let first_type = arguments.first().map_or(Type::Void, |&first| self.types.ir(self.tree[first].ty));
                self.at(pos);
                self.single_quad(op, &values, first_type, self.types.ir(ty)).into()
            }
        }
    }

    fn single_quad(&mut self, op: Op, values: &[Operand], first_type: Type, ty: Type) -> Operand {
        let first = values.first().copied().unwrap_or(Operand::NONE);
        match op {
            Op::Trap | Op::Unreachable => self.stop(op),
            Op::Fence | Op::LoadFence | Op::StoreFence | Op::Pause | Op::Prefetch | Op::VaStart => self.emit(op, first),
            Op::Sqrt if self.pins_floats => {
                let first = self.pinned(ty, first);
                let root = self.builder.unary(op, ty, first);
                return self.pinned(ty, root);
            }
            Op::Alloca => return self.alloca(first),
            Op::EntryStack => return self.address_from(op, first),
            Op::Bitcast | Op::ByteMask => return self.builder.convert(op, first_type, first, ty),
            Op::CopyBytes | Op::FillBytes => {
                self.move_bytes(op, first, values[1], values[2]);
                return values[2];
            }
            Op::Syscall => {
                values[1..].iter().for_each(|&value| self.builder.arg(Type::I64, value));
                return self.builder.unary(op, ty, first);
            }
            // GNU C leaves these undefined for 0, and the flag says so.
            Op::LeadingZeros | Op::TrailingZeros => {
                return self
                    .builder
                    .define(Quad { op, ty, arg1: first, flags: Flags::NO_UNSIGNED_WRAP, ..Quad::NOP }, ty);
            }
            _ => return self.builder.unary(op, ty, first),
        }
        Operand::NONE
    }

    /// `memcpy` or `memset`. A copy of one word is how C reads an object as another type, so it is a load and a store.
    fn move_bytes(&mut self, op: Op, source: Operand, size: Operand, target: Operand) {
        match size.as_small().and_then(|size| Type::integer(size as u32)) {
            Some(word) if op == Op::CopyBytes => {
                let value = self.builder.load(word, Place::at(source));
                self.builder.store(word, value, Place::at(target));
            }
            _ if size == Operand::ZERO => {}
            _ => self.builder.push(Quad::new(op, Type::Void, source, size, target)),
        }
    }

    fn sign_bit(&mut self, id: ExprId) -> Operand {
        let (ty, bits) = match self.types.ir(self.tree[id].ty) {
            Type::F80 => {
                let place = self.copy_of(id);
                (Type::I16, self.builder.load(Type::I16, place.plus(8)))
            }
            float => {
                let value = self.operand(id);
                (if float == Type::F32 { Type::I32 } else { Type::I64 }, self.as_integer(float, value))
            }
        };
        let is_set = self.builder.compare(Op::Lt, ty, bits, Operand::ZERO);
        self.builder.resize(Type::BOOL, is_set, Type::I32, false)
    }
}
