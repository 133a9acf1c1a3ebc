//! The tokens, tree and symbols of the user's own files, for the listings.

use rustc_hash::FxHashMap;

use super::check::Checker;
use super::globals::{GlobalFlags, GlobalId, State};
use super::lower::Buffers;
use super::preprocess::{Token, TokenKind};
use super::scope::Meaning;
use super::tree::*;
use super::types::Ty;
use crate::intern::Name;
use crate::ir::{SymbolId, Type, fold};
use crate::outline::{Outline, Storage, SymbolRow, TokenRow, TreeRow};
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Outliner {
    outline: Outline,
    /// The rows of the symbol table that wait for a slot or a symbol.
    locals: FxHashMap<GlobalId, Vec<(usize, LocalId)>>,
    globals: FxHashMap<GlobalId, usize>,
}

impl Outliner {
    /// Records the slots of a function that has just been lowered.
    pub fn place_locals(&mut self, id: GlobalId, function: SymbolId, buffers: &Buffers) {
        for (row, local) in self.locals.remove(&id).unwrap_or_default() {
            self.outline.symbols[row].storage =
                buffers.slot_of(local).map_or(Storage::None, |slot| Storage::Slot { function, slot });
        }
    }
}

/// A part of the tree that has yet to be written.
#[derive(Clone, Copy, Debug)]
enum Node {
    Expr(ExprId),
    Statement(StmtId),
    /// A heading over statements, such as `else`.
    Branch(&'static str, StmtId),
}

impl Checker<'_> {
    fn is_users(&self, span: Span) -> bool {
        span != Span::NONE && !self.input.is_system(self.input.file_pos(span.start))
    }

    fn spelt(&self, ty: Ty) -> String {
        self.types.display(ty, self.input.names())
    }

    fn with_outliner(&mut self, action: impl FnOnce(&Self, &mut Outliner)) {
        if let Some(mut outliner) = self.outliner.take() {
            action(self, &mut outliner);
            self.outliner = Some(outliner);
        }
    }

