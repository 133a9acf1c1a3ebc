//! The names that the checker has no need to look up: declarations, imports, labels and type parameters.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::intern::Name;
use crate::kl::names;
use crate::kl::pool::Run;
use crate::kl::program::{DefinitionId, FunctionId, Item, Mention, ModuleId, Purpose, Symbol};
use crate::kl::syntax::ast::{self, Ast, Body, ExprKind, Ident, ItemKind};
use crate::kl::tree::Role;
use crate::kl::types::Ty;
use crate::source::{Pos, Span};

/// Names that are each known throughout one stretch of the source.
#[derive(Default)]
struct Scopes(FxHashMap<Name, Vec<Scoped>>);

struct Scoped {
    extent: Span,
    declaration: Span,
}

impl Scopes {
    fn declare(&mut self, ident: Ident, extent: Span) {
        self.0.entry(ident.name).or_default().push(Scoped { extent, declaration: ident.span });
    }

    fn sort(&mut self) {
        for namesakes in self.0.values_mut() {
            namesakes.sort_by_key(|scoped| scoped.extent.start);
        }
    }

    /// The innermost declaration of `ident`, once all are sorted.
    fn find(&self, ident: Ident) -> Option<Span> {
        let namesakes = self.0.get(&ident.name)?;
        let begun = namesakes.partition_point(|scoped| scoped.extent.start <= ident.span.start);
        let innermost = namesakes[..begun].iter().rfind(|scoped| ident.span.end <= scoped.extent.end)?;
        Some(innermost.declaration)
    }
}

