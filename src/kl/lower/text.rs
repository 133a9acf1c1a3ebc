//! Printing and format strings.
//!
//! All the holes are evaluated first. The writers are shared, so none of the program's code may run once one is begun:
//! the checker has made a string, with a writer of its own, of any value that prints through a `to_str`.

use super::*;
use crate::intern::Name;
use crate::kl::names;
use crate::kl::pool::Run;
use crate::kl::program::{Ability, Contents};
use crate::kl::syntax::ast::Spec;

/// The bytes of a `visits.Visit`.
const VISIT_SIZE: u64 = 24;

impl Lowerer<'_, '_, '_> {
    pub(super) fn format(&mut self, sink: Sink, pieces: Run<Piece>, node: &Node) -> Value {
        let pieces = &self.tree[pieces];
        match (sink, pieces) {
            (Sink::Text, []) => return Value::Scalars(self.string(names::EMPTY)),
            (Sink::Text, &[Piece::Text(text)]) => return Value::Scalars(self.string(text)),
            _ => {}
        }
        let given = if let Sink::Writer(out) | Sink::QuotingWriter(out) = sink { Some(self.scalar(out)) } else { None };
        let holes = pieces
            .iter()
            .filter_map(|piece| if let Piece::Hole(value, spec) = *piece { Some((value, spec)) } else { None });
        let holes: SmallVec<[_; 4]> =
            holes.map(|(value, spec)| (self.lasting(value, node.writes), self.spec(spec))).collect();
        self.builder.pos = node.pos;
        let out = given.unwrap_or_else(|| {
            let begin = match sink {
                Sink::Print { is_for_errors: false, .. } => "__klc_begin_print",
                Sink::Print { .. } => "__klc_begin_eprint",
                Sink::Panic => "__klc_begin_panic",
                _ => "__klc_begin_text",
            };
            self.runtime(begin, &[], Type::POINTER)
        });
        let mut holes = holes.into_iter();
        for piece in pieces {
            match *piece {
                Piece::Text(text) => self.write_text(out, text),
                Piece::Hole(id, _) => match holes.next().expect("every hole has been evaluated") {
                    (value, spec) if spec.is_plain() => {
                        self.write(out, value, self.ty(id), matches!(sink, Sink::QuotingWriter(_)))
                    }
                    (value, spec) => self.write_with(out, value, self.ty(id), spec),
                },
            }
        }
        self.end_writing(sink, out)
    }

    fn end_writing(&mut self, sink: Sink, out: Operand) -> Value {
        match sink {
            Sink::Print { ends_line: true, .. } => _ = self.runtime("__klc_end_println", &[out], Type::Void),
            Sink::Print { .. } => _ = self.runtime("__klc_end_print", &[out], Type::Void),
            Sink::Panic => {
                let site = self.site();
                self.runtime("__klc_end_panic", &[site], Type::Void);
                self.unreachable();
            }
            Sink::Text => {
                return Value::two(
                    self.runtime("__klc_end_text", &[out], Type::POINTER),
                    self.builder.result(Type::I64),
                );
            }
            Sink::Writer(_) | Sink::QuotingWriter(_) => {}
        }
        Value::NOTHING
    }

    pub(super) fn panic_with(&mut self, message: &str) {
        let out = self.runtime("__klc_begin_panic", &[], Type::POINTER);
        self.write_words(out, message);
        self.end_writing(Sink::Panic, out);
    }

    fn spec(
        &mut self,
        Spec { alignment, has_sign, has_zeros, width, precision, style }: Spec<NodeId>,
    ) -> Spec<Operand> {
        let width = width.map(|width| self.scalar(width));
        let precision = precision.map(|precision| {
            let digits = self.scalar(precision);
            self.builder.pos = self.tree[precision].span.start;
            self.require(Op::Ge, Type::I64, digits, Operand::ZERO, "__klc_panic_precision");
            digits
        });
        Spec { alignment, has_sign, has_zeros, width, precision, style }
    }

    pub(super) fn write_text(&mut self, out: Operand, text: Name) {
        let [data, length, ..] = self.string(text);
        self.runtime("__klc_write_str", &[out, data, length], Type::Void);
    }

    /// Passes a writer and a string, a number or a `bool` to the call that follows. An integer is passed as a word.
    fn pass_primitive(&mut self, out: Operand, value: Value, ty: Ty) {
        let [first, length, ..] = value.scalars();
        let (scalar, first) = match ty.scalar() {
            Some(scalar) if !ty.is_integer() => (scalar, first),
            _ => (Type::I64, self.as_word(first, ty)),
        };
        self.builder.arg(Type::POINTER, out);
        self.builder.arg(scalar, first);
        if ty == Ty::STR {
            self.builder.arg(Type::I64, length);
        }
    }

    /// Writes a value as `print` does, or with its strings quoted as inside another value.
    pub(super) fn write(&mut self, out: Operand, value: Value, ty: Ty, quotes: bool) {
        let value = self.load(value, ty);
        let name = match ty {
            Ty::NEVER => return,
            Ty::STR if quotes => "__klc_write_quoted",
            Ty::STR => "__klc_write_str",
            Ty::BOOL => "__klc_write_bool",
            Ty::F32 => "__klc_write_f32",
            Ty::F64 => "__klc_write_f64",
            Ty::I128 | Ty::U128 => return self.write_with(out, value, ty, Spec::PLAIN),
            _ if ty.is_signed() => "__klc_write_int",
            _ if ty.is_integer() || self.shape(ty) == Shape::Pointer => "__klc_write_uint",
            _ if matches!(self.shape(ty), Shape::Interface(_)) => return self.write_interface(out, value, quotes),
            _ => return self.write_compound(out, value, ty, quotes),
        };
        self.pass_primitive(out, value, ty);
        self.call_runtime(name, Type::Void);
    }

    /// Writes a value that has parts, or `...` if it is shared and is being written already.
    fn write_compound(&mut self, out: Operand, value: Value, ty: Ty, quotes: bool) {
        // One of the library's containers is known by the pointer that it starts with.
        let is_shared = matches!(self.shape(ty), Shape::Reference | Shape::List)
            || matches!(value, Value::Scalars(_))
                && self.layout(ty).pointers & 1 != 0
                && self.program.has_library_method(ty, names::SHOW);
        if !is_shared || !self.program.contents(ty).intersects(Contents::MAY_RECUR) {
            return self.write_contents(out, value, ty, quotes);
        }
        let visit = Value::one(self.slot(VISIT_SIZE, 8).into());
        let arguments = [visit, Value::one(value.first()), Value::one(self.word(ty.raw().into())), Value::one(out)];
        let (is_new, end) =
            (self.call_library("runtime/visits", names::BEGIN, &[], &arguments), self.builder.new_block());
        self.continue_if(is_new.first(), end);
        self.write_contents(out, value, ty, quotes);
        self.call_library("runtime/visits", names::END, &[], &[visit]);
        self.builder.start_block(end);
    }

    fn write_contents(&mut self, out: Operand, value: Value, ty: Ty, quotes: bool) {
        if self.shape(ty) == Shape::Reference {
            // A `to_str` may change the value that it is a part of.
            let runs_code = self.program.contents(ty).intersects(Contents::PRINTS_THROUGH_CODE);
            let (target, ty) = (Value::Memory(self.target_of(value.first(), ty)), self.element_of(ty));
            let target = self.snapshot(target, ty, if runs_code { Writes::UNKNOWN } else { Writes::NOTHING });
            self.write(out, target, ty, quotes);
        } else if let Some(printer) = self.program.use_printer(ty) {
            let text = self.call_instance(printer, &[value], None);
            self.write(out, text, Ty::STR, false);
        } else {
            self.delegate(Ability::Printing, ty, value, Value::one(out));
        }
    }

    fn write_with(&mut self, out: Operand, value: Value, ty: Ty, spec: Spec<Operand>) {
        let (width, flags) = (spec.width.unwrap_or(Operand::ZERO), self.builder.int(Type::I64, spec.flags()));
        let name = match ty {
            Ty::STR => "__klc_format_str",
            Ty::F32 => "__klc_format_f32",
            Ty::F64 => "__klc_format_f64",
            Ty::I128 | Ty::U128 => {
                self.call_wide("format", &[Value::one(out), value, Value::one(width), Value::one(flags)], ty);
                return;
            }
            _ if ty.is_signed() => "__klc_format_int",
            _ if ty.is_integer() => "__klc_format_uint",
            _ => {
                let values = [Value::one(out), value, Value::one(width), Value::one(flags)];
                self.call_library("format", names::PADDED, &[ty], &values);
                return;
            }
        };
        let precision = ty.is_float().then(|| spec.precision.unwrap_or_else(|| self.builder.int(Type::I64, -1)));
        self.pass_primitive(out, value, ty);
        [width, flags].into_iter().chain(precision).for_each(|word| self.builder.arg(Type::I64, word));
        self.call_runtime(name, Type::Void);
    }
}
