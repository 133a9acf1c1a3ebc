//! GNU's built-in functions. Most are spelt out here as ordinary expressions, so that lowering need not know them.

use std::ops::RangeInclusive;

use super::atomic::Atomic;
use super::call::wrong_count;
use super::convert::Purpose;
use super::inline_library::Short;
use super::library::signature_of;
use super::numeric::Numeric;
use super::overflow::Overflow;
use super::*;
use crate::c::scope::Meaning;
use crate::c::x86::Row;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    // These five take types or member names, so the parser reads them itself.
    VaArg,
    Offsetof,
    TypesCompatible,
    Splat,
    ConvertVector,

    ChooseExpr,
    ConstantP,
    ClassifyType,
    Line,
    File,
    Function,
    Expect,
    ObjectSize,
    AssumeAligned,
    Prefetch,
    Unreachable,
    Trap,
    Alloca,
    VaStart,
    VaEnd,
    VaCopy,
    ReturnAddress,
    FrameAddress,
    ExtractReturnAddress,
    Syscall,
    EntryStack,
    ThreadPointer,
    ByteMask,
    Shuffle,
    ShuffleVector,
    CpuInit,
    CpuSupports,
    CpuIs,
    X86(Row),
    /// `memcpy` and `memset` of a constant size.
    Memory(Memory),
    /// `strlen` of a literal.
    StringLength,
    /// `__builtin___memcpy_chk` and its like.
    Checked,
    Short(Short),
    /// An infinity or a NaN of type `_Float128`.
    Float128Infinity,
    Float128Nan,
    /// `creal` and `cimag`.
    Component(Component),
    Conjugate,
    Complex,
    /// The arguments that the `...` of an inline function stands for, and how many they are.
    ArgumentPack,
    ArgumentCount,
    AlignedAlloca,
    IntegerPower(Arithmetic),
    SwapWideBytes,
    ClearCache,
    SetJump,
    LongJump,
    SpeculationSafe,
    HasAttribute,
    Numeric(Numeric),
    Overflow(Overflow),
    Atomic(Atomic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Copy,
    Fill,
}

impl Builtin {
    fn named(name: &str) -> Option<Builtin> {
        if name.starts_with("__builtin_ia32_") || name == "__builtin_klc_cpuid" {
            return Row::named(name).map(Builtin::X86);
        }
        let Some(name) = name.strip_prefix("__builtin_") else { return Atomic::named(name).map(Builtin::Atomic) };
        Some(match name {
            "va_arg" => Builtin::VaArg,
            "offsetof" => Builtin::Offsetof,
            "types_compatible_p" => Builtin::TypesCompatible,
            "choose_expr" => Builtin::ChooseExpr,
            "constant_p" => Builtin::ConstantP,
            "classify_type" => Builtin::ClassifyType,
            "expect" | "expect_with_probability" => Builtin::Expect,
            "object_size" | "dynamic_object_size" => Builtin::ObjectSize,
            "assume_aligned" => Builtin::AssumeAligned,
            "inff128" | "huge_valf128" => Builtin::Float128Infinity,
            "nanf128" => Builtin::Float128Nan,
            "complex" => Builtin::Complex,
            "va_arg_pack" => Builtin::ArgumentPack,
            "va_arg_pack_len" => Builtin::ArgumentCount,
            "alloca_with_align" => Builtin::AlignedAlloca,
            "setjmp" => Builtin::SetJump,
            "longjmp" => Builtin::LongJump,
            "powi" => Builtin::IntegerPower(Arithmetic::Double),
            "powif" => Builtin::IntegerPower(Arithmetic::Float),
            "powil" => Builtin::IntegerPower(Arithmetic::LongDouble),
            "bswap128" => Builtin::SwapWideBytes,
            "__clear_cache" => Builtin::ClearCache,
            "speculation_safe_value" => Builtin::SpeculationSafe,
            "has_attribute" => Builtin::HasAttribute,
            "LINE" => Builtin::Line,
            "FILE" => Builtin::File,
            "FUNCTION" => Builtin::Function,
            "prefetch" => Builtin::Prefetch,
            "unreachable" => Builtin::Unreachable,
            "trap" => Builtin::Trap,
            "alloca" => Builtin::Alloca,
            "va_start" | "c23_va_start" => Builtin::VaStart,
            "va_end" => Builtin::VaEnd,
            "va_copy" => Builtin::VaCopy,
            "return_address" => Builtin::ReturnAddress,
            "frame_address" => Builtin::FrameAddress,
            "extract_return_addr" | "frob_return_addr" => Builtin::ExtractReturnAddress,
            "thread_pointer" => Builtin::ThreadPointer,
            "shuffle" => Builtin::Shuffle,
            "shufflevector" => Builtin::ShuffleVector,
            "convertvector" => Builtin::ConvertVector,
            "cpu_init" => Builtin::CpuInit,
            "cpu_supports" => Builtin::CpuSupports,
            "cpu_is" => Builtin::CpuIs,
            "klc_syscall" => Builtin::Syscall,
            "klc_entry_stack" => Builtin::EntryStack,
            "klc_splat" => Builtin::Splat,
            "klc_byte_mask" => Builtin::ByteMask,
            _ => return Numeric::named(name).map(Builtin::Numeric).or(Overflow::named(name).map(Builtin::Overflow)),
        })
    }

