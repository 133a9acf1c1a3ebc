//! Function definitions (C17 6.9.1), and the statements that have rules: labels, jumps, `switch` and `return` (6.8).

use rustc_hash::FxHashSet;

use super::convert::Purpose;
use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::GlobalFlags;
use crate::c::scope::{Meaning, Space};
use crate::ir::SymbolId;

/// What the checker knows of the function that it is in.
#[derive(Debug, Default)]
pub struct State {
    pub global: Option<GlobalId>,
    /// The innermost guard: see [`Local`].
    pub guard: Option<LocalId>,
    /// Where `break` and `continue` lead.
    pub exit: Option<LabelId>,
    pub next: Option<LabelId>,
    labels: FxHashMap<Name, LabelId>,
    /// Each `goto`, with its innermost guard.
    gotos: Vec<(LabelId, Option<LocalId>, Span)>,
    switches: Vec<OpenSwitch>,
    /// The cases of all the open switches.
    cases: Vec<Case>,
    /// The variables that have been reported as undeclared, which the next function hears about again.
    pub(super) unknown_names: Vec<Name>,
}

#[derive(Debug)]
struct OpenSwitch {
    value: ExprId,
    first_case: usize,
    default: Option<LabelId>,
    guard: Option<LocalId>,
}

/// The scope of a block, to be handed back at its end.
#[derive(Debug)]
pub struct BlockScope {
    guard: Option<LocalId>,
}

/// Orders the values of a type. The upper half of `unsigned __int128` is held as negative numbers.
fn rank(value: i128, ty: Arithmetic) -> i128 {
    if ty.is_signed() { value } else { value ^ i128::MIN }
}

