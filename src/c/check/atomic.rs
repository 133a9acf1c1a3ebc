//! GNU's `__atomic_*` and `__sync_*` functions. Every one is sequentially consistent, whatever order it is asked for.

use super::*;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Store,
    Exchange,
    CompareExchange,
    /// These four pass values through pointers, so that they can be of any type.
    LoadTo,
    StoreFrom,
    ExchangeThrough,
    CompareExchangeThrough,
    FetchThen(BinaryOp),
    ThenFetch(BinaryOp),
    SwapIfEqual,
    DidSwapIfEqual,
    TestAndSet,
    Clear,
    Release,
    ThreadFence,
    SignalFence,
    IsLockFree,
}

impl Atomic {
    pub fn named(name: &str) -> Option<Atomic> {
        use BinaryOp::*;
        let operations = [("add", Add), ("sub", Sub), ("and", And), ("or", Or), ("xor", Xor), ("nand", Nand)];
        let operation =
            |word: Option<&str>| operations.iter().find(|&&(known, _)| Some(known) == word).map(|&(_, op)| op);
        let update = |name: &str, before, after| {
            operation(name.strip_prefix(before))
                .map(Atomic::FetchThen)
                .or(operation(name.strip_suffix(after)).map(Atomic::ThenFetch))
        };
        Some(match name {
            "__atomic_load_n" => Atomic::Load,
            "__atomic_store_n" => Atomic::Store,
            "__atomic_exchange_n" | "__sync_lock_test_and_set" => Atomic::Exchange,
            "__atomic_compare_exchange_n" => Atomic::CompareExchange,
            "__atomic_load" => Atomic::LoadTo,
            "__atomic_store" => Atomic::StoreFrom,
            "__atomic_exchange" => Atomic::ExchangeThrough,
            "__atomic_compare_exchange" => Atomic::CompareExchangeThrough,
            "__sync_val_compare_and_swap" => Atomic::SwapIfEqual,
            "__sync_bool_compare_and_swap" => Atomic::DidSwapIfEqual,
            "__atomic_test_and_set" => Atomic::TestAndSet,
            "__atomic_clear" => Atomic::Clear,
            "__sync_lock_release" => Atomic::Release,
            "__atomic_thread_fence" | "__sync_synchronize" => Atomic::ThreadFence,
            "__atomic_signal_fence" => Atomic::SignalFence,
            "__atomic_always_lock_free" | "__atomic_is_lock_free" => Atomic::IsLockFree,
            _ => match name.strip_prefix("__atomic_") {
                Some(name) => update(name, "fetch_", "_fetch")?,
                None => update(name.strip_prefix("__sync_")?, "fetch_and_", "_and_fetch")?,
            },
        })
    }

    /// How many arguments say what to do. Any that follow say in what order.
    pub fn least_arguments(self) -> usize {
        use Atomic::*;
        match self {
            ThreadFence | SignalFence => 0,
            Load | TestAndSet | Clear | Release | IsLockFree => 1,
            Store | Exchange | LoadTo | StoreFrom | FetchThen(_) | ThenFetch(_) => 2,
            CompareExchange | ExchangeThrough | CompareExchangeThrough | SwapIfEqual | DidSwapIfEqual => 3,
        }
    }
}

