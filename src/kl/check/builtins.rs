//! The functions that the compiler provides: printing, `panic`, and the intrinsics that the library is built on.

use super::calls::Call;
use super::*;
use crate::ir::Op;
use crate::kl::pool::Run;
use crate::kl::program::Ability;

#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Print(Sink),
    AddressOf,
    Uninitialised,
    IsThreaded,
    /// `write`, or `show` if it quotes strings.
    Write {
        quotes: bool,
    },
    Intrinsic(Intrinsic),
}

impl Builtin {
    pub(super) fn named(name: &str, is_library: bool) -> Option<Builtin> {
        let print = |is_for_errors, ends_line| Some(Builtin::Print(Sink::Print { is_for_errors, ends_line }));
        Some(Builtin::Intrinsic(match name {
            "print" => return print(false, false),
            "println" => return print(false, true),
            "eprint" => return print(true, false),
            "eprintln" => return print(true, true),
            "panic" => return Some(Builtin::Print(Sink::Panic)),
            "address_of" => return Some(Builtin::AddressOf),
            "syscall" => Intrinsic::Syscall,
            _ if !is_library => return None,
            "uninitialised" => return Some(Builtin::Uninitialised),
            "is_threaded" => return Some(Builtin::IsThreaded),
            "write" | "show" => return Some(Builtin::Write { quotes: name == "show" }),
            "site" => Intrinsic::Site,
            "make_str" => Intrinsic::MakeStr,
            "make_list" => Intrinsic::MakeList,
            "load_any" => Intrinsic::LoadAny,
            "store_any" => Intrinsic::StoreAny,
            "copy_bytes" => Intrinsic::CopyBytes,
            "fill_bytes" => Intrinsic::FillBytes,
            "select" => Intrinsic::Select,
            "prefetch" => Intrinsic::Prefetch,
            "hash" => Intrinsic::Hash,
            "write_parts" => Intrinsic::WriteParts,
            "keep_alive" => Intrinsic::KeepAlive,
            "pause" => Intrinsic::Pause,
            "thread_pointer" => Intrinsic::ThreadPointer,
            "atomic_load" => Intrinsic::AtomicLoad,
            "atomic_add" => Intrinsic::Quad(Op::AtomicAdd),
            "atomic_swap" => Intrinsic::Quad(Op::AtomicSwap),
            "describe_for_copy" => Intrinsic::Describe(Walk::Copy),
            "describe_for_json" => Intrinsic::Describe(Walk::Json),
            "count_ones" => Intrinsic::Quad(Op::CountOnes),
            "leading_zeros" => Intrinsic::Quad(Op::LeadingZeros),
            "trailing_zeros" => Intrinsic::Quad(Op::TrailingZeros),
            "swap_bytes" => Intrinsic::Quad(Op::SwapBytes),
            "umul_high" => Intrinsic::Quad(Op::MulHighUnsigned),
            "rotate_left" => Intrinsic::Quad(Op::RotateLeft),
            "rotate_right" => Intrinsic::Quad(Op::RotateRight),
            "float_sqrt" => Intrinsic::Quad(Op::Sqrt),
            "float_abs" => Intrinsic::Quad(Op::FloatAbs),
            "float_bits" => Intrinsic::FloatBits,
            "float_from_bits" => Intrinsic::FloatFromBits,
            _ => return None,
        }))
    }
}

/// The system call's number, and its arguments.
const MOST_SYSCALL_ARGUMENTS: usize = 7;

impl Checker<'_, '_> {
    pub(super) fn builtin_call(&mut self, builtin: Builtin, call: Call) -> NodeId {
        match (builtin, call.arguments) {
            (Builtin::Print(sink), _) => self.print(sink, call),
            (Builtin::Intrinsic(Intrinsic::Syscall), _) => self.syscall(call),
            (Builtin::Intrinsic(intrinsic), _) => self.intrinsic(intrinsic, call),
            (Builtin::Uninitialised, []) => {
                let node = self.node(Kind::Uninitialised, call.hint, call.span);
                if self.program.types.is_complete(call.hint) { node } else { self.cannot_infer(node, call.hint) }
            }
            (Builtin::IsThreaded, []) => self.node(Kind::Int(self.program.is_threaded.into()), Ty::BOOL, call.span),
            (Builtin::Write { quotes }, &[out, value]) => {
                let out = self.expr(out, Ty::UNKNOWN);
                let node =
                    self.formatted(if quotes { Sink::QuotingWriter(out) } else { Sink::Writer(out) }, value, call.span);
                self.writing(node, Writes::UNKNOWN)
            }
            (Builtin::AddressOf, &[place]) => self.address_of(place, call),
            (_, arguments) => {
                self.has_argument_count(
                    if matches!(builtin, Builtin::Write { .. }) {
                        2
                    } else {
                        usize::from(matches!(builtin, Builtin::AddressOf))
                    },
                    call,
                );
                self.abandon(arguments.iter().copied(), call.span)
            }
        }
    }