    #[cold]
    pub fn outline_token(&mut self, &token: &Token) {
        let text = String::from_utf8_lossy(self.input.spelling(token)).into_owned();
        let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        let kind = match token.kind {
            TokenKind::End => return,
            _ if !self.is_users(token.span) => return,
            TokenKind::Identifier => "identifier",
            TokenKind::Number if text.contains(if is_hexadecimal { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] }) => {
                "float"
            }
            TokenKind::Number => "integer",
            TokenKind::Character => "character",
            TokenKind::String => "string",
            kind if kind.is_keyword() => "keyword",
            _ => "punctuation",
        };
        self.with_outliner(|checker, outliner| {
            outliner.outline.tokens.push(TokenRow { span: checker.input.file_span(token.span), kind, text })
        });
    }

    fn symbol_row(&self, name: Name, span: Span, kind: &'static str, ty: Ty) -> SymbolRow {
        let scope = self.function.global.and_then(|id| self.globals[id].name).map_or("global", |name| self.text(name));
        let (span, name) = (self.input.file_span(span), self.text(name).to_owned());
        SymbolRow { span, name, kind, ty: self.spelt(ty), scope: scope.to_owned(), storage: Storage::None }
    }

    /// Lists a name that has just been declared. Locals are listed with their function.
    #[cold]
    pub fn outline_name(&mut self, name: Name, span: Span, meaning: Meaning) {
        let (kind, ty) = match meaning {
            _ if !self.is_users(span) => return,
            Meaning::Typedef(id) => ("type", self.types.without_typedefs(self.declared[id].ty)),
            Meaning::Enumerator(id) => ("constant", self.declared[id].ty),
            Meaning::Global(id) => (self.global_kind(id), self.globals[id].ty),
            _ => return,
        };
        self.with_outliner(|checker, outliner| {
            let rows = &mut outliner.outline.symbols;
            if !matches!(meaning, Meaning::Global(id) if *outliner.globals.entry(id).or_insert(rows.len()) != rows.len()) {
                rows.push(checker.symbol_row(name, span, kind, ty));
            }
        });
    }

    fn global_kind(&self, id: GlobalId) -> &'static str {
        match self.types.is_function(self.globals[id].ty) {
            true => "function",
            false if self.globals[id].has(GlobalFlags::IN_BLOCK) => "static variable",
            false => "variable",
        }
    }

    #[cold]
    pub fn outline_function(&mut self, id: GlobalId) {
        let span = self.globals[id].span;
        if !self.is_users(span) {
            return;
        }
        self.with_outliner(|checker, outliner| {
            let (tree, Outline { tree: rows, symbols, .. }) = (&checker.tree, &mut outliner.outline);
            let label = checker.declaration_label("function", checker.globals[id].name, checker.globals[id].ty);
            rows.push(TreeRow { depth: 0, span: checker.input.file_span(span.to(tree.end)), label });
            let parameters = tree.parameters.iter().map(|&(local, _)| (local, "parameter"));
            let variables =
                tree.locals.iter_enumerated().filter(|(_, local)| !local.flags.contains(LocalFlags::PARAMETER));
            for (local, kind) in parameters.chain(variables.map(|(local, _)| (local, "variable"))) {
                let Local { name, ty, span, .. } = tree.locals[local];
                if kind == "parameter" {
                    rows.push(TreeRow {
                        depth: 1,
                        span: checker.input.file_span(span),
                        label: checker.declaration_label(kind, name, ty),
                    });
                }
                if let Some(name) = name {
                    outliner.locals.entry(id).or_default().push((symbols.len(), local));
                    symbols.push(checker.symbol_row(name, span, kind, ty));
                }
            }
            checker.write_tree(tree.body, 1, rows);
        });
    }

    #[cold]
    pub fn outline_declarations(&mut self, first: Sequence) {
        if first.is_some_and(|id| self.is_users(self.tree.statements[id].span)) {
            self.with_outliner(|checker, outliner| checker.write_tree(first, 0, &mut outliner.outline.tree));
        }
    }

    pub fn finish_outline(&mut self) -> Option<Outline> {
        let Outliner { mut outline, globals, .. } = self.outliner.take()?;
        for (id, row) in globals {
            let global = &self.globals[id];
            outline.symbols[row].ty = self.spelt(global.ty);
            outline.symbols[row].storage =
                global.symbol.filter(|_| global.state != State::Declared).map_or(Storage::None, Storage::Global);
        }
        Some(outline)
    }

    fn declaration_label(&self, kind: &str, name: Option<Name>, ty: Ty) -> String {
        format!("{kind} {}: {}", name.map_or("_", |name| self.text(name)), self.spelt(ty))
    }

    /// Writes statements in pre-order, from a stack, since a chain makes a tree as deep as it is long.
    fn write_tree(&self, first: Sequence, depth: u32, rows: &mut Vec<TreeRow>) {
        let mut pending: Vec<_> = self.statement_nodes(first).into_iter().rev().map(|node| (depth, node)).collect();
        while let Some((depth, node)) = pending.pop() {
            let (span, (label, children)) = match node {
                Node::Expr(id) => (self.span(id), self.expr_row(id)),
                Node::Statement(id) => (self.tree.statements[id].span, self.statement_row(id)),
                Node::Branch(label, id) => {
                    (self.tree.statements[id].span, (label.to_owned(), self.statement_nodes(Some(id))))
                }
            };
            rows.push(TreeRow { depth, span: self.input.file_span(span), label });
            pending.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
        }
    }

    fn statement_nodes(&self, first: Sequence) -> Vec<Node> {
        let node = |id: StmtId| match self.tree.statements[id].kind {
            StmtKind::Expr(expr) => Some(Node::Expr(expr)),
            StmtKind::Block(None) => None,
            StmtKind::Declare(local, _) if self.tree.locals[local].name.is_none() => None,
            _ => Some(Node::Statement(id)),
        };
        self.tree.sequence(first).filter_map(node).collect()
    }

    fn item_nodes(&self, items: List<Item>) -> Vec<Node> {
        let value =
            |item: &Item| if let ItemKind::Value(value, _) = item.kind { Some(Node::Expr(value)) } else { None };
        items.of(&self.tree.items).iter().filter_map(value).collect()
    }

    fn label_text(&self, label: LabelId, named_prefix: &str) -> String {
        match self.tree.labels[label].kind {
            LabelKind::Named(name) => format!("{named_prefix} {}", self.text(name)),
            LabelKind::Case(first, last) if first == last => format!("case {first}"),
            LabelKind::Case(first, last) => format!("case {first} ... {last}"),
            LabelKind::Default => "default".to_owned(),
            LabelKind::Break => "break".to_owned(),
            LabelKind::Continue => "continue".to_owned(),
        }
    }

    fn statement_row(&self, id: StmtId) -> (String, Vec<Node>) {
        let expr = |id: Option<ExprId>| id.map(Node::Expr);
        let branch = |label, first: Sequence| first.map(|first| Node::Branch(label, first));
        let (label, children) = match self.tree.statements[id].kind {
            StmtKind::Declare(local, initialiser) => {
                let label =
                    self.declaration_label("variable", self.tree.locals[local].name, self.tree.locals[local].ty);
                return match initialiser {
                    Initialiser::None => (label, Vec::new()),
                    Initialiser::Value(value) => (label, vec![Node::Expr(value)]),
                    Initialiser::Items(items) => (label, self.item_nodes(items)),
                };
            }
            StmtKind::DeclareGlobal(id, items) => {
                return (
                    self.declaration_label(self.global_kind(id), self.globals[id].name, self.globals[id].ty),
                    self.item_nodes(items),
                );
            }
            StmtKind::Block(first) => return ("block".to_owned(), self.statement_nodes(first)),
            StmtKind::Label(label) => return (self.label_text(label, "label"), Vec::new()),
            StmtKind::Jump(label) => return (self.label_text(label, "goto"), Vec::new()),
            StmtKind::If { condition, then, otherwise } => {
                ("if", [expr(Some(condition)), branch("then", then), branch("else", otherwise)])
            }
            StmtKind::Loop(Loop { keyword, condition, step, body, .. }) => match keyword {
                LoopKeyword::While => ("while", [expr(condition), branch("body", body), None]),
                LoopKeyword::Do => ("do", [branch("body", body), expr(condition), None]),
                LoopKeyword::For => ("for", [expr(condition), expr(step), branch("body", body)]),
            },
            StmtKind::Switch(switch) => ("switch", [expr(Some(switch.value)), branch("body", switch.body), None]),
            StmtKind::JumpTo(address) => ("goto *", [expr(Some(address)), None, None]),
            StmtKind::Return(value) => ("return", [expr(value), None, None]),
            StmtKind::Expr(value) => ("expression", [expr(Some(value)), None, None]),
        };
        (label.to_owned(), children.into_iter().flatten().collect())
    }

    fn expr_row(&self, id: ExprId) -> (String, Vec<Node>) {
        use ExprKind::*;
        let Expr { kind, ty, .. } = self.tree[id];
        let name = |name: Option<Name>| name.map_or("_", |name| self.text(name));
        let (label, children) = match kind {
            Int { origin, .. } if origin != ExprId::ERROR => return self.expr_row(origin),
            Int { value, .. } => (self.constant_label(id, self.types.representation(ty).wrap(value.into())), vec![]),
            Float { low, high } => {
                (format!("float {}", self.float_text(ty, u128::from(high) << 64 | u128::from(low))), vec![])
            }
            String(bytes) => (format!("string \"{}\"", bytes.of(&self.tree.bytes).escape_ascii()), vec![]),
            Local(local) => (format!("name {}", name(self.tree.locals[local].name)), vec![]),
            Global(global) => (format!("name {}", name(self.globals[global].name)), vec![]),
            LabelAddress(label) => (self.label_text(label, "address of label"), vec![]),
            Deref(pointer) => ("unary *".to_owned(), vec![pointer]),
            Index(pointer, index) => ("index".to_owned(), vec![pointer, index]),
            Member(record, member) => (format!("member .{}", name(self.types.members[member].name)), vec![record]),
            Arrow(pointer, member) => (format!("member ->{}", name(self.types.members[member].name)), vec![pointer]),
            AddressOf(object) => ("unary &".to_owned(), vec![object]),
            Decay(object) => return self.expr_row(object),
            Convert { value, is_cast } => {
                (format!("{} to {}", if is_cast { "cast" } else { "convert" }, self.spelt(ty)), vec![value])
            }
            Unary(op, operand) => (format!("unary {}", op.symbol()), vec![operand]),
            Binary(op, left, right) => (format!("binary {}", op.symbol()), vec![left, right]),
            Logical { is_and, left, right } => {
                (format!("binary {}", if is_and { "&&" } else { "||" }), vec![left, right])
            }
            Comma(left, right) => ("comma".to_owned(), vec![left, right]),
            Conditional(condition, then, otherwise) => ("conditional".to_owned(), vec![condition, then, otherwise]),
            Assign(target, value) => ("assign =".to_owned(), vec![target, value]),
            Update { op, gives_old: true, target, .. } if op <= BinaryOp::Sub => {
                (format!("postfix {0}{0}", op.symbol()), vec![target])
            }
            Update { op, target, value, .. } => (format!("assign {}=", op.symbol()), vec![target, value]),
            Call(callee, arguments) => ("call".to_owned(), [&[callee], arguments.of(&self.tree.arguments)].concat()),
            Intrinsic(intrinsic, arguments) => {
                (format!("built-in {}", intrinsic.name()), arguments.of(&self.tree.arguments).to_vec())
            }
            Literal(_, items) => return (format!("literal {}", self.spelt(ty)), self.item_nodes(items)),
            Statements(first, value) => {
                return ("statements".to_owned(), [self.statement_nodes(first), vec![Node::Expr(value)]].concat());
            }
            Complex(real, imaginary) => ("complex".to_owned(), vec![real, imaginary]),
            SizeOf(ty) => (format!("sizeof {}", self.spelt(ty)), vec![]),
            Error => ("error".to_owned(), vec![]),
        };
        (label, children.into_iter().map(Node::Expr).collect())
    }

    /// Characters and enumerators are integers by now, but the source still says which was written.
    fn constant_label(&self, id: ExprId, value: i128) -> String {
        let text = String::from_utf8_lossy(self.sources.text(self.input.file_span(self.span(id))));
        match text.trim_matches(['(', ')', ' ']) {
            text if text.ends_with('\'') => format!("character {text}"),
            text if text.starts_with(char::is_alphabetic) && !text.contains(['(', '\n']) => {
                format!("constant {text} = {value}")
            }
            _ => format!("integer {value}"),
        }
    }

    fn float_text(&self, ty: Ty, bits: fold::Bits) -> String {
        match self.types.ir(ty) {
            Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Type::F64 => format!("{:?}", f64::from_bits(bits as u64)),
            _ => <rustc_apfloat::ieee::X87DoubleExtended as rustc_apfloat::Float>::from_bits(bits).to_string(),
        }
    }
}