impl Checker<'_> {
    #[inline]
    pub fn enter_block(&mut self) -> BlockScope {
        self.scopes.enter();
        BlockScope { guard: self.function.guard }
    }

    #[inline(always)]
    pub fn leave_block(&mut self, scope: BlockScope, end: Span) {
        let locals = &mut self.tree.locals;
        self.scopes.leave(|binding| {
            if let Meaning::Local(id) = binding.meaning() {
                locals[id].scope_end = end.end;
            }
        });
        self.function.guard = scope.guard;
    }

    pub fn push_guard(&mut self, id: LocalId) {
        self.tree.locals[id].flags |= LocalFlags::GUARD;
        self.tree.locals[id].outer_guard = self.function.guard.replace(id);
    }

    /// Starts the body of a function whose parameters are in scope.
    pub fn begin_function(&mut self, id: GlobalId, parameters: &[LocalId]) {
        self.function.global = Some(id);
        let Some(signature) = self.types.signature(self.globals[id].ty) else { return };
        if !self.types.is_void(signature.result) {
            self.can_pass(signature.result, self.globals[id].span, "the result of this function");
        }
        let declared = self.types.parameters(signature).len();
        if signature.is_prototype && declared != parameters.len() {
            let message =
                format!("this definition has {} parameters, but its declaration has {declared}", parameters.len());
            self.error(self.globals[id].span, message);
        }
        for (index, &local) in parameters.iter().enumerate() {
            let Local { ty, span, .. } = self.tree.locals[local];
            let passed = self
                .types
                .parameters(signature)
                .get(index)
                .copied()
                .unwrap_or_else(|| self.types.promoted_argument(ty));
            let are_numbers = self.types.arithmetic(ty).and(self.types.arithmetic(passed)).is_some();
            if !self.can_pass(ty, span, "this parameter") {
                self.tree.locals[local].ty = Ty::ERROR;
            } else if !are_numbers && !self.types.compatible_unqualified(ty, passed) {
                self.error(
                    span,
                    format!("this parameter is {}, but was declared as {}", self.show(ty), self.show(passed)),
                );
            }
            self.tree.parameters.push((local, passed));
        }
    }

    pub fn end_function(&mut self, id: GlobalId, body: Sequence, end: Span) {
        (self.tree.body, self.tree.end) = (body, end);
        self.check_labels();
        if (self.input.may_warn(Warning::UnusedVariable) || self.input.may_warn(Warning::UnusedLabel))
            && !self.input.has_errors()
        {
            self.warn_of_unused_names();
        }
        for name in std::mem::take(&mut self.function.unknown_names) {
            if self.meaning(name) == Meaning::Unknown {
                self.scopes.bind(Space::Ordinary, name, Meaning::None);
            }
        }
        if self.outliner.is_some() {
            self.outline_function(id);
        }
        self.function.global = None;
        self.function.labels.clear();
        if !self.input.has_errors() {
            self.emit_or_keep(id);
        }
    }

    /// An inline function that nothing has used yet may never be, so it waits.
    fn emit_or_keep(&mut self, id: GlobalId) {
        let global = &mut self.globals[id];
        let is_wanted =
            if global.has(GlobalFlags::STATIC) { global.symbol.is_some() } else { global.has(GlobalFlags::EXPORTED) };
        let must_stay = global.attributes.has(Marks::USED | Marks::CONSTRUCTOR | Marks::DESTRUCTOR)
            || (self.options.dialect().keeps_inline_functions && global.has(GlobalFlags::STATIC))
            || self.tree.labels.iter().any(|label| label.symbol.is_some());
        if global.has(GlobalFlags::INLINE) && !is_wanted && !must_stay {
            global.waiting = Some(Box::new(self.tree.clone()));
        } else if self.tree.uses_argument_pack {
            let span = global.span;
            self.error(
                span,
                "a function that uses `__builtin_va_arg_pack` must be defined before it is used, and only for inlining",
            );
        } else {
            global.waiting = None;
            let symbol = self.globals.symbol(id, Pos::NONE);
            self.emit(id, symbol, None);
        }
        self.emit_needed();
    }

    /// Refuses something that klc cannot do, unless it is in an inline function that is never used. Headers have many.
    pub fn refuse_if_needed(&mut self, error: Diagnostic) {
        match self.function.global {
            Some(id) if self.globals[id].has(GlobalFlags::INLINE) && !self.is_muted => self.tree.refusals.push(error),
            _ => self.report(error),
        }
    }

    /// Lowers the waiting functions that have turned out to be needed, and those that they need.
    pub(super) fn emit_needed(&mut self) {
        while let Some((id, symbol)) = self.globals.needed.pop_front() {
            let tree = self.globals[id].waiting.clone();
            self.emit(id, symbol, tree.as_deref());
        }
    }

    /// Lowers `waiting`, or else the function just parsed.
    fn emit(&mut self, id: GlobalId, symbol: SymbolId, waiting: Option<&Tree>) {
        let tree = waiting.unwrap_or(&self.tree);
        let is_library = self.is_builtin_place(self.globals[id].span);
        let context =
            lower::Context { input: &self.input, options: self.options, types: &self.types, tree, is_library };
        let (function, diagnostics) = lower::function(context, &mut self.globals, &mut self.buffers, id, symbol);
        if let Some(outliner) = &mut self.outliner {
            outliner.place_locals(id, symbol, &self.buffers);
        }
        for diagnostic in diagnostics {
            if diagnostic.is_error() { self.report(diagnostic) } else { self.late_warnings.push(diagnostic) }
        }
        self.note_forbidden_calls(&function);
        if !self.input.has_errors() {
            (self.sink)(function);
        }
    }

    /// Looks at the calls to functions with the attribute `error` or `warning` that lowering has met.
    fn note_forbidden_calls(&mut self, function: &crate::ir::Function) {
        for (pos, id) in std::mem::take(&mut self.buffers.forbidden_calls) {
            let global = &self.globals[id];
            let [name, reason] =
                [global.name, global.attributes.message].map(|name| name.map_or("", |name| self.text(name)));
            let (span, message) = (Span::new(pos, 1), format!("`{name}` must not be called: {reason}"));
            let complaint = if global.attributes.has(Marks::CALL_FAILS) {
                Diagnostic::error(span, message)
            } else {
                Warning::AskedByAttribute.at(span, message)
            };
            if self.options.preprocess.optimise {
                self.forbidden_calls.push((pos, id, complaint));
            } else if function.calls().any(|(at, _)| at == pos)
                && !function.attributes.contains(crate::ir::Attributes::ALWAYS_INLINE)
            {
                self.report(complaint);
            }
        }
    }

    #[inline]
    pub fn new_label(&mut self, kind: LabelKind, span: Span) -> LabelId {
        let is_defined = !matches!(kind, LabelKind::Named(_));
        self.tree.labels.push(Label {
            kind,
            span,
            is_defined,
            is_used: false,
            guard: self.function.guard,
            symbol: None,
        })
    }

    fn named_label(&mut self, name: Name, span: Span) -> LabelId {
        self.function.labels.get(&name).copied().unwrap_or_else(|| {
            let id = self.new_label(LabelKind::Named(name), span);
            self.function.labels.insert(name, id);
            id
        })
    }

    /// Swaps the label that a name means, as GNU's `__label__` does for one block. `None` makes it mean a new one.
    pub fn swap_label(&mut self, name: Name, label: Option<LabelId>) -> Option<LabelId> {
        match label {
            Some(label) => self.function.labels.insert(name, label),
            None => self.function.labels.remove(&name),
        }
    }

    pub fn define_label(&mut self, name: Name, span: Span) -> LabelId {
        let id = self.named_label(name, span);
        let earlier = self.tree.labels[id];
        if earlier.is_defined {
            let error = Diagnostic::error(span, format!("the label `{}` is defined twice", self.text(name)));
            self.report(error.related(earlier.span, "first defined here"));
        }
        self.tree.labels[id] = Label { span, is_defined: true, guard: self.function.guard, ..earlier };
        id
    }

    pub fn goto(&mut self, name: Name, span: Span) -> LabelId {
        let id = self.named_label(name, span);
        self.tree.labels[id].is_used = true;
        self.function.gotos.push((id, self.function.guard, span));
        id
    }

    /// GNU's `&&name`.
    pub fn label_address(&mut self, name: Name, span: Span) -> ExprId {
        if self.function.global.is_none() {
            return self.error(span, "only a function has labels");
        }
        let id = self.named_label(name, span);
        let pos = self.input.file_pos(span.start);
        self.tree.labels[id].is_used = true;
        self.tree.labels[id].symbol.get_or_insert_with(|| self.globals.new_symbol(pos));
        self.leaf(ExprKind::LabelAddress(id), Ty::VOID_POINTER, span)
    }

    /// GNU's `goto *address`.
    pub fn jump_target(&mut self, address: ExprId) -> ExprId {
        let address = self.value(address);
        if matches!(self.kind(address), Kind::Pointer(_)) {
            address
        } else {
            self.wrong_type(address, "`goto *` needs a pointer")
        }
    }

    fn check_labels(&mut self) {
        let name = |label: &Label| if let LabelKind::Named(name) = label.kind { Some(self.text(name)) } else { None };
        let defined = || self.tree.labels.iter().filter(|label| label.is_defined).filter_map(name);
        let missing = self.tree.labels.iter().filter(|label| !label.is_defined).filter_map(|label| {
            let name = name(label)?;
            Some(Diagnostic::error(label.span, format!("this function has no label `{name}`")).suggest(name, defined()))
        });
        missing.collect::<Vec<_>>().into_iter().for_each(|error| self.report(error));
        while let Some((label, guard, span)) = self.function.gotos.pop() {
            if self.tree.labels[label].is_defined {
                self.check_jump(guard, self.tree.labels[label].guard, span);
            }
        }
    }

    /// Refuses a jump that enters the scope of a guard.
    fn check_jump(&mut self, from: Option<LocalId>, to: Option<LocalId>, span: Span) {
        let Some(entered) = to else { return };
        if std::iter::successors(from, |&guard| self.tree.locals[guard].outer_guard).any(|guard| guard == entered) {
            return;
        }
        let guard = self.tree.locals[entered];
        let what = match guard.name.map(|name| self.text(name)) {
            None => "a statement expression".to_owned(),
            Some(name) if guard.cleanup.is_some() => format!("the scope of `{name}`, which has a cleanup function"),
            Some(name) => format!("the scope of `{name}`, which has a variable length"),
        };
        self.report(
            Diagnostic::error(span, format!("control cannot jump into {what}")).related(guard.span, "it starts here"),
        );
    }

    pub fn begin_switch(&mut self, value: ExprId) {
        let value = match self.types.integer(self.ty(value)) {
            Some(number) if self.is_bit_precise(self.ty(value)) => self.convert(value, Ty::of(number.promoted())),
            Some(_) => self.promote(value),
            None => self.wrong_type(value, "`switch` needs an integer"),
        };
        let (first_case, guard) = (self.function.cases.len(), self.function.guard);
        self.function.switches.push(OpenSwitch { value, first_case, default: None, guard });
    }

    /// The innermost switch's value, after checking that it may jump here.
    fn switch_value(&mut self, keyword: &str, span: Span) -> Option<ExprId> {
        let Some(&OpenSwitch { value, guard, .. }) = self.function.switches.last() else {
            self.error(span, format!("`{keyword}` is only for the inside of a `switch`"));
            return None;
        };
        self.check_jump(guard, self.function.guard, span);
        Some(value)
    }

    /// `case first:`, or GNU's `case first ... last:`.
    pub fn case(&mut self, first: ExprId, last: Option<ExprId>, span: Span) -> Option<LabelId> {
        let first = self.integer_constant(first, "a case");
        let last = last.map_or(first, |last| self.integer_constant(last, "a case"));
        let value = self.switch_value("case", span)?;
        let ty = self.types.integer(self.ty(value))?;
        let (first, last) = (ty.wrap(first?), ty.wrap(last?));
        let label = self.new_label(LabelKind::Case(first as i64, last as i64), span);
        if rank(first, ty) <= rank(last, ty) {
            self.function.cases.push(Case { first, last, label });
        } else {
            self.warn(span, "this range is empty");
        }
        Some(label)
    }

    pub fn default_case(&mut self, span: Span) -> Option<LabelId> {
        self.switch_value("default", span)?;
        let label = self.new_label(LabelKind::Default, span);
        if let Some(earlier) = self.function.switches.last_mut()?.default.replace(label) {
            let error = Diagnostic::error(span, "this `switch` already has a `default`");
            self.report(error.related(self.tree.labels[earlier].span, "it is here"));
        }
        Some(label)
    }

    pub fn end_switch(&mut self, body: Sequence, exit: LabelId) -> Switch {
        let OpenSwitch { value, first_case, default, .. } = self.function.switches.pop().expect("a switch is open");
        let ty = self.types.representation(self.ty(value));
        self.function.cases[first_case..].sort_by_key(|case| rank(case.first, ty));
        let cases = List::append(&mut self.tree.cases, self.function.cases.drain(first_case..));
        let repeats =
            cases.of(&self.tree.cases).windows(2).filter(|pair| rank(pair[1].first, ty) <= rank(pair[0].last, ty));
        let repeats: Vec<_> = repeats.map(|pair| (pair[0].label, pair[1].label, pair[1].first)).collect();
        for (a, b, value) in repeats {
            let error = Diagnostic::error(
                self.tree.labels[a.max(b)].span,
                format!("this `switch` already has a case for {value}"),
            );
            self.report(error.related(self.tree.labels[a.min(b)].span, "it is here"));
        }
        let missing =
            if default.is_none() { self.missing_enumerators(value, cases.of(&self.tree.cases)) } else { None };
        if let Some([first, others @ ..]) = missing.as_deref()
            && self.input.may_warn(Warning::Switch)
        {
            let more = if others.is_empty() { String::new() } else { format!(" or for {} more", others.len()) };
            let warning = Warning::Switch
                .at(self.span(value), format!("this `switch` has no case for `{}`{more}", self.text(*first)));
            self.report(warning.help("add one, or a `default`"));
        }
        if self.input.may_warn(Warning::ImplicitFallthrough) {
            self.warn_of_fall_through(body);
        }
        let is_exhaustive = missing.is_some_and(|missing| missing.is_empty());
        Switch { value, body, cases, default: default.unwrap_or(exit), exit, is_exhaustive }
    }

    /// The enumerators that have no case, if the value is of an enumeration.
    fn missing_enumerators(&self, value: ExprId, cases: &[Case]) -> Option<Vec<Name>> {
        let enumeration = &self.types.enumerations[self.types.enumeration(self.ty(self.tree.as_written(value)))?];
        let single: FxHashSet<i64> = cases.iter().map(|case| case.first as i64).collect();
        let ranges: Vec<_> = cases
            .iter()
            .filter(|case| case.first != case.last)
            .map(|case| case.first as i64..=case.last as i64)
            .collect();
        let is_covered = |value: &i64| single.contains(value) || ranges.iter().any(|range| range.contains(value));
        let missing =
            enumeration.values.iter().filter(|(name, value)| !is_covered(value) && !enumeration.unused.contains(name));
        Some(missing.map(|&(name, _)| name).collect())
    }

    /// What `return` gives back.
    pub fn returned(&mut self, value: Option<ExprId>, keyword: Span) -> Option<ExprId> {
        let result = self.types.signature(self.globals[self.function.global?].ty)?.result;
        let is_void = self.types.is_void(result);
        let (span, problem) = match value {
            _ if result.is_error() => return value,
            None if is_void => return None,
            Some(value) if !is_void => {
                let value = self.assigned(value, result, Purpose::Return);
                self.warn_if_dangling(value);
                return Some(value);
            }
            Some(value) if matches!(self.kind(value), Kind::Void | Kind::Error) => return Some(value),
            Some(value) => {
                (self.span(value), "this function returns `void`, so its `return` takes no value".to_owned())
            }
            None => (keyword, format!("this function returns {}, so its `return` needs a value", self.show(result))),
        };
        self.warn_of(Warning::ReturnType, span, problem);
        value
    }
}
