//! The names of symbols. An item of the root file keeps its own; the rest are encoded after the Itanium C++ ABI
//! (section 5.1), so that `c++filt`, gdb and perf show `_ZN5StackI3i64E4pushE` as `Stack<i64>::push`.

use std::fmt::Write;

use super::{GlobalId, InstanceId, ModuleId, Program, Purpose};
use crate::kl::syntax::ast::Body;
use crate::kl::types::{Shape, Ty};

/// Past this many bytes, types are left out. Only local symbols, whose names may repeat, have any.
const LONGEST: usize = 400;

/// Tells the second copy of the library from the first.
const THREADED: &str = "threaded";

/// A name in the making.
struct Mangled<'a> {
    program: &'a Program<'a>,
    text: String,
}

impl Mangled<'_> {
    /// `<source-name> = <length> <identifier>`
    fn word(&mut self, word: &str) {
        _ = write!(self.text, "{}{word}", word.len());
    }

    fn module(&mut self, module: ModuleId) {
        for (index, &name) in self.program.modules[module].path.iter().enumerate() {
            self.word(self.program.names.text(name));
            if index == 0
                && self.program.is_threaded
                && self.program.is_library(module)
                && !self.program.is_shared_module(module)
            {
                self.word(THREADED);
            }
        }
    }

    /// `<template-args> = "I" <type>+ "E"`
    fn arguments(&mut self, types: &[Ty]) {
        if !types.is_empty() {
            self.text.push('I');
            types.iter().for_each(|&ty| self.ty(ty));
            self.text.push('E');
        }
    }

    fn ty(&mut self, ty: Ty) {
        let types = &self.program.types;
        let arguments = types.arguments(ty);
        let name = match types.shape(ty) {
            _ if self.text.len() > LONGEST => return self.text.push('z'),
            Shape::Array(length) => {
                _ = write!(self.text, "A{length}_");
                return self.ty(arguments[0]);
            }
            Shape::Pointer => {
                self.text.push('P');
                return self.ty(arguments[0]);
            }
            Shape::Defined(definition) => self.program.names.text(self.program.definitions[definition].item.ident.name),
            Shape::Interface(interface) => self.program.names.text(self.program.interfaces[interface].item.ident.name),
            Shape::Inout => "Inout",
            Shape::List => "List",
            Shape::Reference => "Ref",
            Shape::Function => "Fn",
            Shape::Tuple if arguments.is_empty() => "Unit",
            Shape::Tuple => "Tuple",
            _ => ty.primitive_name().filter(|_| ty <= Ty::STR).unwrap_or("Never"),
        };
        self.word(name);
        self.arguments(arguments);
    }
}

impl Program<'_> {
    /// `<nested-name> = "_ZN" <source-name>+ "E"`
    fn mangle(&self, write: impl FnOnce(&mut Mangled)) -> String {
        let mut mangled = Mangled { program: self, text: String::with_capacity(48) };
        mangled.text.push_str("_ZN");
        write(&mut mangled);
        mangled.text + "E"
    }

    /// The symbol of an instance or, with `part`, of something that belongs to it, such as `closure1`.
    pub fn instance_symbol(&self, instance: InstanceId, part: Option<&str>) -> String {
        let (function, owner) = (self.function_of(instance), self.instances[instance].signature.owner);
        let name = match function.purpose {
            Purpose::Test => &format!("test{}", self.instances[instance].function.index()),
            _ => self.names.text(function.item.ident.name),
        };
        let is_plain =
            self.modules[function.module].path.is_empty() && owner.is_none() && function.item.generics.is_empty();
        let is_entry_point = function.syntax.is_foreign
            && !matches!(function.syntax.body, Body::Extern)
            && self.is_library(function.module);
        if part.is_none() && is_entry_point && self.is_threaded {
            return self.threaded_entry_point(name);
        }
        let outer = if let Purpose::Nested(outer) = function.purpose { outer } else { None };
        if part.is_none() && outer.is_none() && (is_plain || function.syntax.is_foreign) {
            return name.to_owned();
        }
        self.mangle(|mangled| {
            mangled.module(function.module);
            owner.into_iter().for_each(|owner| mangled.ty(owner));
            if let Some(outer) = outer.filter(|&outer| !matches!(self.function_of(outer).purpose, Purpose::Test)) {
                mangled.word(self.names.text(self.function_of(outer).item.ident.name));
            }
            mangled.word(name);
            mangled.arguments(self.split_arguments(instance).1);
            part.into_iter().for_each(|part| mangled.word(part));
        })
    }

    /// The symbol of one of the runtime's entry points in the second copy of the library.
    pub fn threaded_entry_point(&self, name: &str) -> String {
        self.mangle(|mangled| {
            for word in ["klc", THREADED, name] {
                mangled.word(word);
            }
        })
    }

    /// Whether all threads share the module's statics.
    fn is_shared_module(&self, module: ModuleId) -> bool {
        self.is_library(module) && self.modules[module].file.name == "kl/runtime/shared.kl"
    }

    pub fn is_thread_local(&self, global: GlobalId) -> bool {
        let global = &self.globals[global];
        self.is_threaded && !global.is_constant && global.initialiser.is_some() && !self.is_shared_module(global.module)
    }

    pub fn global_symbol(&self, global: GlobalId) -> String {
        let global = &self.globals[global];
        let name = self.names.text(global.ident.name);
        if self.modules[global.module].path.is_empty() || global.initialiser.is_none() {
            return name.to_owned();
        }
        self.mangle(|mangled| {
            mangled.module(global.module);
            mangled.word(name);
        })
    }

    /// The symbol of a function that the compiler derives for `ty`, such as `klc::show<Point>`.
    pub fn derived_symbol(&self, name: &str, ty: Ty) -> String {
        self.mangle(|mangled| {
            mangled.word("klc");
            mangled.word(name);
            mangled.arguments(&[ty]);
        })
    }
}
