//! GNU's `__atomic_*` and `__sync_*` functions.
//!
//! Loads, stores and fences have the order that they are given. On x86-64 whatever both reads and writes is
//! sequentially consistent at no further cost.

use super::*;
use crate::ir::{MemoryOrder, Op};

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
        // The older family may name the size too.
        let sized = ["_1", "_2", "_4", "_8", "_16"].iter().find_map(|size| name.strip_suffix(size));
        let name = sized.filter(|_| name.starts_with("__sync_")).unwrap_or(name);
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
        let order =
            if atomic == Atomic::Release { MemoryOrder::Release } else { self.memory_order(atomic, orders.last()) };
        let result = match atomic {
            Atomic::ThreadFence => self.intrinsic(Intrinsic::Ordered(Op::Fence, order), &[], Ty::VOID, span),
            Atomic::SignalFence => self.quad(Op::Fence, &[], Ty::VOID, span),
            Atomic::IsLockFree => {
                let size = self.operand(arguments[0], Ty::SIZE);
                let size = self.hold(size, &mut steps);
                let mut is_free = self.int(0, Ty::INT, span);
                for word in [1, 2, 4, 8] {
                    let word = self.int(word, Ty::SIZE, span);
                    let is_word = self.binary(BinaryOp::Eq, span, size, word);
                    is_free = self.logical(false, span, is_free, is_word);
                }
                self.convert(is_free, Ty::BOOL)
            }
            _ => self.atomic_access(atomic, order, arguments, &mut steps, span),
        };
        self.after(steps, result)
    }

    /// An order that is not a constant, or that does not suit the operation, is taken for the strongest.
    fn memory_order(&self, atomic: Atomic, order: Option<&ExprId>) -> MemoryOrder {
        let (is_load, is_fence) = (matches!(atomic, Atomic::Load | Atomic::LoadTo), atomic == Atomic::ThreadFence);
        match order.and_then(|&order| self.tree.as_int(order)) {
            Some(0) => MemoryOrder::Relaxed,
            Some(1 | 2) if is_load || is_fence => MemoryOrder::Acquire,
            Some(3) if !is_load => MemoryOrder::Release,
            Some(4) if is_fence => MemoryOrder::AcquireRelease,
            _ => MemoryOrder::SequentiallyConsistent,
        }
    }

    fn atomic_access(
        &mut self,
        atomic: Atomic,
        order: MemoryOrder,
        arguments: &[ExprId],
        steps: &mut Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        use Atomic::*;
        let address = self.value(arguments[0]);
        let declared = self.types.pointee(self.ty(address)).unwrap_or(Ty::VOID);
        let ty = match atomic {
            _ if self.types.pointee(self.ty(address)).is_none() => Ty::VOID,
            TestAndSet | Clear => Ty::of(Arithmetic::UnsignedChar),
            _ => declared.unqualified(),
        };
        if !self.types.is_complete(ty) {
            return self.wrong_type(address, "an atomic operation needs a pointer to an object");
        }
        let pointer = self.types.pointer_to(ty);
        let address = self.conversion(address, pointer, false, span);
        let value = |checker: &mut Self, index: usize| match atomic {
            StoreFrom | ExchangeThrough | CompareExchangeThrough => checker.object_through(arguments[index], ty),
            _ => checker.cast(ty, arguments[index], span),
        };
        let effect = match atomic {
            Load => return self.atomic_load(address, ty, order),
            LoadTo => {
                let (target, value) = (self.object_through(arguments[1], ty), self.atomic_load(address, ty, order));
                self.assign(span, target, value)
            }
            Store | StoreFrom | Clear | Release => {
                let new = if arguments.len() > 1 { value(self, 1) } else { self.int(0, Ty::INT, span) };
                self.atomic_store(address, ty, new, order)
            }
            Exchange => {
                let new = value(self, 1);
                return self.exchange(address, new, steps);
            }
            ExchangeThrough => {
                let new = value(self, 1);
                let (target, old) = (self.object_through(arguments[2], ty), self.exchange(address, new, steps));
                self.assign(span, target, old)
            }
            TestAndSet => {
                let one = self.int(1, ty, span);
                let old = self.exchange(address, one, steps);
                return self.convert(old, Ty::BOOL);
            }
            CompareExchange | CompareExchangeThrough => {
                let (expected, new) = (self.object_through(arguments[1], ty), value(self, 2));
                return self.compare_exchange(address, expected, new, steps);
            }
            SwapIfEqual | DidSwapIfEqual => {
                let (expected, new) = (value(self, 1), value(self, 2));
                let found = self.hold_as(expected, ty, steps);
                let did_swap = self.compare_exchange(address, found, new, steps);
                return if atomic == DidSwapIfEqual { did_swap } else { self.comma(span, did_swap, found) };
            }
            FetchThen(op) | ThenFetch(op) => {
                let object = self.object_through(address, ty.with(Qualifiers::ATOMIC));
                return self.atomic_update(
                    op,
                    atomic == FetchThen(op),
                    object,
                    arguments[1],
                    declared.has(Qualifiers::ATOMIC),
                );
            }
            ThreadFence | SignalFence | IsLockFree => unreachable!("these touch no object"),
        };
        self.cast(Ty::VOID, effect, span)
    }

    fn atomic_load(&mut self, address: ExprId, ty: Ty, order: MemoryOrder) -> ExprId {
        let span = self.span(address);
        if self.types.is_scalar(ty) {
            return self.intrinsic(Intrinsic::Ordered(Op::Load, order), &[address], ty, span);
        }
        let object = self.object_through(address, ty.with(Qualifiers::ATOMIC));
        self.conversion(object, ty, false, span)
    }

    fn atomic_store(&mut self, address: ExprId, ty: Ty, value: ExprId, order: MemoryOrder) -> ExprId {
        let span = self.span(address);
        if self.types.is_scalar(ty) {
            let value = self.operand(value, ty);
            return self.intrinsic(Intrinsic::Ordered(Op::Store, order), &[address, value], Ty::VOID, span);
        }
        let object = self.object_through(address, ty.with(Qualifiers::ATOMIC));
        self.assign(span, object, value)
    }

    /// Gives the old value.
    fn exchange(&mut self, address: ExprId, new: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let (ty, span) = (self.ty(new).unqualified(), self.span(address));
        let variable = self.hold_as(new, ty, steps);
        let wanted = self.address(variable, span);
        let old = self.new_local(None, ty, span, LocalFlags::USED);
        let old = self.leaf(ExprKind::Local(old), ty, span);
        let result = self.address(old, span);
        let exchange = self.intrinsic(Intrinsic::Exchange, &[address, wanted, result], Ty::VOID, span);
        self.comma(span, exchange, old)
    }

    /// Stores `new` if `*address` equals the object `expected`, and otherwise sets that to what was there.
    fn compare_exchange(&mut self, address: ExprId, expected: ExprId, new: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let span = self.span(address);
        let new = self.hold_as(new, self.ty(new).unqualified(), steps);
        let [expected, new] = [expected, new].map(|object| self.address(object, span));
        self.intrinsic(Intrinsic::CompareExchange, &[address, expected, new], Ty::BOOL, span)
    }

    /// `*(ty *) pointer`
    fn object_through(&mut self, pointer: ExprId, ty: Ty) -> ExprId {
        let (span, to) = (self.span(pointer), self.types.pointer_to(ty));
        let pointer = self.cast(to, pointer, span);
        self.deref(span, pointer)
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
}