    fn argument_counts(self) -> RangeInclusive<usize> {
        use Builtin::*;
        match self {
            Unreachable | Trap | EntryStack | ThreadPointer | Line | File | Function | ArgumentPack | ArgumentCount => {
                0..=0
            }
            VaStart | SpeculationSafe => 1..=2,
            Prefetch => 1..=3,
            Syscall => 1..=7,
            ObjectSize | VaCopy | Complex | AlignedAlloca | IntegerPower(_) | ClearCache | LongJump => 2..=2,
            Expect | AssumeAligned | Shuffle => 2..=3,
            CpuInit | Float128Infinity => 0..=0,
            X86(_) => 0..=usize::MAX,
            ShuffleVector => 3..=usize::MAX,
            ChooseExpr | Overflow(_) => 3..=3,
            Numeric(numeric) => numeric.argument_count()..=numeric.argument_count(),
            Atomic(atomic) => atomic.least_arguments()..=usize::MAX,
            _ => 1..=1,
        }
    }
}

/// Answers `__has_builtin`.
pub fn is_builtin(name: &str) -> bool {
    Builtin::named(name).is_some() || name.strip_prefix("__builtin_").and_then(signature_of).is_some()
}

impl Checker<'_> {
    /// Gives an undeclared name its meaning as a built-in function, if it has one.
    #[cold]
    pub(super) fn declare_builtin(&mut self, name: Name) -> Meaning {
        let text = self.text(name).to_owned();
        let meaning = match Builtin::named(&text) {
            Some(builtin) => Meaning::Builtin(builtin),
            None if let Some(row) = self.declared_intrinsic(&text) => Meaning::Builtin(Builtin::X86(row)),
            None => match text.strip_prefix("__builtin_").and_then(|function| self.library_function(function)) {
                Some(function) => Meaning::Global(function),
                None => return Meaning::None,
            },
        };
        self.scopes.bind_outermost(name, meaning);
        meaning
    }

    pub fn call_builtin(&mut self, builtin: Builtin, name: Name, arguments: &[ExprId], span: Span) -> ExprId {
        let counts = builtin.argument_counts();
        if !counts.contains(&arguments.len()) {
            let wanted = arguments.len().clamp(*counts.start(), *counts.end());
            let takes_more = wanted < *counts.end();
            return self.fail(wrong_count(
                &format!("`{}`", self.text(name)),
                wanted,
                takes_more,
                arguments.len(),
                span,
            ));
        }
        if arguments.iter().any(|&argument| self.ty(argument).is_error()) {
            return ExprId::ERROR;
        }
        let result = match builtin {
            Builtin::Numeric(numeric) => self.numeric_builtin(numeric, arguments, span),
            Builtin::Overflow(overflow) => self.overflow_builtin(overflow, arguments, span),
            Builtin::Atomic(atomic) => self.atomic_builtin(atomic, arguments, span),
            Builtin::X86(row) => self.call_intrinsic(row, name, arguments, span),
            Builtin::Shuffle => self.shuffle(arguments, span).unwrap_or(ExprId::ERROR),
            Builtin::ShuffleVector => self.shuffle_vector(arguments, span).unwrap_or(ExprId::ERROR),
            Builtin::CpuSupports => self.cpu_supports(arguments[0], span).unwrap_or(ExprId::ERROR),
            Builtin::CpuIs => self.cpu_is(arguments[0], span).unwrap_or(ExprId::ERROR),
            // The library asks the processor when it first needs to.
            Builtin::CpuInit => self.int(0, Ty::INT, span),
            _ => self.other_builtin(builtin, arguments, span),
        };
        if result != ExprId::ERROR {
            self.tree.exprs[result].span = span;
        }
        result
    }

    /// An argument of a built-in function, converted as a prototype would have it.
    pub(super) fn operand(&mut self, argument: ExprId, ty: Ty) -> ExprId {
        self.assigned(argument, ty, Purpose::Initialise)
    }

    pub fn quad(&mut self, op: Op, arguments: &[ExprId], ty: Ty, span: Span) -> ExprId {
        self.intrinsic(Intrinsic::Quad(op), arguments, ty, span)
    }

    fn other_builtin(&mut self, builtin: Builtin, arguments: &[ExprId], span: Span) -> ExprId {
        let first = arguments.first().copied().unwrap_or(ExprId::ERROR);
        let any_pointer = self.types.pointer_to(Ty::VOID.with(Qualifiers::CONST | Qualifiers::VOLATILE));
        match builtin {
            Builtin::ChooseExpr => match self.integer_constant(first, "the condition of `__builtin_choose_expr`") {
                Some(condition) => arguments[if condition != 0 { 1 } else { 2 }],
                None => ExprId::ERROR,
            },
            Builtin::Float128Infinity => self.float128_constant(super::float128::INFINITY, span),
            Builtin::Float128Nan => self.float128_nan(first, span),
            Builtin::ConstantP => {
                let is_constant = matches!(
                    self.tree[first].kind,
                    ExprKind::String(_) | ExprKind::Intrinsic(Intrinsic::ArgumentExtent, _)
                ) || self.as_literal(first, true).is_some();
                self.int(is_constant.into(), Ty::INT, span)
            }
            Builtin::ClassifyType => self.int(self.type_class(first), Ty::INT, span),
            Builtin::Line | Builtin::File => self.place_in_source(builtin, span),
            Builtin::Function => {
                let name = self.function_name(span);
                self.value(name)
            }
            Builtin::Expect => self.expect(first, arguments[1], span),
            Builtin::ObjectSize => self.object_size(first, arguments[1], span),
            Builtin::Complex => match self.types.arithmetic(self.ty(first)).filter(|part| part.is_float()) {
                Some(part) => {
                    let imaginary = self.operand(arguments[1], Ty::of(part));
                    self.complex(part, first, imaginary, span)
                }
                None => self.wrong_type(first, "the parts of a complex number are floating"),
            },
            Builtin::ArgumentPack | Builtin::ArgumentCount => self.argument_pack(builtin, span),
            Builtin::AlignedAlloca => self.aligned_alloca(first, arguments[1], span),
            Builtin::IntegerPower(ty) => self.integer_power(ty, first, arguments[1], span),
            Builtin::SetJump | Builtin::LongJump => self.jump_builtin(builtin, first, span),
            Builtin::SwapWideBytes => self.swap_wide_bytes(first, span),
            // An x86 processor sees its own writes to code.
            Builtin::ClearCache => {
                let fence = self.quad(Op::Fence, &[], Ty::VOID, span);
                self.after(arguments.to_vec(), fence)
            }
            Builtin::SpeculationSafe => {
                let mut steps = arguments[1..].to_vec();
                let value = self.hold(first, &mut steps);
                steps.push(self.quad(Op::LoadFence, &[], Ty::VOID, span));
                self.after(steps, value)
            }
            Builtin::AssumeAligned | Builtin::ExtractReturnAddress => {
                let pointer = self.operand(first, any_pointer);
                self.conversion(pointer, Ty::VOID_POINTER, false, span)
            }
            Builtin::Prefetch => {
                let address = self.operand(first, any_pointer);
                self.quad(Op::Prefetch, &[address], Ty::VOID, span)
            }
            Builtin::Unreachable => self.quad(Op::Unreachable, &[], Ty::VOID, span),
            Builtin::Trap => self.quad(Op::Trap, &[], Ty::VOID, span),
            Builtin::Alloca => {
                let size = self.operand(first, Ty::SIZE);
                self.quad(Op::Alloca, &[size], Ty::VOID_POINTER, span)
            }
            Builtin::VaStart => self.va_start(first, span),
            Builtin::VaEnd => {
                let list = self.va_list_pointer(first);
                self.cast(Ty::VOID, list, span)
            }
            Builtin::VaCopy => self.va_copy(first, arguments[1], span),
            Builtin::ReturnAddress | Builtin::FrameAddress => self.frame_builtin(builtin, first, span),
            Builtin::ThreadPointer => self.intrinsic(Intrinsic::ThreadPointer, &[], Ty::VOID_POINTER, span),
            Builtin::EntryStack => self.quad(Op::EntryStack, &[], Ty::VOID_POINTER, span),
            Builtin::Syscall => {
                let words: Vec<_> =
                    arguments.iter().map(|&argument| self.cast(Ty::LONG, argument, self.span(argument))).collect();
                self.quad(Op::Syscall, &words, Ty::LONG, span)
            }
            Builtin::ByteMask if self.types.ir(self.ty(first)).is_vector() => {
                self.quad(Op::ByteMask, &[first], Ty::UNSIGNED, span)
            }
            _ => self.wrong_type(first, "a vector is needed here"),
        }
    }

    pub(super) fn expect(&mut self, value: ExprId, likely: ExprId, span: Span) -> ExprId {
        let (value, likely) = (self.operand(value, Ty::LONG), self.operand(likely, Ty::LONG));
        match (self.tree.as_int(value), self.tree.as_int(likely)) {
            (None, Some(_)) => self.intrinsic(Intrinsic::Expect, &[value, likely], Ty::LONG, span),
            (Some(_), Some(_)) => value,
            _ => self.after(vec![likely], value),
        }
    }

    fn place_in_source(&mut self, builtin: Builtin, span: Span) -> ExprId {
        let location = self.sources.location(self.input.file_pos(span.start));
        let (file, line) = location.map_or(("", 0), |location| (location.file, location.line));
        let file = self.options.preprocess.file_names.apply(file);
        if builtin == Builtin::Line {
            return self.int(line.into(), Ty::INT, span);
        }
        let start = self.tree.bytes.len();
        self.tree.bytes.extend_from_slice(file.as_bytes());
        let name = self.string(start, self.types.char.with(Qualifiers::CONST), span);
        self.value(name)
    }

    /// gcc's numbers for `__builtin_classify_type`.
    fn type_class(&self, value: ExprId) -> i64 {
        match self.kind(value) {
            Kind::Arithmetic(ty) if ty.is_float() => 8,
            Kind::Arithmetic(_) => 1,
            _ if self.types.is_float128(self.ty(value)) => 8,
            _ if self.is_complex(self.ty(value)) => 9,
            Kind::Record(id) if self.types.records[id].is_union => 13,
            Kind::Record(_) => 12,
            Kind::Pointer(_) | Kind::Array | Kind::Function(_) => 5,
            _ => -1,
        }
    }

    fn va_list_pointer(&mut self, list: ExprId) -> ExprId {
        let list = self.value(list);
        let is_list = self
            .types
            .pointee(self.ty(list))
            .is_some_and(|ty| self.types.compatible_unqualified(ty, self.types.element(self.va_list)));
        if is_list { list } else { self.wrong_type(list, "a `va_list` is needed here") }
    }

    fn va_start(&mut self, list: ExprId, span: Span) -> ExprId {
        let signature = self.function.global.and_then(|id| self.types.signature(self.globals[id].ty));
        if !signature.is_some_and(|signature| signature.is_variadic) {
            return self.error(span, "`va_start` is only for a function whose parameters end with `...`");
        }
        let list = self.va_list_pointer(list);
        self.quad(Op::VaStart, &[list], Ty::VOID, span)
    }

    fn va_copy(&mut self, to: ExprId, from: ExprId, span: Span) -> ExprId {
        let [to, from] = [to, from].map(|list| self.va_list_pointer(list));
        let (to, from) = (self.deref(span, to), self.deref(span, from));
        let copy = self.assign(span, to, from);
        self.cast(Ty::VOID, copy, span)
    }

    pub fn va_arg(&mut self, list: ExprId, ty: Ty, span: Span) -> ExprId {
        let list = self.va_list_pointer(list);
        if self.types.is_array(ty) {
            return self.error(span, "an argument cannot be an array");
        }
        if !self.can_pass(ty, span, "this argument") {
            return ExprId::ERROR;
        }
        let passed = self.types.promoted_argument(ty).unqualified();
        if passed != ty.unqualified() {
            self.warn(span, format!("{} arrives through `...` as {}", self.show(ty), self.show(passed)));
        }
        let value = self.intrinsic(Intrinsic::VaArg, &[list], passed, span);
        self.convert(value, ty.unqualified())
    }
}
