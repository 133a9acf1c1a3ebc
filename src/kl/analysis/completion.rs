//! What could be typed at the cursor: the names among which the checker looked for the one that stands there.

use super::words::{Site, resembles};
use super::{Analysis, Description, Kind};
use crate::intern::Name;
use crate::kl::names;
use crate::kl::program::{Context, Item, Mention, ModuleId, Scope, Symbol};
use crate::kl::syntax::KEYWORDS;
use crate::kl::syntax::ast::Ident;
use crate::kl::types::{Shape, Ty};
use crate::source::Span;

/// An editor asks again when more has been typed.
const MOST_COMPLETIONS: usize = 500;

/// The words that are keywords only where they start something.
const SOFT_KEYWORDS: [&str; 3] = ["defer", "interface", "test"];

#[derive(Default)]
pub struct Completions {
    /// The likeliest kinds first.
    pub items: Vec<Description>,
    pub has_more: bool,
}

/// Without a symbol, it is a keyword.
pub(super) struct Candidate {
    name: Name,
    symbol: Option<Symbol>,
    ty: Ty,
}

impl Candidate {
    fn new(name: Name, symbol: Symbol) -> Candidate {
        Candidate { name, symbol: Some(symbol), ty: Ty::UNKNOWN }
    }
}

impl Analysis<'_> {
    pub(super) fn completions(&mut self, mut candidates: Vec<Candidate>, typed: &str) -> Completions {
        let names = &self.program.names;
        candidates.retain(|candidate| resembles(names.text(candidate.name), typed));
        // A stable sort leaves the innermost of each name first.
        candidates.sort_by_key(|candidate| names.text(candidate.name));
        candidates.dedup_by_key(|candidate| candidate.name);
        candidates.sort_by_cached_key(|candidate| {
            let kind = candidate.symbol.map_or(Kind::Keyword, |symbol| self.kind(symbol));
            (!names.text(candidate.name).starts_with(typed), kind)
        });
        let mut completions = Completions { items: Vec::new(), has_more: candidates.len() > MOST_COMPLETIONS };
        for Candidate { name, symbol, ty } in candidates.into_iter().take(MOST_COMPLETIONS) {
            completions.items.push(match symbol {
                Some(symbol) => self.describe(Mention { ident: Ident { name, span: Span::NONE }, symbol, ty }),
                None => Description::new(self.program.names.text(name), Kind::Keyword),
            });
        }
        completions
    }

    pub(super) fn candidates(&mut self, module: ModuleId, site: &Site) -> Vec<Candidate> {
        let contexts = self.program.notes.as_mut().map(|notes| std::mem::take(&mut notes.contexts)).unwrap_or_default();
        if contexts.is_empty() {
            return match site {
                Site::Type => self.types_in(&Scope::of(module)),
                Site::Statement => self.keywords(),
                _ => Vec::new(),
            };
        }
        let mut candidates = Vec::new();
        for context in contexts {
            let has_more = matches!(context, Context::Labels(_));
            candidates.extend(self.candidates_in(context));
            if !candidates.is_empty() && !has_more {
                break;
            }
        }
        candidates
    }

    fn candidates_in(&mut self, context: Context) -> Vec<Candidate> {
        match context {
            Context::Expression(scope, variables) => {
                let mut candidates = Vec::new();
                for local in variables {
                    let symbol = Some(Symbol::Variable(local.span, local.role));
                    candidates.push(Candidate { name: local.name, symbol, ty: local.ty });
                }
                candidates.extend(self.items_in(&scope));
                candidates.extend(self.builtins(&[
                    "print",
                    "println",
                    "eprint",
                    "eprintln",
                    "panic",
                    "address_of",
                    "syscall",
                ]));
                candidates.extend(self.keywords());
                candidates
            }
            Context::Type(scope) => self.types_in(&scope),
            Context::Pattern(scope, ty) => self.patterns_for(ty, &scope),
            Context::Module { module, from } => {
                let is_inside = self.program.is_inside(from, module);
                let visible = self.program.modules[module].scope.iter().filter(|entry| entry.1.is_public || is_inside);
                let visible: Vec<(Name, Item)> = visible.map(|(&name, declared)| (name, declared.item)).collect();
                visible
                    .into_iter()
                    .map(|(name, item)| Candidate::new(name, Symbol::Item(self.program.loaded(item))))
                    .collect()
            }
            Context::Value { ty, from } => self.members_of_value(ty, from),
            Context::Owner { ty, from } => self.members_of_type(ty, from),
            Context::Range => self.builtins(&["rev", "step", "map", "filter", "to_list"]),
            Context::Labels(labels) => {
                labels.into_iter().map(|label| Candidate::new(label, Symbol::Label(Span::NONE))).collect()
            }
            Context::Fields { ty, variant, given, from } => {
                let mut fields = self.fields(ty, variant, from);
                fields.retain(|field| !given.contains(&field.name));
                fields
            }
        }
    }

    fn keywords(&mut self) -> Vec<Candidate> {
        let words = KEYWORDS.iter().map(|keyword| keyword.0).chain(SOFT_KEYWORDS);
        words.map(|word| Candidate { name: self.intern(word), symbol: None, ty: Ty::UNKNOWN }).collect()
    }

    fn builtins(&mut self, words: &[&str]) -> Vec<Candidate> {
        words.iter().map(|word| Candidate::new(self.intern(word), Symbol::Builtin)).collect()
    }

    fn intern(&mut self, word: &str) -> Name {
        self.program.names.intern(word.as_bytes())
    }

    fn items_in(&mut self, scope: &Scope) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &(name, item) in scope.inner.iter().rev() {
            let is_parameter = matches!(item, Item::Type(_)) && name != names::SELF_TYPE;
            candidates.push(Candidate::new(
                name,
                if is_parameter { Symbol::TypeParameter(Span::NONE) } else { Symbol::Item(item) },
            ));
        }
        let words: Vec<String> = self.program.names_in_scope(scope.module).map(str::to_owned).collect();
        for word in words {
            let name = self.intern(&word);
            if let Some(item) = self.program.lookup(scope.module, name) {
                candidates.push(Candidate::new(name, Symbol::Item(item)));
            }
        }
        candidates
    }

    /// With the modules, which may have more.
    fn types_in(&mut self, scope: &Scope) -> Vec<Candidate> {
        let mut candidates = self.items_in(scope);
        candidates.retain(|candidate| match candidate.symbol {
            Some(Symbol::Item(item)) => self.program.arity(item).is_some() || matches!(item, Item::Module(_)),
            _ => true,
        });
        candidates
    }

    /// The variants of `ty`, as a pattern writes them, or else what may lead to a pattern for it.
    fn patterns_for(&mut self, ty: Ty, scope: &Scope) -> Vec<Candidate> {
        let Some(definition) = self.program.types.definition(ty) else {
            let mut constants = self.items_in(scope);
            constants.retain(|candidate| candidate.symbol.is_some_and(|symbol| self.kind(symbol) == Kind::Constant));
            return constants;
        };
        if !self.program.is_enum(ty) {
            return self.types_in(scope);
        }
        // The program may know the enum by its own name or another, or through a module.
        let is_the_enum = |candidate: &Candidate| matches!(candidate.symbol, Some(Symbol::Item(Item::Definition(found))) if found == definition);
        let owner = self.items_in(scope).into_iter().find(is_the_enum).map(|candidate| candidate.name);
        let mut candidates = Vec::new();
        for variant in 0..self.program.variant_count(ty) {
            let mut path = self.program.variant_name(ty, variant);
            if let (Some(owner), Some((_, own))) = (owner, path.rsplit_once('.')) {
                path = format!("{}.{own}", self.program.names.text(owner));
            }
            candidates.push(Candidate::new(self.intern(&path), Symbol::Item(Item::Variant(definition, variant))));
        }
        candidates
    }

    fn members_of_value(&mut self, ty: Ty, from: ModuleId) -> Vec<Candidate> {
        let mut candidates = match self.program.types.shape(ty) {
            Shape::Defined(_) if !self.program.is_enum(ty) => self.fields(ty, 0, from),
            Shape::Array(_) => self.builtins(&["len", "enumerate"]),
            Shape::Tuple => self.tuple_fields(ty),
            _ => Vec::new(),
        };
        for name in self.program.method_names(ty, from) {
            if let Some(Item::Function(function)) = self.program.method(ty, name)
                && self.program.signature(function).has_self
            {
                candidates.push(Candidate::new(name, Symbol::Method(function)));
            }
        }
        candidates
    }

    fn members_of_type(&mut self, ty: Ty, from: ModuleId) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        if let Some(definition) = self.program.types.definition(ty).filter(|_| self.program.is_enum(ty)) {
            for (variant, member) in (0..).zip(self.program.members(definition)) {
                candidates.push(Candidate::new(member.ident.name, Symbol::Item(Item::Variant(definition, variant))));
            }
        }
        let limits: &[&str] = match ty {
            _ if ty.is_integer() => &["MAX", "MIN"],
            _ if ty.is_float() => &["MAX", "MIN", "EPSILON", "INFINITY", "NEG_INFINITY", "NAN"],
            _ => &[],
        };
        candidates.extend(self.builtins(limits).into_iter().map(|limit| Candidate { ty, ..limit }));
        for name in self.program.method_names(ty, from) {
            candidates.extend(self.program.method(ty, name).map(|item| Candidate::new(name, Symbol::Item(item))));
        }
        candidates
    }

    /// Those of a struct, or of one variant, that code in `from` may name.
    fn fields(&mut self, ty: Ty, variant: u32, from: ModuleId) -> Vec<Candidate> {
        let Some(definition) = self.program.types.definition(ty) else { return Vec::new() };
        let (names, types) = (self.program.field_names(ty, variant), self.program.field_types(ty, variant));
        let sees_all =
            self.program.is_enum(ty) || self.program.is_inside(from, self.program.definitions[definition].module);
        let mut candidates = Vec::new();
        for (number, (name, ty)) in (0..).zip(names.unwrap_or_default().into_iter().zip(types)) {
            if sees_all || self.program.members(definition)[number as usize].is_public {
                candidates.push(Candidate { name, symbol: Some(Symbol::Field { definition, variant, number }), ty });
            }
        }
        candidates
    }

    /// They have no declarations, and are described as variables are.
    fn tuple_fields(&mut self, ty: Ty) -> Vec<Candidate> {
        let symbol = Some(Symbol::Variable(Span::NONE, crate::kl::tree::Role::Binding));
        let types = self.program.field_types(ty, 0).into_iter().enumerate();
        types.map(|(number, ty)| Candidate { name: self.intern(&number.to_string()), symbol, ty }).collect()
    }
}
