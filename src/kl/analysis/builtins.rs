//! The functions and methods that the compiler itself provides. `lib/doc` declares them, as it does for `klc doc`.

use super::Analysis;
use crate::kl::syntax;
use crate::kl::syntax::ast::{Ast, Function, Ident, Item, ItemKind};

const FILES: [&str; 3] = ["doc/builtins.kl", "doc/arrays.kl", "doc/others.kl"];

pub(super) struct Declaration {
    pub ast: Ast,
    pub item: Item,
    pub function: Function,
    pub is_method: bool,
}

impl Analysis<'_> {
    pub(super) fn builtin_declaration(&self, name: &str) -> Option<Declaration> {
        for path in FILES {
            let file = self.program.sources.library_file(path, (self.library)(path)?).ok()?;
            let ast = syntax::parse_alone(file).ok()?;
            let is_wanted = |ident: Ident| self.text(ident.span) == name;
            let found = ast.items.iter().find_map(|item| match item.kind {
                ItemKind::Impl(_, methods) => Some((*ast[methods].iter().find(|it| is_wanted(it.ident))?, true)),
                _ => is_wanted(item.ident).then_some((*item, false)),
            });
            if let Some((item @ Item { kind: ItemKind::Function(function), .. }, is_method)) = found {
                return Some(Declaration { ast, item, function, is_method });
            }
        }
        None
    }
}
