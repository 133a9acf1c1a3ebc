//! Names, literals and the other primary expressions (C17 6.5.1).

use super::*;
use crate::c::check::Builtin;
use crate::c::preprocess::{Encoding, IntegerType, Number};
use crate::c::scope::Meaning;
use crate::c::types::Arithmetic;

impl Parser<'_> {
    #[inline]
    pub(super) fn identifier(&mut self) -> ExprId {
        let name = self.token.name;
        let meaning = self.check.resolve(name);
        let span = self.advance();
        self.check.value_named(meaning, span).unwrap_or_else(|| self.unusual_name(name, meaning, span))
    }

    #[inline(never)]
    fn unusual_name(&mut self, name: Name, meaning: Meaning, span: Span) -> ExprId {
        let is_called = self.at(TokenKind::LeftParen);
        match meaning {
            Meaning::Builtin(builtin) if is_called => self.builtin(builtin, name, span),
            Meaning::None if self.at(TokenKind::Identifier) && self.check.text(name) == "new" => {
                self.check.refuse_cpp(span, "`new`");
                ExprId::ERROR
            }
            Meaning::None if self.refuse_if_scoped() => ExprId::ERROR,
            _ => self.check.other_name(name, meaning, span, is_called),
        }
    }

    #[inline(never)]
    pub(super) fn number(&mut self) -> ExprId {
        let (number, is_imaginary) = self.check.input.real_or_imaginary(self.token);
        let span = self.advance();
        let value = self.real_number(number, span);
        if !is_imaginary {
            return value;
        }
        if self.check.types.is_float128(self.check.ty(value)) {
            return self.check.error(span, "an imaginary `_Float128` is not supported");
        }
        let (part, zero) = (self.check.types.representation(self.check.ty(value)), self.check.int(0, Ty::INT, span));
        self.check.complex(part, zero, value, span)
    }

    #[inline]
    fn real_number(&mut self, number: Number, span: Span) -> ExprId {
        match number {
            Number::BitPrecise { value, is_signed } => self.check.bit_precise_constant(value, is_signed, span),
            Number::Integer(value, ty) => {
                let ty = match ty {
                    IntegerType::Int => Arithmetic::Int,
                    IntegerType::UnsignedInt => Arithmetic::UnsignedInt,
                    IntegerType::Long => Arithmetic::Long,
                    IntegerType::UnsignedLong => Arithmetic::UnsignedLong,
                    IntegerType::LongLong => Arithmetic::LongLong,
                    IntegerType::UnsignedLongLong => Arithmetic::UnsignedLongLong,
                };
                self.check.int(value as i64, Ty::of(ty), span)
            }
            Number::Float(value) => self.check.float(value.to_bits().into(), Ty::FLOAT, span),
            Number::Double(value) => self.check.float(value.to_bits().into(), Ty::DOUBLE, span),
            Number::LongDouble(bits) => self.check.float(bits, Ty::LONG_DOUBLE, span),
            Number::Float128(bits) => self.check.float128_constant(bits, span),
        }
    }

    /// primary-expression = name | number | character | string+ | "true" | "false" | "nullptr" | generic-selection
    pub(super) fn primary(&mut self) -> ExprId {
        let (value, ty) = match self.kind() {
            TokenKind::String => return self.string(),
            TokenKind::Generic => return self.generic_selection(),
            TokenKind::Character => match self.check.input.character(self.token) {
                (value, Encoding::Plain) => (value, Ty::INT),
                (value, Encoding::Utf8) => (value, Ty::of(Arithmetic::UnsignedChar)),
                (value, encoding) => (value, self.code_unit(encoding)),
            },
            TokenKind::True => (1, Ty::BOOL),
            TokenKind::False => (0, Ty::BOOL),
            TokenKind::Nullptr => (0, Ty::VOID_POINTER),
            _ => {
                self.expected("an expression");
                return ExprId::ERROR;
            }
        };
        let span = self.advance();
        self.check.int(value, ty, span)
    }

    fn code_unit(&self, encoding: Encoding) -> Ty {
        match encoding {
            Encoding::Plain | Encoding::Utf8 => self.check.types.char,
            Encoding::Utf16 => Ty::of(Arithmetic::UnsignedShort),
            Encoding::Utf32 => Ty::UNSIGNED,
            Encoding::Wide => Ty::INT,
        }
    }

    fn string(&mut self) -> ExprId {
        let (first, start) = (self.token.span, self.check.tree.bytes.len());
        let encoding = self.string_bytes();
        self.check.string(start, self.code_unit(encoding), self.since(first))
    }

    /// Appends the contents of adjacent strings to the tree's bytes.
    fn string_bytes(&mut self) -> Encoding {
        self.strings.clear();
        while self.at(TokenKind::String) {
            self.strings.push(self.token);
            self.advance();
        }
        self.check.input.string(&self.strings, &mut self.check.tree.bytes)
    }

    /// A string that is meant for the compiler, not for the program.
    pub(super) fn plain_string(&mut self) -> String {
        if !self.at(TokenKind::String) {
            self.expected("a string");
        }
        let start = self.check.tree.bytes.len();
        self.string_bytes();
        String::from_utf8_lossy(&self.check.tree.bytes.split_off(start)).into_owned()
    }

    /// generic-selection = "_Generic" "(" assignment-expression ("," association)+ ")"
    /// association = (type-name | "default") ":" assignment-expression
    fn generic_selection(&mut self) -> ExprId {
        let keyword = self.advance();
        self.expect(TokenKind::LeftParen);
        let selector = self.assignment();
        let selector = self.check.value(selector);
        let ty = self.check.ty(selector).unqualified();
        let (mut chosen, mut default) = (None, None);
        while self.eat(TokenKind::Comma) {
            let start = self.token.span;
            let case = (!self.eat(TokenKind::Default)).then(|| self.type_name());
            let span = self.since(start);
            self.expect(TokenKind::Colon);
            let value = self.assignment();
            let slot = match case {
                Some(case) if self.check.types.compatible(case, ty) && !case.is_error() => &mut chosen,
                Some(_) => continue,
                None => &mut default,
            };
            if slot.replace(value).is_some() && !ty.is_error() {
                self.check.error(span, "`_Generic` has two cases for one type");
            }
        }
        let span = keyword.to(self.expect(TokenKind::RightParen));
        let Some(value) = chosen.or(default).filter(|_| !ty.is_error()) else {
            let message = format!("`_Generic` has no case for {}", self.check.show(ty));
            return if ty.is_error() { ExprId::ERROR } else { self.check.error(self.check.span(selector), message) };
        };
        self.check.tree.exprs[value].span = span;
        value
    }

    /// A call to a built-in function, whose name has been taken.
    fn builtin(&mut self, builtin: Builtin, name: Name, start: Span) -> ExprId {
        if builtin == Builtin::HasAttribute {
            return self.has_attribute(start);
        }
        let starts_with_value = matches!(builtin, Builtin::VaArg | Builtin::ConvertVector);
        if !starts_with_value && !matches!(builtin, Builtin::Offsetof | Builtin::TypesCompatible | Builtin::Splat) {
            let first = self.argument_list();
            let result = self.check.call_builtin(builtin, name, &self.arguments[first..], start.to(self.previous));
            self.arguments.truncate(first);
            return result;
        }
        let first_length = self.check.lengths.len();
        self.advance();
        let value = starts_with_value.then(|| self.assignment());
        if value.is_some() {
            self.expect(TokenKind::Comma);
        }
        let ty = self.type_name();
        let result = match value {
            Some(vector) if builtin == Builtin::ConvertVector => {
                self.check.convert_vector(vector, ty, self.since(start))
            }
            Some(list) => self.check.va_arg(list, ty, self.since(start)),
            None => self.builtin_of_type(builtin, ty, start),
        };
        self.expect(TokenKind::RightParen);
        self.check.after_lengths(first_length, result)
    }

    /// The second argument of a built-in function whose first is the type `ty`.
    fn builtin_of_type(&mut self, builtin: Builtin, ty: Ty, start: Span) -> ExprId {
        let comma = self.expect(TokenKind::Comma);
        match builtin {
            Builtin::TypesCompatible => {
                let other = self.type_name();
                self.check.int(self.check.types.compatible_unqualified(ty, other).into(), Ty::INT, self.since(start))
            }
            Builtin::Offsetof => {
                let (object, depth) = (self.check.object_at_zero(ty, start), self.depth);
                let mut part = self.member_of(object, false, comma);
                while self.at(TokenKind::Dot) || self.at(TokenKind::LeftBracket) {
                    part = self.access(part);
                    self.deepen();
                }
                self.depth = depth;
                self.check.offset_of(part, self.since(start))
            }
            _ => {
                let value = self.assignment();
                self.check.splat(ty, value)
            }
        }
    }

    /// GNU's `({ ... })`, inside its parentheses. The value is that of the last statement, if that is an expression.
    pub(super) fn statement_expression(&mut self) -> ExprId {
        let opening = self.token.span;
        if self.check.function.global.is_none() {
            self.abandon(Diagnostic::error(opening, "a statement expression must be inside a function"));
            return ExprId::ERROR;
        }
        let (scope, mut chain) = (self.check.enter_block(), Chain::default());
        let guard = self.check.new_local(None, Ty::VOID, opening, LocalFlags::USED);
        self.check.push_guard(guard);
        self.append(&mut chain, StmtKind::Declare(guard, Initialiser::None), opening);
        self.open_statement_expressions += 1;
        let end = self.nested(|parser| parser.block_items(&mut chain));
        self.open_statement_expressions -= 1;
        self.check.leave_block(scope, end);
        let last = chain.last.map(|last| &mut self.check.tree.statements[last].kind);
        let value = match last {
            Some(kind @ &mut StmtKind::Expr(value)) => {
                *kind = StmtKind::Block(None);
                self.check.value(value)
            }
            _ => {
                let nothing = self.check.int(0, Ty::INT, end);
                self.check.cast(Ty::VOID, nothing, end)
            }
        };
        self.check.leaf(ExprKind::Statements(chain.first, value), self.check.ty(value).unqualified(), opening.to(end))
    }
}
