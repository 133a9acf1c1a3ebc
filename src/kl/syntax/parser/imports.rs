//! Imports.

use super::TokenKind::*;
use super::{Ident, Item, ItemKind, Parsed, Parser, Reported, Several};
use crate::kl::pool::Run;
use crate::source::Span;

impl Parser<'_> {
    /// `import = "import" name ("." name)* (rename | "." "{" list(name rename) "}") ";"`, after the keyword.
    ///
    /// Each name that is declared becomes an item of its own. This gives the last, and adds the others to the file.
    pub(super) fn import(&mut self, is_public: bool, start: Span) -> Parsed<Item> {
        let path = self.module_path()?;
        let mut names = Several::new();
        if self.eat(OpenBrace) {
            if self.kind() == CloseBrace {
                return Err(self.expected("the name of an item"));
            }
            names = self.list(CloseBrace, |parser| {
                let member = parser.ident("the name of an item")?;
                Ok((parser.rename(member)?, Some(member)))
            })?;
            if names.is_empty() {
                return Err(Reported);
            }
        } else {
            names.push((self.rename(path[path.len() - 1])?, None));
        }
        self.semicolon()?;
        let (path, span) = (self.ast.idents.add(path), self.since(start));
        for (ident, member) in names {
            let kind = ItemKind::Import(path, member);
            self.ast.items.push(Item { kind, ident, generics: Run::EMPTY, is_public, span });
        }
        Ok(self.ast.items.pop().expect("there is at least one name"))
    }

    /// Stops at a `{` after a dot.
    fn module_path(&mut self) -> Parsed<Several<Ident>> {
        let mut path = Several::new();
        while path.is_empty() || self.eat(Dot) && self.kind() != OpenBrace {
            let help = match self.kind() {
                Star if !path.is_empty() => "name the items: `import module.{First, second};`",
                String | OpenParen | OpenBrace | Star => {
                    "write `import std.io;`, or `import name;` for the file `name.kl`"
                }
                Dot | DotDot => "a path starts beside this file or beside the program's root file",
                _ => {
                    path.push(self.ident("the name of a module")?);
                    continue;
                }
            };
            return Err(self.report(self.mismatch("the name of a module").help(help)));
        }
        if self.kind() == OpenBrace && self.previous().kind != Dot {
            return Err(self.expected("`.` or `;`"));
        }
        Ok(path)
    }

    /// `rename = ("as" name)?`
    fn rename(&mut self, own_name: Ident) -> Parsed<Ident> {
        if self.eat(As) { self.ident("a name") } else { Ok(own_name) }
    }
}