    fn address_of(&mut self, place: ExprId, call: Call) -> NodeId {
        self.require_unsafe(call.name, "taking an address");
        let place = self.expr(place, Ty::UNKNOWN);
        if !self.is_place(place) {
            let error = Diagnostic::error(self.tree[place].span, "this is a value, not a variable, field or element");
            return self.fail_unless_error(self.ty(place), error);
        }
        if let Kind::Local(local) = self.tree[self.root(place)].kind {
            self.tree.locals[local].is_address_taken = true;
        }
        let ty = self.program.types.intern(Shape::Pointer, &[self.ty(place)]);
        self.node(Kind::AddressOf(place), ty, call.span)
    }

    fn syscall(&mut self, call: Call) -> NodeId {
        self.require_unsafe(call.name, "a system call");
        if !(1..=MOST_SYSCALL_ARGUMENTS).contains(&call.arguments.len()) {
            return self.fail(Diagnostic::error(call.span, "`syscall` takes a number and up to six arguments"));
        }
        let word = |&argument: &ExprId| {
            let node = self.expr(argument, Ty::UNKNOWN);
            let is_pointer = self.shape(self.ty(node)) == Shape::Pointer;
            let node =
                if is_pointer { node } else { self.require_integer(node, "unless it is a pointer, an argument") };
            self.converted(node, Ty::I64)
        };
        let arguments: Nodes = call.arguments.iter().map(word).collect();
        self.intrinsic_node(Intrinsic::Syscall, arguments, Ty::I64, call.span)
    }

    /// Only the library can call the others, so each is checked as a generic function of `T` and no further.
    fn intrinsic(&mut self, intrinsic: Intrinsic, call: Call) -> NodeId {
        let types = &mut self.program.types;
        let t = types.intern(Shape::Parameter(0, names::EMPTY), &[]);
        let (pointer, bytes) = (types.intern(Shape::Pointer, &[t]), types.intern(Shape::Pointer, &[Ty::U8]));
        let (parameters, result): (&[Ty], Ty) = match intrinsic {
            Intrinsic::Site => (&[], bytes),
            Intrinsic::Pause => (&[], Ty::UNIT),
            Intrinsic::ThreadPointer => (&[], Ty::I64),
            Intrinsic::MakeStr => (&[bytes, Ty::I64], Ty::STR),
            Intrinsic::MakeList => (&[pointer, Ty::I64, Ty::I64], types.intern(Shape::List, &[t])),
            Intrinsic::LoadAny | Intrinsic::AtomicLoad => (&[pointer], t),
            Intrinsic::StoreAny => (&[pointer, t], Ty::UNIT),
            Intrinsic::CopyBytes => (&[bytes, bytes, Ty::I64], Ty::UNIT),
            Intrinsic::FillBytes => (&[bytes, Ty::U8, Ty::I64], Ty::UNIT),
            Intrinsic::Select => (&[Ty::BOOL, t, t], t),
            Intrinsic::Prefetch | Intrinsic::KeepAlive => (&[pointer], Ty::UNIT),
            Intrinsic::Describe(_) => (&[pointer], bytes),
            Intrinsic::Quad(Op::AtomicAdd | Op::AtomicSwap) => (&[pointer, t], t),
            Intrinsic::Hash => (&[Ty::U64, t], Ty::U64),
            Intrinsic::WriteParts => (&[bytes, t], Ty::UNIT),
            Intrinsic::FloatBits => (&[Ty::F64], Ty::U64),
            Intrinsic::FloatFromBits => (&[Ty::U64], Ty::F64),
            Intrinsic::Quad(Op::Sqrt | Op::FloatAbs) => (&[t], t),
            Intrinsic::Quad(Op::RotateLeft | Op::RotateRight) => (&[t, t], t),
            Intrinsic::Quad(Op::MulHighUnsigned) => (&[Ty::U64, Ty::U64], Ty::U64),
            Intrinsic::Quad(_) | Intrinsic::Syscall => (&[Ty::U64], Ty::U64),
        };
        if !self.has_argument_count(parameters.len(), call) {
            return self.error_node(call.span);
        }
        let argument = |(&value, &ty)| super::arguments::Argument { value, ty, is_inout: false, need: Need::Declared };
        let arguments: SmallVec<[_; 3]> = call.arguments.iter().zip(parameters).map(argument).collect();
        let mut values = [Ty::UNKNOWN];
        let arguments = self.solve(&arguments, &mut values, smallvec::smallvec![Ty::UNKNOWN], Run::EMPTY);
        if intrinsic == Intrinsic::Hash {
            self.program.require(values[0], Ability::Hashing, call.span);
        }
        if intrinsic == Intrinsic::Describe(Walk::Json) {
            self.program.require_plain_data(values[0], call.span);
        }
        let result = self.program.types.substitute(result, &values);
        self.intrinsic_node(intrinsic, arguments, result, call.span)
    }

    fn intrinsic_node(&mut self, intrinsic: Intrinsic, arguments: Nodes, ty: Ty, span: Span) -> NodeId {
        let arguments = self.tree.node_lists.add(arguments);
        let node = self.node(Kind::Intrinsic(intrinsic, arguments), ty, span);
        let stores = matches!(
            intrinsic,
            Intrinsic::Syscall
                | Intrinsic::WriteParts
                | Intrinsic::StoreAny
                | Intrinsic::CopyBytes
                | Intrinsic::FillBytes
                | Intrinsic::Quad(Op::AtomicAdd | Op::AtomicSwap)
        );
        self.writing(node, if stores { Writes::UNKNOWN } else { Writes::NOTHING })
    }
}