impl Analysis<'_> {
    /// What has been noted in `modules`, which are sorted, and all that they declare.
    pub(super) fn mentions_in(&mut self, modules: &[ModuleId]) -> Vec<Mention> {
        let mut type_parameters = Scopes::default();
        for &module in modules {
            self.mention_imports(module);
            self.mention_labels(module);
            let ast = Rc::clone(&self.program.modules[module].ast);
            for item in ast.items.iter().filter(|item| !matches!(item.kind, ItemKind::Function(_))) {
                self.mention_generics(&ast, item, &mut type_parameters);
            }
        }
        self.mention_items(|module| modules.binary_search(&module).is_ok(), &mut type_parameters);
        type_parameters.sort();

        let mut files: Vec<Pos> = modules.iter().map(|&module| self.program.modules[module].file.pos(0)).collect();
        files.sort();
        let is_wanted =
            |pos: Pos| self.program.sources.file_of(pos).is_some_and(|file| files.binary_search(&file.pos(0)).is_ok());
        let mentions = self.notes().mentions.iter().filter(|mention| is_wanted(mention.ident.span.start));
        mentions.filter_map(|&mention| self.refined(mention, &type_parameters)).collect()
    }

    /// Leaves out what the compiler made up, and tells apart the things that the checker knows only as types.
    fn refined(&self, mut mention: Mention, type_parameters: &Scopes) -> Option<Mention> {
        if mention.ident.name == names::EMPTY {
            return None;
        }
        mention.ident.span = self.without_parentheses(mention.ident)?;
        mention.symbol = match mention.symbol {
            Symbol::Item(Item::Error) => return None,
            Symbol::Item(Item::Type(_)) if let Some(declaration) = type_parameters.find(mention.ident) => {
                Symbol::TypeParameter(declaration)
            }
            Symbol::Item(Item::Type(ty)) if let Some(definition) = self.program.types.definition(ty) => {
                Symbol::Item(Item::Definition(definition))
            }
            Symbol::Variable(span, role) => {
                Symbol::Variable(self.without_parentheses(Ident { span, ..mention.ident })?, role)
            }
            symbol => symbol,
        };
        Some(mention)
    }

    /// The place of a name itself. That of the pattern `(x)` includes its parentheses.
    fn without_parentheses(&self, ident: Ident) -> Option<Span> {
        let name = self.program.names.bytes(ident.name);
        if (ident.span.end.0 - ident.span.start.0) as usize == name.len() {
            return Some(ident.span);
        }
        let offset = memchr::memmem::find(self.program.sources.text(ident.span), name)?;
        Some(Span::new(Pos(ident.span.start.0 + offset as u32), name.len() as u32))
    }

    fn mention_items(&mut self, is_wanted: impl Fn(ModuleId) -> bool, type_parameters: &mut Scopes) {
        for id in self.program.functions.indices() {
            if is_wanted(self.program.functions[id].module) {
                self.mention_function(id, type_parameters);
            }
        }
        for id in self.program.definitions.indices() {
            if is_wanted(self.program.definitions[id].module) {
                self.mention_definition(id);
            }
        }
        let program = &self.program;
        let mut others = Vec::new();
        others.extend(program.globals.iter_enumerated().map(|(id, it)| (it.module, it.ident, Item::Global(id))));
        others.extend(program.aliases.iter_enumerated().map(|(id, it)| (it.module, it.item.ident, Item::Alias(id))));
        for (id, interface) in program.interfaces.iter_enumerated() {
            others.push((interface.module, interface.item.ident, Item::Interface(id)));
        }
        for (module, ident, item) in others {
            if is_wanted(module) {
                self.program.mention_item(ident, item);
            }
        }
    }

    fn mention_function(&mut self, id: FunctionId, type_parameters: &mut Scopes) {
        let function = &self.program.functions[id];
        if matches!(function.purpose, Purpose::Script | Purpose::Test) {
            return;
        }
        let (item, body) = (function.item, function.syntax.body);
        let ast = Rc::clone(&self.program.modules[function.module].ast);
        self.program.mention_item(item.ident, Item::Function(id));
        self.mention_generics(&ast, &item, type_parameters);
        // With a body, they are its variables.
        if matches!(body, Body::Extern | Body::Required) {
            let parameters = self.program.signature(id).parameters;
            for index in 0..parameters.len() {
                let parameter = self.program.parameters[parameters][index];
                let role = if parameter.is_inout { Role::InoutParameter } else { Role::Parameter };
                self.program.mention(parameter.ident, Symbol::Variable(parameter.ident.span, role), parameter.ty);
            }
        }
    }

    fn mention_definition(&mut self, definition: DefinitionId) {
        let crate::kl::program::Definition { module, item, is_enum, members, .. } =
            self.program.definitions[definition];
        let ast = Rc::clone(&self.program.modules[module].ast);
        self.program.mention_item(item.ident, Item::Definition(definition));
        self.program.variants(definition);
        for (index, member) in (0..).zip(&ast[members]) {
            if is_enum {
                self.program.mention_item(member.ident, Item::Variant(definition, index));
                self.mention_variant_fields(&ast, member.field_names, definition, index);
            } else {
                self.program.mention(
                    member.ident,
                    Symbol::Field { definition, variant: 0, number: index },
                    Ty::UNKNOWN,
                );
            }
        }
    }

    fn mention_variant_fields(&mut self, ast: &Ast, fields: Run<Ident>, definition: DefinitionId, variant: u32) {
        for (number, &ident) in (0..).zip(&ast[fields]) {
            self.program.mention(ident, Symbol::Field { definition, variant, number }, Ty::UNKNOWN);
        }
    }

    fn mention_generics(&mut self, ast: &Ast, item: &ast::Item, type_parameters: &mut Scopes) {
        for generic in &ast[item.generics] {
            self.program.mention(generic.ident, Symbol::TypeParameter(generic.ident.span), Ty::UNKNOWN);
            type_parameters.declare(generic.ident, item.span);
        }
    }

    fn mention_imports(&mut self, module: ModuleId) {
        let ast = Rc::clone(&self.program.modules[module].ast);
        for item in &ast.items {
            let ItemKind::Import(path, _) = item.kind else { continue };
            let declared = self.program.modules[module].scope[&item.ident.name];
            if declared.span != item.ident.span {
                continue;
            }
            let source = match declared.item {
                Item::Import(import) => self.program.imports[import].source,
                whole => whole,
            };
            for (ident, item) in [(ast[path][path.len() - 1], source), (item.ident, declared.item)] {
                let item = self.program.loaded(item);
                self.program.mention_item(ident, item);
            }
        }
    }

    fn mention_labels(&mut self, module: ModuleId) {
        let ast = Rc::clone(&self.program.modules[module].ast);
        let (mut labels, mut idents) = (Scopes::default(), Vec::new());
        for expr in &ast.exprs {
            match expr.kind {
                ExprKind::Labelled(label, _) => {
                    labels.declare(label, expr.span);
                    idents.push(label);
                }
                ExprKind::Break(Some(label)) | ExprKind::Continue(Some(label)) => idents.push(label),
                _ => {}
            }
        }
        labels.sort();
        for ident in idents {
            if let Some(declaration) = labels.find(ident) {
                self.program.mention(ident, Symbol::Label(declaration), Ty::UNKNOWN);
            }
        }
    }
}
