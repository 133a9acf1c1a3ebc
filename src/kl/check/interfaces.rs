//! Values that become interfaces.

use super::*;

impl Checker<'_, '_> {
    pub(super) fn is_interface(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Shape::Interface(_))
    }

    /// Whether `to` is an interface that `from`, which is another type, has.
    #[inline]
    pub(super) fn has_interface(&mut self, from: Ty, to: Ty) -> bool {
        let types = &self.program.types;
        self.is_interface(to)
            && from != to
            && types.is_complete(from)
            && types.is_complete(to)
            && self.program.methods_for(from, to, Some(self.scope.module)).is_some()
    }

    /// Converts `node`, in place, to an interface that it has. The operand of the conversion is a reference to the
    /// value itself: the one that was given, or else one to a copy.
    pub(super) fn convert_to_interface(&mut self, node: NodeId, interface: Ty) {
        let original @ Node { ty, span, .. } = self.tree[node];
        let mut reference = self.tree.nodes.push(original);
        if self.shape(ty) != Shape::Reference {
            let boxed = self.program.types.intern(Shape::Reference, &[ty]);
            reference = self.node(Kind::New(reference), boxed, span);
        }
        while self.shape(self.program.types.element(self.ty(reference))) == Shape::Reference {
            reference = self.dereference(reference, span);
        }
        self.tree.nodes[node] = Node { kind: Kind::Convert(reference), ty: interface, ..original };
        // Its methods are now in use, though no call names them.
        self.program.grant(ty, interface);
        for (function, values) in self.program.methods_for(ty, interface, None).unwrap_or_default() {
            self.program.instantiate(function, &values, span);
        }
    }

    /// The error for a value that does not have the interface that is wanted.
    #[cold]
    pub(super) fn lacking_interface(&mut self, node: NodeId, interface: Ty) -> Option<Diagnostic> {
        let (Node { ty, span, .. }, types) = (self.tree[node], &self.program.types);
        if !self.is_interface(interface) || !types.is_complete(interface) || !types.is_complete(ty) {
            return None;
        }
        Some(self.program.lacking(ty, interface, span, self.scope.module))
    }
}
