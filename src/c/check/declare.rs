//! Declarations of variables, functions and typedefs: scope, linkage and agreement (C17 6.2.2, 6.7, 6.9.2).

use super::convert::Purpose;
use super::*;
use crate::c::attributes::{Attributes, Marks};
use crate::c::globals::{Global, GlobalFlags, State};
use crate::c::scope::{Meaning, Space};
use crate::ir::MAX_OBJECT_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageClass {
    None,
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

/// What all the declarators of one declaration share.
#[derive(Clone, Copy, Debug)]
pub struct Specifiers {
    pub ty: Ty,
    pub storage: StorageClass,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_thread_local: bool,
    /// Whether the type is to be that of the initialiser, as with `__auto_type`.
    pub is_inferred: bool,
    /// Whether no type was given, so that it is `int`.
    pub is_implied: bool,
    pub attributes: Attributes,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Option<Name>,
    /// The name, or the place where one would be.
    pub span: Span,
    pub ty: Ty,
    /// Its own and those of the specifiers.
    pub attributes: Attributes,
    /// The step that was applied last, and so says what is declared.
    pub outermost: Option<Derivation>,
}

/// Which of two declarations that cannot both stand is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    Replace,
    Ignore,
}

impl Checker<'_> {
    /// Settles a conflict between the declaration that `error` is about and an earlier one.
    ///
    /// The built-in headers declare more than ISO C does, so between them and the program, the program wins.
    #[cold]
    pub(super) fn settle(&mut self, error: Diagnostic, earlier: Span) -> Conflict {
        match (self.is_builtin_place(earlier), self.is_builtin_place(error.span)) {
            (true, false) => Conflict::Replace,
            (false, true) => Conflict::Ignore,
            _ => {
                self.report(error.related(earlier, "first declared here"));
                Conflict::Replace
            }
        }
    }

    /// Like [`Self::settle`], for a name with external linkage. Configure scripts learn the type of a library function from
    /// which declarations of it are refused, so the program wins only where the name is its own to use.
    fn settle_linked(&mut self, error: Diagnostic, id: GlobalId, name: Name, defines: bool) -> Conflict {
        let earlier = self.globals[id].span;
        let is_library_function = earlier != Span::NONE && self.types.is_function(self.globals[id].ty);
        if is_library_function && self.is_builtin_place(earlier) && !self.is_builtin_place(error.span) {
            let error = error.clone().related(earlier, "the library declares it here");
            if library::is_iso_function(self.text(name)) {
                self.report(error);
            } else if !defines && self.input.asks_for_posix() {
                self.disputed.push((name, error));
            }
        }
        self.settle(error, earlier)
    }

    /// Binds a name that this scope must not have yet.
    #[inline]
    pub(super) fn bind_new(&mut self, name: Name, span: Span, meaning: Meaning) {
        let earlier = self.scopes.meaning_here(Space::Ordinary, name);
        if earlier == Meaning::None || self.may_rebind(name, span, earlier) {
            self.scopes.bind(Space::Ordinary, name, meaning);
        }
        if self.outliner.is_some() {
            self.outline_name(name, span, meaning);
        }
    }

    #[cold]
    fn may_rebind(&mut self, name: Name, span: Span, earlier: Meaning) -> bool {
        let (what, earlier_span) = match earlier {
            Meaning::Local(id) if self.tree.locals[id].flags.contains(LocalFlags::PARAMETER) => {
                ("a parameter", self.tree.locals[id].span)
            }
            Meaning::Local(id) => ("a variable", self.tree.locals[id].span),
            Meaning::Global(id) if self.types.is_function(self.globals[id].ty) => ("a function", self.globals[id].span),
            Meaning::Global(id) => ("a variable", self.globals[id].span),
            Meaning::Typedef(id) if !self.declared[id].ty.is_error() => ("a type", self.declared[id].span),
            Meaning::Enumerator(id) => ("an enumerator", self.declared[id].span),
            _ => return true,
        };
        let error =
            Diagnostic::error(span, format!("`{}` is already declared in this scope, as {what}", self.text(name)));
        self.settle(error, earlier_span) == Conflict::Replace
    }

    pub fn declare_typedef(&mut self, name: Name, declarator: &Declarator) {
        let ty = self.with_type_attributes(declarator.ty, &declarator.attributes);
        if let Meaning::Typedef(id) = self.scopes.meaning_here(Space::Ordinary, name)
            && !self.declared[id].ty.is_error()
            && self.types.compatible(self.declared[id].ty, ty)
        {
            return;
        }
        let ty = self.types.named(ty, name);
        let id = self.declared.push(Declared { ty, value: 0, span: declarator.span });
        self.bind_new(name, declarator.span, Meaning::Typedef(id));
    }

    /// Declares a function, or a variable that is at file scope or `extern`. `defines` says whether a body or an
    /// initialiser follows.
    pub fn declare_linked(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        defines: bool,
    ) -> GlobalId {
        let (span, is_function) = (declarator.span, self.types.is_function(declarator.ty));
        self.check_storage(specifiers, declarator, defines);
        let is_static = specifiers.storage == StorageClass::Static || specifiers.is_constexpr;
        let id = match self.linked.get(&name) {
            Some(&earlier) => self.redeclare(earlier, name, specifiers, declarator, defines),
            None => self.new_linked(name, declarator, is_static),
        };
        let asks_for_export = match (specifiers.is_inline, specifiers.storage == StorageClass::Extern) {
            (true, is_extern) => is_extern != self.has_gnu_inline(id, &declarator.attributes),
            (false, _) if self.has_gnu_inline(id, &declarator.attributes) => defines,
            (false, _) => self.scopes.is_file_scope(),
        };
        let global = &mut self.globals[id];
        // Earlier prototypes were taken in C99's sense, in which they ask for a definition.
        if declarator.attributes.has(Marks::GNU_INLINE)
            && !global.has(GlobalFlags::INLINE)
            && global.state == State::Declared
        {
            global.flags -= GlobalFlags::EXPORTED;
        }
        global.attributes.merge(&declarator.attributes);
        global.attributes.visibility = global.attributes.visibility.or(self.input.visibility());
        for (flag, is_set) in [
            (GlobalFlags::INLINE, specifiers.is_inline),
            (GlobalFlags::THREAD_LOCAL, specifiers.is_thread_local),
            (GlobalFlags::EXPORTED, asks_for_export),
            (GlobalFlags::CONSTEXPR, specifiers.is_constexpr),
        ] {
            global.flags |= if is_set { flag } else { GlobalFlags::empty() };
        }
        if defines {
            (global.state, global.span, global.builtin) = (State::Defined, span, None);
        } else if !is_function && specifiers.storage != StorageClass::Extern && global.state == State::Declared {
            (global.state, global.span) = (State::Tentative, span);
        }
        if declarator.attributes.has(Marks::VERSIONED) {
            self.declare_versions(id);
        }
        id
    }

    /// Whether `inline` has the meaning that GNU C gave it before C99, in which `extern` says the opposite.
    pub(super) fn has_gnu_inline(&self, id: GlobalId, attributes: &Attributes) -> bool {
        let is_asked_for = attributes.has(Marks::GNU_INLINE) || self.globals[id].attributes.has(Marks::GNU_INLINE);
        is_asked_for || self.options.has_gnu89_inline()
    }

    fn check_storage(&mut self, specifiers: &Specifiers, declarator: &Declarator, defines: bool) {
        let (is_function, is_file_scope) = (self.types.is_function(declarator.ty), self.scopes.is_file_scope());
        let problem = match specifiers.storage {
            StorageClass::Register if declarator.attributes.symbol_name.is_some() => {
                "global register variables are not supported"
            }
            StorageClass::Auto | StorageClass::Register => {
                "`auto` and `register` are only for the variables of a function"
            }
            _ if is_function && specifiers.is_thread_local => "only a variable can be `_Thread_local`",
            StorageClass::Static if !is_file_scope => "a function that is declared inside another cannot be `static`",
            _ if defines && !is_file_scope => "an `extern` variable cannot be initialised inside a function",
            _ if !is_function && self.types.is_variably_modified(declarator.ty) => {
                "an `extern` array cannot have a variable length"
            }
            _ => return,
        };
        self.error(declarator.span, problem);
    }

    fn new_linked(&mut self, name: Name, declarator: &Declarator, is_static: bool) -> GlobalId {
        let flags = if is_static { GlobalFlags::STATIC } else { GlobalFlags::empty() };
        let mut global = Global::new(Some(name), declarator.ty, declarator.span, flags);
        if !is_static && self.types.is_function(declarator.ty) {
            self.recognise_library_function(name, &mut global);
            if self.options.dialect().no_builtins && global.builtin != Some(Builtin::Alloca) {
                global.builtin = None;
            }
        }
        let id = self.globals.all.push(global);
        self.bind_new(name, declarator.span, Meaning::Global(id));
        self.linked.insert(name, id);
        id
    }

    fn redeclare(
        &mut self,
        id: GlobalId,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        defines: bool,
    ) -> GlobalId {
        let is_static = specifiers.storage == StorageClass::Static || specifiers.is_constexpr;
        let earlier = &self.globals[id];
        let inherits_linkage = specifiers.storage == StorageClass::Extern || self.types.is_function(declarator.ty);
        // GNU's `extern inline` gives way to a real definition.
        let is_stand_in = earlier.has(GlobalFlags::INLINE) && !earlier.has(GlobalFlags::STATIC | GlobalFlags::EXPORTED);
        let is_compatible = match self.types.signature(earlier.ty).zip(self.types.signature(declarator.ty)) {
            // The parameters of an old-style definition are checked against the prototype when they are known.
            Some((before, now)) if defines && !now.is_prototype => self.types.compatible(before.result, now.result),
            _ => self.types.compatible(earlier.ty, declarator.ty),
        };
        let problem = if !is_compatible {
            format!("is declared here as {}, but before as {}", self.show(declarator.ty), self.show(earlier.ty))
        } else if defines
            && earlier.state == State::Defined
            && !(is_stand_in && self.has_gnu_inline(id, &declarator.attributes))
        {
            "is defined twice".to_owned()
        } else if specifiers.is_thread_local != earlier.has(GlobalFlags::THREAD_LOCAL) {
            "is `_Thread_local` in only one of its declarations".to_owned()
        } else if declarator
            .attributes
            .section
            .zip(earlier.attributes.section)
            .is_some_and(|(now, before)| now != before)
        {
            "was given another section before".to_owned()
        } else if is_static && !earlier.has(GlobalFlags::STATIC) {
            "is `static` here, but was declared without that before".to_owned()
        } else if !is_static && !inherits_linkage && earlier.has(GlobalFlags::STATIC) {
            "was declared `static` before".to_owned()
        } else {
            // The parameters of a definition are what its body sees, so its own type comes first.
            let (first, second) = if defines { (declarator.ty, earlier.ty) } else { (earlier.ty, declarator.ty) };
            self.globals[id].ty = self.types.composite(first, second);
            if self.scopes.meaning_here(Space::Ordinary, name) != Meaning::Global(id) {
                self.bind_new(name, declarator.span, Meaning::Global(id));
            }
            return id;
        };
        let error = Diagnostic::error(declarator.span, format!("`{}` {problem}", self.text(name)));
        let conflict = if self.was_called_as_int(id, declarator) {
            self.report(
                error.help("it was called before this, so C took it to return `int`: declare it above its first call"),
            );
            Conflict::Replace
        } else if is_static {
            self.settle(error, self.globals[id].span)
        } else {
            self.settle_linked(error, id, name, defines)
        };
        if conflict == Conflict::Ignore {
            return self.globals.all.push(Global::new(Some(name), declarator.ty, declarator.span, GlobalFlags::STATIC));
        }
        self.scopes.bind(Space::Ordinary, name, Meaning::None);
        self.new_linked(name, declarator, is_static)
    }

    /// Whether calls have read as an `int` what `declarator` shows to be another kind of result.
    fn was_called_as_int(&self, id: GlobalId, declarator: &Declarator) -> bool {
        let earlier = &self.globals[id];
        let Some((before, now)) = self.types.signature(earlier.ty).zip(self.types.signature(declarator.ty)) else {
            return false;
        };
        let is_implicit = earlier.span == Span::NONE && !before.is_prototype;
        let is_harmless = [Ty::VOID, Ty::INT, Ty::UNSIGNED].iter().any(|&ty| self.types.compatible(ty, now.result));
        is_implicit && !is_harmless && !self.is_builtin_place(declarator.span)
    }

    /// What C89 makes of a call to an undeclared function: `extern int name();`.
    pub(super) fn declare_implicitly(&mut self, name: Name, span: Span) -> GlobalId {
        let id = self.linked.get(&name).copied().unwrap_or_else(|| {
            let ty = self.library_type(name).unwrap_or_else(|| {
                let mut signature = self.types.new_signature([]);
                signature.is_prototype = false;
                self.types.function(Ty::INT, signature)
            });
            // With no place of its own, it gives way to a later declaration that disagrees.
            let declarator = Declarator {
                name: Some(name),
                span: Span::NONE,
                ty,
                attributes: Attributes::default(),
                outermost: None,
            };
            self.new_linked(name, &declarator, false)
        });
        self.globals.symbol(id, self.input.file_pos(span.start));
        self.scopes.bind_outermost(name, Meaning::Global(id));
        id
    }

    /// Declares a `static` variable inside a function.
    pub fn declare_static(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) -> GlobalId {
        let mut global =
            Global::new(Some(name), declarator.ty, declarator.span, GlobalFlags::STATIC | GlobalFlags::IN_BLOCK);
        global.flags.set(GlobalFlags::CONSTEXPR, specifiers.is_constexpr);
        global.flags.set(GlobalFlags::THREAD_LOCAL, specifiers.is_thread_local);
        (global.state, global.attributes) = (State::Tentative, declarator.attributes);
        if self.types.is_variable_length(declarator.ty) {
            self.error(declarator.span, "a `static` array cannot have a variable length");
            global.ty = Ty::ERROR;
        }
        let id = self.globals.all.push(global);
        self.bind_new(name, declarator.span, Meaning::Global(id));
        id
    }

    /// Declares a parameter or an automatic variable.
    #[inline]
    pub fn declare_local(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        mut flags: LocalFlags,
    ) -> LocalId {
        if specifiers.is_thread_local
            || declarator.attributes.section.is_some()
            || declarator.attributes.has(Marks::WEAK)
        {
            self.error(
                declarator.span,
                "only a `static` or `extern` variable can be `_Thread_local`, weak or in a section",
            );
        }
        flags.set(LocalFlags::REGISTER, specifiers.storage == StorageClass::Register);
        flags.set(LocalFlags::CONSTEXPR, specifiers.is_constexpr);
        flags.set(LocalFlags::USED, declarator.attributes.has(Marks::MAYBE_UNUSED | Marks::USED));
        let id = self.new_local(declarator.name, declarator.ty, declarator.span, flags);
        self.tree.locals[id].align = declarator.attributes.align;
        if let Some(register) = declarator.attributes.symbol_name {
            self.name_register(id, register);
        }
        match declarator.name {
            // What stood for the type may have been something else, so that this is no declaration at all.
            Some(name) if declarator.ty.is_error() => self.scopes.bind(Space::Ordinary, name, Meaning::Local(id)),
            Some(name) => self.bind_new(name, declarator.span, Meaning::Local(id)),
            None => {}
        }
        id
    }

    /// The parameter that a name in an old-style list means: an `int`, unless it has been declared.
    pub fn old_style_parameter(&mut self, name: Name, span: Span) -> LocalId {
        if let Meaning::Local(id) = self.scopes.meaning_here(Space::Ordinary, name) {
            return id;
        }
        let id = self.new_local(Some(name), Ty::INT, span, LocalFlags::PARAMETER);
        self.bind_new(name, span, Meaning::Local(id));
        id
    }

    /// The initialiser of a local that is one expression, of a type that is no array.
    #[inline]
    pub fn initialise_local(&mut self, id: LocalId, value: ExprId) -> Initialiser {
        let ty = self.tree.locals[id].ty;
        if !self.types.is_complete(ty) {
            return Initialiser::None;
        }
        let value = self.assigned(value, ty, Purpose::Initialise);
        if ty.has(Qualifiers::CONST) && !ty.has(Qualifiers::VOLATILE) && self.types.arithmetic(ty).is_some() {
            self.tree.locals[id].constant = self.as_literal(value, true);
        }
        Initialiser::Value(value)
    }

    /// Ends the declaration of a local, whose initialiser may have completed its type.
    #[inline]
    pub fn finish_local(&mut self, id: LocalId, attributes: &Attributes) {
        let cleanup = attributes.cleanup;
        if attributes.has(Marks::UNINITIALISED) {
            self.tree.locals[id].flags |= LocalFlags::NEVER_FILLED;
        }
        let Local { ty, name, span, .. } = self.tree.locals[id];
        if !self.can_exist(ty, name, span) {
            self.tree.locals[id].ty = Ty::ERROR;
        }
        if let Some(function) = cleanup {
            let (callee, variable) = (self.global(function, span), self.leaf(ExprKind::Local(id), ty, span));
            let address = self.address(variable, span);
            self.tree.locals[id].cleanup = Some(self.call(callee, &mut [address], span));
            self.tree.locals[id].flags |= LocalFlags::USED;
        }
        if cleanup.is_some() || self.types.is_variable_length(ty) {
            self.push_guard(id);
        }
    }

    /// Whether an object of this type can be defined; if not, says why.
    #[inline]
    pub(super) fn can_exist(&mut self, ty: Ty, name: Option<Name>, span: Span) -> bool {
        let can_exist = self.types.is_complete(ty) && self.types.size(ty) <= MAX_OBJECT_BYTES;
        if !can_exist {
            self.refuse_object(ty, name, span);
        }
        can_exist
    }

    #[cold]
    fn refuse_object(&mut self, ty: Ty, name: Option<Name>, span: Span) {
        let size = self.types.size(ty);
        let subject = name.map_or("this object".to_owned(), |name| format!("`{}`", self.text(name)));
        if self.types.is_complete(ty) {
            let message = format!("{subject} has {size} bytes, but an object is limited to {MAX_OBJECT_BYTES}");
            self.report(Diagnostic::error(span, message).help("allocate it with `malloc`"));
        } else {
            self.report_incomplete(ty, span, &subject);
        }
    }

    /// `_Static_assert(condition, message)`
    pub fn static_assertion(&mut self, condition: ExprId, message: Option<String>) {
        if self.integer_constant(condition, "the condition of a static assertion") == Some(0) {
            let reason = message.map_or(String::new(), |message| format!(": {message}"));
            self.error(self.span(condition), format!("static assertion failed{reason}"));
        }
    }
}
