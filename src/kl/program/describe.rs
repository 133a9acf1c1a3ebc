//! Types and functions as KL writes them, and other words for messages.

use std::fmt::Write;

use super::{FunctionId, InstanceId, ModuleId, Parameter, Program, Purpose};
use crate::intern::Name;
use crate::kl::names;
use crate::kl::types::{Shape, Ty};

/// A type that takes more bytes than this to write is cut short.
const LONGEST: usize = 200;

impl Program<'_> {
    pub fn describe(&self, ty: Ty) -> String {
        let mut text = String::new();
        self.write_type(ty, &mut text);
        text
    }

    fn write_type(&self, ty: Ty, text: &mut String) {
        if text.len() > LONGEST {
            return text.push('…');
        }
        let arguments = self.types.arguments(ty);
        match self.types.shape(ty) {
            Shape::Primitive => text.push_str(ty.primitive_name().unwrap_or_default()),
            Shape::Parameter(_, name) => text.push_str(self.names.text(name)),
            Shape::Tuple => self.write_types("(", arguments, if arguments.len() == 1 { ",)" } else { ")" }, text),
            Shape::Array(length) => self.write_types(&format!("[{length}]"), arguments, "", text),
            Shape::List => self.write_types("[]", arguments, "", text),
            Shape::Reference => self.write_types("&", arguments, "", text),
            Shape::Pointer => self.write_types("*", arguments, "", text),
            Shape::Function => {
                let (parameters, result) = arguments.split_at(arguments.len() - 1);
                self.write_types("fn(", parameters, ")", text);
                if result != [Ty::UNIT] {
                    self.write_types(" -> ", result, "", text);
                }
            }
            Shape::Inout => self.write_types("inout ", arguments, "", text),
            Shape::Bounded(bounded) => text.push_str(self.names.text(self.bounded_name(bounded))),
            Shape::Defined(definition) => {
                let definition = &self.definitions[definition];
                self.write_named(definition.module, definition.item.ident.name, arguments, text);
            }
            Shape::Interface(interface) => {
                let interface = &self.interfaces[interface];
                self.write_named(interface.module, interface.item.ident.name, arguments, text);
            }
        }
    }

    fn write_named(&self, module: ModuleId, name: Name, arguments: &[Ty], text: &mut String) {
        let module = &self.modules[module];
        if let Some(&qualifier) = module.path.last().filter(|_| !module.file.is_library) {
            _ = write!(text, "{}.", self.names.text(qualifier));
        }
        text.push_str(self.names.text(name));
        if !arguments.is_empty() {
            self.write_types("<", arguments, ">", text);
        }
    }

    /// Such as `fn grow(inout self, by: f64) -> bool`, with `values` for the type parameters.
    pub(super) fn declaration(&mut self, function: FunctionId, values: &[Ty]) -> String {
        let signature = self.signature(function);
        let mut parameters = Vec::new();
        // Substituting adds types to the program, so the list cannot stay borrowed.
        let declared = self.parameters[signature.parameters].to_vec();
        for Parameter { ident, ty, is_inout } in declared {
            let (mode, ty) = (if is_inout { "inout " } else { "" }, self.types.substitute(ty, values));
            parameters.push(match self.names.text(ident.name) {
                "self" => format!("{mode}self"),
                name => format!("{mode}{name}: {}", self.describe(ty)),
            });
        }
        let result = match self.types.substitute(signature.result, values) {
            Ty::UNIT => String::new(),
            result => format!(" -> {}", self.describe(result)),
        };
        format!("fn {}({}){result}", self.names.text(self.functions[function].item.ident.name), parameters.join(", "))
    }

    fn write_types(&self, open: &str, types: &[Ty], close: &str, text: &mut String) {
        text.push_str(open);
        for (index, &ty) in types.iter().enumerate() {
            text.push_str(if index > 0 { ", " } else { "" });
            self.write_type(ty, text);
            if text.len() > LONGEST && text.contains('…') {
                break;
            }
        }
        text.push_str(close);
    }

    /// The type arguments of an instance: those of its `impl`, and its own.
    pub(super) fn split_arguments(&self, instance: InstanceId) -> (&[Ty], &[Ty]) {
        let arguments = self.types.arguments(self.instances[instance].arguments);
        arguments.split_at(arguments.len() - self.function_of(instance).item.generics.len())
    }

    /// Such as `swap<i64>` or `Stack<str>.push`.
    pub fn instance_name(&self, instance: InstanceId) -> String {
        let function = self.function_of(instance);
        let name = String::from_utf8_lossy(self.names.bytes(function.item.ident.name));
        let mut text = match (function.purpose, self.instances[instance].signature.owner) {
            (Purpose::Test, _) => format!("test {name:?}"),
            (_, Some(owner)) => format!("{}.{name}", self.describe(owner)),
            (_, None) => name.into_owned(),
        };
        if let (_, own @ [_, ..]) = self.split_arguments(instance) {
            self.write_types("<", own, ">", &mut text);
        }
        text
    }

    /// A variant as a pattern or an expression names it: `Shape.Circle`, or just `Some`.
    pub fn variant_name(&self, ty: Ty, variant: u32) -> String {
        let definition = self.types.definition(ty).expect("only enums have named variants");
        let name = self.names.text(self.members(definition)[variant as usize].ident.name);
        if self.is_library_type(ty, names::OPTION) || self.is_library_type(ty, names::RESULT) {
            return name.to_owned();
        }
        format!("{}.{name}", self.describe(ty).split('<').next().unwrap_or_default())
    }
}

/// `1 field`, `2 fields`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a field`, `an item`.
pub fn a(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// ``"`x`, `y` and `z`"``, with at most a handful spelt out.
pub fn listed(words: &[impl AsRef<str>]) -> String {
    const MOST: usize = 6;
    let mut quoted: Vec<String> = words.iter().take(MOST).map(|word| format!("`{}`", word.as_ref())).collect();
    let last =
        if words.len() > MOST { format!("{} more", words.len() - MOST) } else { quoted.pop().unwrap_or_default() };
    if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) }
}