impl Checker<'_> {
    pub(super) fn atomic_builtin(&mut self, atomic: Atomic, arguments: &[ExprId], span: Span) -> ExprId {
        let (arguments, orders) = arguments.split_at(atomic.least_arguments());
        let mut steps: Vec<_> = orders.iter().copied().filter(|&order| self.tree.as_int(order).is_none()).collect();
        let result = match atomic {
            Atomic::ThreadFence => self.intrinsic(Intrinsic::HardwareFence, &[], Ty::VOID, span),
            Atomic::SignalFence => self.quad(Op::Fence, &[], Ty::VOID, span),
            Atomic::IsLockFree => {
                let size = self.integer_constant(arguments[0], "the size of an atomic object");
                self.int(matches!(size, Some(1 | 2 | 4 | 8)).into(), Ty::BOOL, span)
            }
            _ => self.atomic_access(atomic, arguments, &mut steps, span),
        };
        self.after(steps, result)
    }

    fn atomic_access(&mut self, atomic: Atomic, arguments: &[ExprId], steps: &mut Vec<ExprId>, span: Span) -> ExprId {
        use Atomic::*;
        let address = self.value(arguments[0]);
        let declared = self.types.pointee(self.ty(address)).unwrap_or(Ty::VOID);
        let size = self.types.size(declared);
        let ty = match atomic {
            TestAndSet | Clear if self.types.pointee(self.ty(address)).is_some() => {
                Some(Ty::of(Arithmetic::UnsignedChar))
            }
            LoadTo | StoreFrom | ExchangeThrough | CompareExchangeThrough if self.types.is_complete(declared) => {
                Arithmetic::integer(size, false).map(Ty::of)
            }
            _ => self.types.is_scalar(declared).then_some(declared.unqualified()),
        };
        let Some(ty) = ty.filter(|&ty| self.types.size(ty) <= 8) else {
            return self.wrong_type(address, "an atomic operation needs a pointer to a value of 1, 2, 4 or 8 bytes");
        };
        let object = self.object_through(address, ty.with(Qualifiers::ATOMIC));
        let value = |checker: &mut Self, index: usize| match atomic {
            StoreFrom | ExchangeThrough | CompareExchangeThrough => checker.object_through(arguments[index], ty),
            _ => checker.cast(ty, arguments[index], span),
        };
        let (target, source) = match atomic {
            Load => return self.cast(ty, object, span),
            FetchThen(op) | ThenFetch(op) => {
                return self.atomic_update(
                    op,
                    atomic == FetchThen(op),
                    object,
                    arguments[1],
                    declared.has(Qualifiers::ATOMIC),
                );
            }
            Exchange | TestAndSet => {
                let new = if atomic == Exchange { value(self, 1) } else { self.int(1, ty, span) };
                let old = self.atomic_quad(Op::AtomicSwap, address, &[new], ty);
                return if atomic == Exchange { old } else { self.convert(old, Ty::BOOL) };
            }
            SwapIfEqual | DidSwapIfEqual => {
                let (expected, new) = (value(self, 1), value(self, 2));
                let expected = self.hold(expected, steps);
                let old = self.atomic_quad(Op::AtomicCompareSwap, address, &[expected, new], ty);
                return if atomic == SwapIfEqual { old } else { self.same_bits(old, expected) };
            }
            CompareExchange | CompareExchangeThrough => {
                let new = value(self, 2);
                return self.compare_exchange(address, arguments[1], new, steps);
            }
            Store | StoreFrom => (object, value(self, 1)),
            LoadTo => (self.object_through(arguments[1], ty), object),
            ExchangeThrough => {
                let new = value(self, 1);
                (self.object_through(arguments[2], ty), self.atomic_quad(Op::AtomicSwap, address, &[new], ty))
            }
            _ => (object, self.int(0, Ty::INT, span)),
        };
        let store = self.assign(span, target, source);
        self.cast(Ty::VOID, store, span)
    }

    /// `*(ty *) pointer`
    fn object_through(&mut self, pointer: ExprId, ty: Ty) -> ExprId {
        let (span, to) = (self.span(pointer), self.types.pointer_to(ty));
        let pointer = self.cast(to, pointer, span);
        self.deref(span, pointer)
    }

    fn atomic_quad(&mut self, op: Op, address: ExprId, values: &[ExprId], ty: Ty) -> ExprId {
        self.quad(op, &[&[address], values].concat(), ty, self.span(address))
    }

    /// gcc adds bytes to a plain pointer, whereas C adds elements to an `_Atomic` one.
    fn atomic_update(
        &mut self,
        op: BinaryOp,
        gives_old: bool,
        object: ExprId,
        value: ExprId,
        is_scaled: bool,
    ) -> ExprId {
        let Expr { kind, ty, span, .. } = self.tree[object];
        match kind {
            ExprKind::Deref(pointer) if self.types.pointee(ty).is_some() && !is_scaled => {
                let (word, value) =
                    (self.object_through(pointer, Ty::SIZE.with(Qualifiers::ATOMIC)), self.cast(Ty::SIZE, value, span));
                let result = self.update(op, gives_old, span, word, value);
                self.cast(ty, result, span)
            }
            _ => self.update(op, gives_old, span, object, value),
        }
    }

    /// Stores `new` if `*address` equals `*expected`, and otherwise sets `*expected` to what was there.
    fn compare_exchange(&mut self, address: ExprId, expected: ExprId, new: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let (ty, span) = (self.ty(new).unqualified(), self.span(address));
        let expected = self.hold(expected, steps);
        let expected = self.object_through(expected, ty);
        let guess = self.hold_as(expected, ty, steps);
        let old = self.atomic_quad(Op::AtomicCompareSwap, address, &[guess, new], ty);
        let old = self.hold_as(old, ty, steps);
        let did_swap = self.same_bits(old, guess);
        let (correction, no) = (self.assign(span, expected, old), self.int(0, Ty::INT, span));
        let failure = self.comma(span, correction, no);
        let outcome = self.logical(false, span, did_swap, failure);
        self.convert(outcome, Ty::BOOL)
    }

    fn same_bits(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let span = self.span(a);
        let [a, b] = [a, b].map(|value| match self.types.arithmetic(self.ty(value)).filter(|ty| ty.is_float()) {
            Some(ty) => self.quad(Op::Bitcast, &[value], if ty.size() == 4 { Ty::INT } else { Ty::LONG }, span),
            None => value,
        });
        let equal = self.binary(BinaryOp::Eq, span, a, b);
        self.convert(equal, Ty::BOOL)
    }
}
