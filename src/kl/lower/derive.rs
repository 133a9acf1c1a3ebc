//! Comparing, hashing and printing any value. Numbers are done on the spot, and lists and maps by the library. For a
//! tuple, an array, a struct or an enum the compiler derives one function, which does the same for each part.

use super::arithmetic::{comparison, scalar_type};
use super::*;
use crate::intern::Name;
use crate::kl::program::{Ability, Tag};
use crate::kl::syntax::ast::BinaryOp;

/// The second parameter and the result of the function for `ability`. The first parameter is the value.
fn signature(ability: Ability, ty: Ty) -> (Ty, Ty) {
    match ability {
        Ability::Equality | Ability::Order => (ty, Ty::BOOL),
        Ability::Hashing => (Ty::U64, Ty::U64),
        Ability::Printing => (Ty::U64, Ty::UNIT),
    }
}

impl Lowerer<'_, '_, '_> {
    /// Calls the library's method for `ability`, or else the derived function.
    pub(super) fn delegate(&mut self, ability: Ability, ty: Ty, value: Value, other: Value) -> Operand {
        if let Some(method) = self.method(ty, ability.method()) {
            return self.call_instance(method, &[value, other], None).first();
        }
        let (callee, (other_type, result)) =
            (self.emitter.symbol(self.program, Work::Derived(ability, ty)), signature(ability, ty));
        let pass = |lowerer: &mut Self, arguments: &mut _| {
            lowerer.pass(arguments, value, ty);
            lowerer.pass(arguments, other, other_type);
        };
        self.invoke(callee.into(), result, None, pass).first()
    }

    /// The type of the one scalar that tells all about a value, if there is one.
    fn whole_scalar(&mut self, ty: Ty) -> Option<Type> {
        if ty.scalar().is_some() || matches!(self.shape(ty), Shape::Reference | Shape::Pointer) {
            return Some(scalar_type(ty));
        }
        let layout = self.layout(ty);
        match (layout.tag, layout.pieces.as_deref()?) {
            (Tag::Number(tag), [_]) if self.program.is_plain_enum(ty) => Some(tag),
            (Tag::Niche { full, .. }, [_]) => {
                matches!(layout.variants[full as usize][..], [only] if self.shape(only.ty) == Shape::Reference)
                    .then_some(Type::POINTER)
            }
            _ => None,
        }
    }

    pub(super) fn compare(&mut self, op: BinaryOp, a: Value, b: Value, ty: Ty) -> Operand {
        let (a, b) = (self.load(a, ty), self.load(b, ty));
        if let Some(scalar) = self.whole_scalar(ty) {
            return self.builder.compare(comparison(op, ty), scalar, a.first(), b.first());
        }
        if ty.is_wide() {
            return self.wide_compare(op, a, b, ty);
        }
        let words = || [a.scalars()[0], a.scalars()[1], b.scalars()[0], b.scalars()[1]];
        match op {
            BinaryOp::NotEqual => {
                let is_equal = self.compare(BinaryOp::Equal, a, b, ty);
                self.not(is_equal)
            }
            BinaryOp::Equal if ty == Ty::STR => self.runtime("__klc_str_equal", &words(), Type::BOOL),
            _ if ty == Ty::STR => {
                let order = self.runtime("__klc_str_compare", &words(), Type::I64);
                self.builder.compare(comparison(op, Ty::I64), Type::I64, order, Operand::ZERO)
            }
            BinaryOp::Equal => self.delegate(Ability::Equality, ty, a, b),
            BinaryOp::Less => self.delegate(Ability::Order, ty, a, b),
            BinaryOp::Greater => self.delegate(Ability::Order, ty, b, a),
            // Not the opposite of `>`, since a part may be NaN.
            _ => self.truth_of(|lowerer, if_true, if_false| {
                let strict = if op == BinaryOp::LessEqual { BinaryOp::Less } else { BinaryOp::Greater };
                let (is_strict, next) = (lowerer.compare(strict, a, b, ty), lowerer.builder.new_block());
                lowerer.builder.branch(Type::BOOL, is_strict, if_true, next);
                lowerer.builder.start_block(next);
                let is_equal = lowerer.compare(BinaryOp::Equal, a, b, ty);
                lowerer.builder.branch(Type::BOOL, is_equal, if_true, if_false);
            }),
        }
    }

    /// The state of a hash after `value` is mixed in.
    pub(super) fn hash(&mut self, state: Operand, value: Value, ty: Ty) -> Operand {
        let value = self.load(value, ty);
        match self.whole_scalar(ty) {
            Some(scalar) if scalar.is_float() => {
                let float = if scalar == Type::F32 {
                    self.builder.convert(Op::FloatToFloat, scalar, value.first(), Type::F64)
                } else {
                    value.first()
                };
                self.builder.arg(Type::I64, state);
                self.builder.arg(Type::F64, float);
                self.call_runtime("__klc_hash_float", Type::I64)
            }
            Some(scalar) => self.hash_word(state, scalar, value.first()),
            None if ty.is_wide() => {
                let state = self.hash_word(state, Type::I64, value.first());
                self.hash_word(state, Type::I64, value.scalars()[1])
            }
            None if ty == Ty::STR => {
                self.runtime("__klc_hash_str", &[state, value.scalars()[0], value.scalars()[1]], Type::I64)
            }
            None => self.delegate(Ability::Hashing, ty, value, Value::one(state)),
        }
    }

    fn hash_word(&mut self, state: Operand, ty: Type, integer: Operand) -> Operand {
        let word = self.builder.resize(ty, integer, Type::I64, false);
        self.runtime("__klc_hash_word", &[state, word], Type::I64)
    }

    /// The body of the function for `ability`.
    pub(super) fn derived(mut self, ability: Ability, ty: Ty) {
        let (value, other) = (self.receive_value(ty), self.receive_value(signature(ability, ty).0));
        match ability {
            _ if self.program.error_count > 0 => {}
            Ability::Equality | Ability::Order => self.derive_comparison(ability == Ability::Order, value, other, ty),
            Ability::Hashing => self.derive_hash(other.first(), value, ty),
            Ability::Printing => self.derive_show(other.first(), value, ty),
        }
        self.finish();
    }

    /// Emits what `visit` does for each variant, on the path where `value` is that variant.
    fn for_each_variant(&mut self, value: Value, ty: Ty, mut visit: impl FnMut(&mut Self, u32)) {
        if !self.program.is_enum(ty) {
            return visit(self, 0);
        }
        let ((scalar, tag), end, impossible) =
            (self.tag(value, ty), self.builder.new_block(), self.builder.new_block());
        let blocks: Vec<_> =
            (0..self.program.variant_count(ty)).map(|variant| (i64::from(variant), self.builder.new_block())).collect();
        self.switch(scalar, tag, blocks.clone(), impossible);
        self.builder.start_block(impossible);
        self.unreachable();
        for (variant, block) in blocks {
            self.builder.start_block(block);
            visit(self, variant as u32);
            self.builder.jump(end);
        }
        self.builder.start_block(end);
    }

    /// Emits what `visit` does for each element or field of `values`, which are all of one variant. It is also given
    /// the part's number.
    fn for_each_part<const N: usize>(
        &mut self,
        values: [Value; N],
        ty: Ty,
        variant: u32,
        mut visit: impl FnMut(&mut Self, [Value; N], Ty, Operand),
    ) {
        if let Shape::Array(length) = self.shape(ty) {
            let (element, length) = (self.element_of(ty), self.word(length));
            return self.repeat(length, |lowerer, index| {
                let arrays = values.map(|value| lowerer.in_memory(value, ty));
                let elements = arrays.map(|array| Value::Memory(lowerer.element(array, index, element)));
                visit(lowerer, elements, element, index);
            });
        }
        for (number, field) in (0..).zip(self.program.field_types(ty, variant)) {
            let (fields, number) =
                (values.map(|value| self.field(value, ty, variant, number)), self.word(number.into()));
            visit(self, fields, field, number);
        }
    }

    /// The first parts that differ decide.
    fn derive_comparison(&mut self, is_order: bool, a: Value, b: Value, ty: Ty) {
        let return_unless = |lowerer: &mut Self, is_equal: Operand, answer: &mut dyn FnMut(&mut Self) -> Operand| {
            let (differs, rest) = (lowerer.builder.new_block(), lowerer.builder.new_block());
            lowerer.builder.branch(Type::BOOL, is_equal, rest, differs);
            lowerer.builder.start_block(differs);
            let answer = answer(lowerer);
            lowerer.builder.ret(&[(Type::BOOL, answer)]);
            lowerer.builder.start_block(rest);
        };
        if self.program.is_enum(ty) {
            let ((scalar, first), (_, second)) = (self.tag(a, ty), self.tag(b, ty));
            let is_same_variant = self.builder.compare(Op::Eq, scalar, first, second);
            return_unless(self, is_same_variant, &mut |lowerer| {
                if is_order { lowerer.builder.compare(Op::LtUnsigned, scalar, first, second) } else { Operand::ZERO }
            });
        }
        self.for_each_variant(a, ty, |lowerer, variant| {
            lowerer.for_each_part([a, b], ty, variant, |lowerer, parts, ty, _| {
                let [a, b] = parts.map(|part| lowerer.load(part, ty));
                let is_equal = lowerer.compare(BinaryOp::Equal, a, b, ty);
                return_unless(lowerer, is_equal, &mut |lowerer| {
                    if is_order { lowerer.compare(BinaryOp::Less, a, b, ty) } else { Operand::ZERO }
                });
            });
        });
        self.builder.ret(&[(Type::BOOL, if is_order { Operand::ZERO } else { Operand::ONE })]);
    }

    fn derive_hash(&mut self, mut first_state: Operand, value: Value, ty: Ty) {
        if self.program.is_enum(ty) {
            let (scalar, tag) = self.tag(value, ty);
            first_state = self.hash_word(first_state, scalar, tag);
        }
        let state = self.copied(Value::one(first_state), Ty::U64);
        self.for_each_variant(value, ty, |lowerer, variant| {
            lowerer.for_each_part([value], ty, variant, |lowerer, [part], ty, _| {
                let before = lowerer.load(Value::Memory(state), Ty::U64).first();
                let after = lowerer.hash(before, part, ty);
                lowerer.store(Value::one(after), Ty::U64, state);
            });
        });
        let last_state = self.load(Value::Memory(state), Ty::U64);
        self.return_value(last_state, Ty::U64);
    }

    fn derive_show(&mut self, out: Operand, value: Value, ty: Ty) {
        self.for_each_variant(value, ty, |lowerer, variant| {
            let (mut pending, closing) = lowerer.brackets(ty, variant);
            let names = lowerer.program.field_names(ty, variant);
            if let Shape::Array(_) = lowerer.shape(ty) {
                lowerer.write_words(out, &std::mem::take(&mut pending));
            }
            lowerer.for_each_part([value], ty, variant, |lowerer, [part], part_type, number| {
                lowerer.write_separator(out, names.as_deref(), number, std::mem::take(&mut pending));
                lowerer.write(out, part, part_type, true);
            });
            lowerer.write_words(out, &(pending + closing));
        });
        self.builder.ret(&[]);
    }

    /// What goes before and after the parts of a value.
    fn brackets(&mut self, ty: Ty, variant: u32) -> (String, &'static str) {
        let Some(definition) = self.program.types.definition(ty) else {
            return match (self.shape(ty), self.program.types.arguments(ty).len()) {
                (Shape::Tuple, count) => ("(".to_owned(), if count == 1 { ",)" } else { ")" }),
                _ => ("[".to_owned(), "]"),
            };
        };
        let (members, names) = (self.program.members(definition), &self.program.names);
        if self.program.is_enum(ty) {
            let member = members[variant as usize];
            let name = names.text(member.ident.name);
            return match (member.types.len(), member.field_names.len()) {
                (0, _) => (name.to_owned(), ""),
                (_, 0) => (format!("{name}("), ")"),
                _ => (format!("{name} {{ "), " }"),
            };
        }
        let name = names.text(self.program.definitions[definition].item.ident.name);
        if members.is_empty() { (format!("{name} {{"), "}") } else { (format!("{name} {{ "), " }") }
    }

    /// Writes `text` and then what goes before part `number` of a value, whose fields may have `names`.
    fn write_separator(&mut self, out: Operand, names: Option<&[Name]>, number: Operand, mut text: String) {
        let Some(number) = self.builder.function.as_int(number) else {
            let (is_later, rest) =
                (self.builder.compare(Op::Ne, Type::I64, number, Operand::ZERO), self.builder.new_block());
            self.continue_if(is_later, rest);
            self.write_words(out, ", ");
            return self.builder.start_block(rest);
        };
        text += if number > 0 { ", " } else { "" };
        if let Some(names) = names {
            text += self.program.names.text(names[number as usize]);
            text += ": ";
        }
        self.write_words(out, &text);
    }

    pub(super) fn write_words(&mut self, out: Operand, text: &str) {
        let text = self.program.names.intern(text.as_bytes());
        self.write_text(out, text);
    }
}
