//! What `_FORTIFY_SOURCE` needs. With it, the machine's headers wrap `strcpy` and its like in inline functions:
//!
//! ```text
//! char *strcpy(char *to, const char *from) { return __builtin___strcpy_chk(to, from, __builtin_object_size(to, 1)); }
//! ```
//!
//! The size is that of the caller's argument, so lowering makes a copy of the wrapper for each call that knows one.

use super::*;
use crate::c::attributes::Marks;
use crate::c::extent::Extent;

/// For the name of a checking function whose last argument is the room in its first: the function that it guards.
pub fn guarded_function(name: &str) -> Option<&str> {
    name.strip_prefix("__")?.strip_suffix("_chk").filter(|plain| !plain.ends_with("printf"))
}

impl Checker<'_> {
    pub(super) fn object_size(&mut self, pointer: ExprId, kind: ExprId, span: Span) -> ExprId {
        let kind = self.integer_constant(kind, "the kind of size").unwrap_or(0) as i64;
        let pointer = self.value(pointer);
        if let Some(position) = self.wrapper_parameter(pointer) {
            self.tree.asks_for_extents = true;
            let arguments = [position as i64, kind].map(|number| self.int(number, Ty::INT, span));
            return self.intrinsic(Intrinsic::ArgumentExtent, &arguments, Ty::SIZE, span);
        }
        let extent = Extent::of(pointer, &self.tree, &self.types, &self.globals);
        self.int(extent.answer(kind), Ty::SIZE, span)
    }

    /// Which parameter of a wrapper the pointer is. Only the library's are trusted not to have changed it.
    fn wrapper_parameter(&self, pointer: ExprId) -> Option<usize> {
        let ExprKind::Local(local) = self.tree[self.tree.unconverted(pointer)].kind else { return None };
        let function = &self.globals[self.function.global?];
        if !function.attributes.has(Marks::ALWAYS_INLINE)
            || !self.input.is_system(self.input.file_pos(function.span.start))
        {
            return None;
        }
        self.tree.parameters.iter().position(|parameter| parameter.0 == local)
    }

    /// `there is room, or no telling ? plain(arguments) : checking(arguments, room)`, which the optimiser often decides.
    pub(super) fn checked_call(&mut self, id: GlobalId, callee: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        let name =
            self.globals[id].name.and_then(|name| guarded_function(self.text(name))).unwrap_or_default().to_owned();
        let mut steps = Vec::new();
        let mut arguments: Vec<ExprId> = arguments.iter().map(|&argument| self.hold(argument, &mut steps)).collect();
        let list = List::append(&mut self.tree.arguments, arguments.iter().copied());
        let room = arguments.pop().expect("the count has been checked");
        let mut is_safe = self.with_constant(BinaryOp::Eq, room, -1);
        // `strncat` writes its count after what is there already.
        if let [_, _, count] = arguments[..]
            && name != "strncat"
        {
            let fits = self.binary(BinaryOp::Le, span, count, room);
            is_safe = self.logical(false, span, is_safe, fits);
        }
        let plain = self.call_library(&name, &mut arguments, span);
        let checked = self.leaf(ExprKind::Call(callee, list), self.ty(plain), span);
        let result = self.conditional(span, is_safe, Some(plain), checked);
        self.after(steps, result)
    }
}
