//! What the checker finds out about each name, written down for an editor.
//!
//! A build takes no notes, and pays one test at each name for the possibility.

use rustc_hash::FxHashSet;

use super::{DefinitionId, FunctionId, Item, ModuleId, Program, Scope};
use crate::intern::Name;
use crate::kl::syntax::ast::Ident;
use crate::kl::tree::{Local, Role};
use crate::kl::types::Ty;
use crate::source::{Pos, Span};

#[derive(Default)]
pub struct Notes {
    /// In the order of checking. A name in a generic function has one for each instance.
    pub mentions: Vec<Mention>,
    /// Each method that an interface asks for, with each method that was found to meet it.
    pub implementations: FxHashSet<(FunctionId, FunctionId)>,
    /// Where a name is being typed, if one is.
    pub cursor: Pos,
    /// What that name was looked for in.
    pub contexts: Vec<Context>,
}

/// A name in the source, and what it stands for.
#[derive(Clone, Copy)]
pub struct Mention {
    pub ident: Ident,
    pub symbol: Symbol,
    /// The type of a variable, a field or a built-in constant.
    pub ty: Ty,
}

#[derive(Clone, Copy)]
pub enum Symbol {
    /// With the place that declares it, as for a type parameter and a label.
    Variable(Span, Role),
    TypeParameter(Span),
    Label(Span),
    Item(Item),
    /// A function that is called on a value, which is then its first argument.
    Method(FunctionId),
    /// A struct has one variant.
    Field {
        definition: DefinitionId,
        variant: u32,
        number: u32,
    },
    /// What the compiler itself provides, such as `println`, `len` and `i64.MAX`.
    Builtin,
}

/// Where a name is looked for, which tells what other names could stand there.
pub enum Context {
    Expression(Scope, Vec<Local>),
    Type(Scope),
    /// A pattern for values of this type.
    Pattern(Scope, Ty),
    /// After `module.`
    Module {
        module: ModuleId,
        from: ModuleId,
    },
    /// After `value.`
    Value {
        ty: Ty,
        from: ModuleId,
    },
    /// After `Type.`
    Owner {
        ty: Ty,
        from: ModuleId,
    },
    /// After `(a..b).`
    Range,
    /// After `break` or `continue`, in the loops that have these. Another context may follow, for a loop's value.
    Labels(Vec<Name>),
    /// In a literal or a pattern, beside the fields that are `given`.
    Fields {
        ty: Ty,
        variant: u32,
        given: Vec<Name>,
        from: ModuleId,
    },
}

impl Program<'_> {
    #[inline]
    pub fn mention(&mut self, ident: Ident, symbol: Symbol, ty: Ty) {
        if let Some(notes) = &mut self.notes {
            notes.add(Mention { ident, symbol, ty });
        }
    }

    #[inline]
    pub fn mention_item(&mut self, ident: Ident, item: Item) {
        self.mention(ident, Symbol::Item(item), Ty::UNKNOWN);
    }

    /// Whether `ident` is the name that is being typed.
    #[inline]
    pub fn is_at_cursor(&self, ident: Ident) -> bool {
        self.notes.as_ref().is_some_and(|notes| (ident.span.start..ident.span.end).contains(&notes.cursor))
    }

    #[cold]
    pub fn note_context(&mut self, context: Context) {
        if let Some(notes) = &mut self.notes {
            notes.contexts.push(context);
        }
    }
}

impl Notes {
    #[cold]
    fn add(&mut self, mention: Mention) {
        self.mentions.push(mention);
    }
}
