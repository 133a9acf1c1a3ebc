//! Uses of the processor's intrinsics, and questions about the processor.

use super::call::wrong_count;
use super::convert::Purpose;
use super::*;
use crate::c::globals::{Global, GlobalFlags};
use crate::c::scope::Meaning;
use crate::c::x86::{self, Parameter, Row, cpu};
use crate::ir::Type;

/// The typedef by which a header says that the intrinsics are declared.
const MARKER: &str = "__klc_intrinsics";

impl Checker<'_> {
    /// The intrinsic with this name, if a header has declared them.
    pub(super) fn declared_intrinsic(&mut self, name: &str) -> Option<Row> {
        if name.starts_with('_') && self.typedef_named(MARKER).is_some() { Row::named(name) } else { None }
    }

    fn typedef_named(&mut self, name: &str) -> Option<Ty> {
        let name = self.input.intern(name);
        if let Meaning::Typedef(id) = self.meaning(name) { Some(self.declared[id].ty) } else { None }
    }

    /// The error for an undeclared name that is an intrinsic's, or looks like one.
    pub(super) fn unknown_intrinsic(&self, name: &str, span: Span) -> Option<Diagnostic> {
        if name.starts_with('_') && Row::named(name).is_some() {
            let error = Diagnostic::error(span, format!("the function `{name}` has not been declared"));
            return Some(error.help("add `#include <immintrin.h>`"));
        }
        let reason = x86::refusal(name)?;
        Some(Diagnostic::error(span, format!("the intrinsic `{name}` is not supported")).note(reason))
    }

    pub(super) fn call_intrinsic(&mut self, row: Row, name: Name, arguments: &[ExprId], span: Span) -> ExprId {
        let (result, parameters) = row.signature();
        if arguments.len() != parameters.len() {
            let callee = format!("`{}`", self.text(name));
            return self.fail(wrong_count(&callee, parameters.len(), false, arguments.len(), span));
        }
        self.require_features(row, name, span);
        self.tree.uses_float_environment |= matches!(self.text(name), "_mm_setcsr" | "_mm_getcsr");
        let mut converted = Vec::new();
        for (index, (&argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
            let ty = self.type_of_parameter(parameter);
            let value = self.assigned(argument, ty, Purpose::IntrinsicArgument(index, name));
            let literal = if self.types.arithmetic(ty).is_some() { self.as_literal(value, true) } else { None };
            converted.push(match literal {
                Some(literal) if parameter.is_immediate() => self.immediate(literal, parameter),
                _ => literal.unwrap_or(value),
            });
        }
        let ty = self.type_of_parameter(result);
        self.intrinsic(Intrinsic::X86(row), &converted, ty, span)
    }

    fn require_features(&mut self, row: Row, name: Name, span: Span) {
        let Some(function) = self.function.global else { return };
        if self.globals[function].attributes.features_under(self.options).contains(row.features()) {
            return;
        }
        let feature = row.features().names().last().expect("a feature is missing");
        let error = Diagnostic::error(span, format!("`{}` needs a processor with `{feature}`", self.text(name)));
        self.refuse_if_needed(error.help(format!(
            "compile with `-m{feature}`, or put `__attribute__((target(\"{feature}\")))` before this function"
        )));
    }

    fn immediate(&mut self, literal: ExprId, parameter: Parameter) -> ExprId {
        let (value, span) = (self.tree.as_int(literal).unwrap_or(0), self.span(literal));
        match parameter {
            Parameter::Immediate(u8::MAX) if (-128..0).contains(&value) => self.int(value + 256, Ty::INT, span),
            Parameter::Immediate(greatest) if !(0..=greatest.into()).contains(&value) => {
                self.error(span, format!("this argument is {value}, but must be from 0 to {greatest}"))
            }
            Parameter::Scale if !matches!(value, 1 | 2 | 4 | 8) => self.error(span, "the scale is 1, 2, 4 or 8"),
            _ => literal,
        }
    }

    fn type_of_parameter(&mut self, parameter: Parameter) -> Ty {
        let number = |ty: Type| match ty {
            Type::I8 => Arithmetic::Char,
            Type::I16 => Arithmetic::Short,
            Type::I32 => Arithmetic::Int,
            Type::I64 => Arithmetic::LongLong,
            Type::F32 => Arithmetic::Float,
            _ => Arithmetic::Double,
        };
        match parameter {
            Parameter::Void => Ty::VOID,
            Parameter::In => self.types.pointer_to(Ty::VOID.with(Qualifiers::CONST)),
            Parameter::Out => Ty::VOID_POINTER,
            Parameter::Immediate(_) | Parameter::Scale => Ty::INT,
            Parameter::Unsigned(Type::I64) => Ty::of(Arithmetic::UnsignedLongLong),
            Parameter::Unsigned(ty) => Ty::of(Arithmetic::integer(ty.size().into(), false).expect("it is an integer")),
            Parameter::Value(ty) if ty.is_vector() => self.intrinsic_vector(ty, number(ty.lane())),
            Parameter::Value(ty) => Ty::of(number(ty)),
        }
    }

    /// A vector type, under the header's name for it if there is one.
    fn intrinsic_vector(&mut self, ty: Type, lane: Arithmetic) -> Ty {
        let name = match ty {
            Type::I64x2 => "__m128i",
            Type::F32x4 => "__m128",
            Type::F64x2 => "__m128d",
            Type::I64x4 => "__m256i",
            Type::F32x8 => "__m256",
            _ => "__m256d",
        };
        match self.typedef_named(name) {
            Some(named) if self.types.ir(named) == ty => named,
            _ => self.types.vector_of(lane, ty.size()).expect("the table's vectors exist"),
        }
    }

    /// `__builtin_cpu_supports("avx2")`
    pub(super) fn cpu_supports(&mut self, name: ExprId, span: Span) -> Option<ExprId> {
        let mut answer = self.int(1, Ty::INT, span);
        for (word, bit) in self.look_up(name, "a feature of the processor", cpu::feature_bits)? {
            let (word, mask) = (self.cpu_word(word, span), self.int(1 << bit, Ty::UNSIGNED, span));
            let is_set = self.binary(BinaryOp::And, span, word, mask);
            answer = self.logical(true, span, answer, is_set);
        }
        Some(answer)
    }

    /// `__builtin_cpu_is("amd")`
    pub(super) fn cpu_is(&mut self, name: ExprId, span: Span) -> Option<ExprId> {
        let mut answer = self.int(0, Ty::INT, span);
        for range in self.look_up(name, "a kind of processor", cpu::identities)? {
            let [first, others] =
                [*range.start(), range.end() - range.start()].map(|number| self.int(number.into(), Ty::UNSIGNED, span));
            let identity = self.cpu_word(cpu::IDENTITY, span);
            let place = self.binary(BinaryOp::Sub, span, identity, first);
            let is_within = self.binary(BinaryOp::Le, span, place, others);
            answer = self.logical(false, span, answer, is_within);
        }
        Some(answer)
    }

    /// What `find` says of the name in a string literal, which must be that of `what`.
    fn look_up<T>(&mut self, id: ExprId, what: &str, find: fn(&str) -> Option<T>) -> Option<T> {
        let ExprKind::String(bytes) = self.tree[self.tree.as_written(id)].kind else {
            self.error(self.span(id), format!("a string literal is needed here, which names {what}"));
            return None;
        };
        let name = String::from_utf8_lossy(bytes.of(&self.tree.bytes)).into_owned();
        let found = find(&name);
        if found.is_none() {
            self.error(self.span(id), format!("`{name}` is not {what} that klc knows"));
        }
        found
    }

    fn cpu_word(&mut self, number: u32, span: Span) -> ExprId {
        let (name, signature) = (self.input.intern("__klc_cpu_word"), self.types.new_signature([Ty::UNSIGNED]));
        let ty = self.types.function(Ty::UNSIGNED, signature);
        let function = self.globals.all.push(Global::new(Some(name), ty, Span::NONE, GlobalFlags::empty()));
        let (callee, number) = (self.global(function, span), self.int(number.into(), Ty::UNSIGNED, span));
        self.call(callee, &mut [number], span)
    }
}
