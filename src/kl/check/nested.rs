//! Functions in blocks. Each is known throughout its block, and sees the items around it but not the variables.

use super::*;
use crate::kl::program::Item;

impl Checker<'_, '_> {
    /// Brings the functions among a block's `statements` into scope.
    pub(super) fn declare_functions(&mut self, statements: &[ExprId]) {
        let (ast, mut idents) = (self.ast, Vec::new());
        for &statement in statements {
            let ExprKind::Function(item) = ast[statement].kind else { continue };
            let item = ast[item][0];
            if self.is_library {
                return self.report(Diagnostic::error(item.ident.span, "the library has no functions in blocks"));
            }
            let declared = self.program.nested_function(self.scope.module, item);
            if let Item::Function(function) = declared {
                self.nested_functions.push(function);
            }
            self.declare_item(item.ident.name, declared);
            idents.push(item.ident);
        }
        self.program.refuse_repeats(idents.iter().copied(), "function");
        self.show_items_to_functions();
    }

    /// Brings a function or a constant into scope, where it hides any variable of its name.
    pub(super) fn declare_item(&mut self, name: Name, item: Item) {
        self.scope.inner.push((name, item));
        self.hidden.push((name, self.variables.remove(&name)));
    }

    /// Lets the functions of the innermost block see what has been declared so far, type parameters aside.
    pub(super) fn show_items_to_functions(&mut self) {
        for &function in &self.nested_functions {
            let items = self.scope.inner.iter().filter(|entry| !matches!(entry.1, Item::Type(_)));
            self.program.surroundings.entry(function).or_default().items = items.copied().collect();
        }
    }

    /// The function is checked by itself, later. This only notes the variables that it might be meant to use.
    pub(super) fn function_statement(&mut self, item: ast::Item, span: Span) -> NodeId {
        if !self.is_library
            && let Item::Function(function) = self.program.nested_function(self.scope.module, item)
        {
            let variables = self.variables.iter().map(|(&name, &local)| (name, self.tree[local].span)).collect();
            self.program.surroundings.entry(function).or_default().variables = variables;
        }
        self.unit(span)
    }

    /// Where a function around this one declares a variable called `name`.
    pub(super) fn variable_outside(&self, name: Name) -> Option<Span> {
        let function = self.program.instances[self.program.current?].function;
        let variables = &self.program.surroundings.get(&function)?.variables;
        variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1)
    }
}
