//! Types as C writes them.

use super::*;
use crate::intern::Interner;

impl Types {
    /// The type as in a cast, with the names of its typedefs.
    pub fn display(&self, mut ty: Ty, names: &Interner) -> String {
        // A declarator reads from the inside out, so the outermost type wraps first.
        let mut declarator = String::new();
        while self.entry(ty).typedef.is_none() {
            let is_suffix = matches!(self.kind(ty), Kind::Array | Kind::Function(_));
            if is_suffix && declarator.starts_with('*') {
                declarator = format!("({declarator})");
            }
            ty = match self.kind(ty) {
                Kind::Pointer(target) => {
                    declarator = format!("*{}{declarator}", qualifier_words(ty)).trim_end().to_owned();
                    target
                }
                Kind::Array => {
                    declarator += &match self.length(ty) {
                        Length::Fixed(count) => format!("[{count}]"),
                        Length::Unknown => "[]".to_owned(),
                        Length::Variable(_) => "[*]".to_owned(),
                    };
                    self.element(ty)
                }
                Kind::Function(id) => {
                    declarator += &self.parameter_list(self.signatures[id], names);
                    self.signatures[id].result
                }
                _ => break,
            };
        }
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{}{gap}{declarator}", qualifier_words(ty), self.specifier(ty, names))
    }

    /// The type that a typedef stands for, through any number of them; any other type is itself.
    pub fn without_typedefs(&self, mut ty: Ty) -> Ty {
        while let Some((_, target)) = self.entry(ty).typedef {
            ty = target.with(ty.qualifiers());
        }
        ty
    }

    fn parameter_list(&self, signature: Signature, names: &Interner) -> String {
        let mut parameters: Vec<_> = self.parameters(signature).iter().map(|&ty| self.display(ty, names)).collect();
        if signature.is_variadic {
            parameters.push("...".to_owned());
        } else if signature.is_prototype && parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        format!("({})", parameters.join(", "))
    }

    fn specifier(&self, ty: Ty, names: &Interner) -> String {
        let tagged = |keyword, tag: Option<Name>| format!("{keyword} {}", tag.map_or("{...}", |tag| names.text(tag)));
        let entry = self.entry(ty);
        match (entry.typedef, entry.enumeration, entry.kind) {
            (Some((name, _)), ..) => names.text(name).to_owned(),
            (_, Some(id), _) => tagged("enum", self.enumerations[id].tag),
            _ if let Some(part) = self.complex_part(ty) => format!("{} _Complex", part.name()),
            _ if let Some(BitPrecise { bits, container }) = self.bit_precise(ty) => {
                format!("{}_BitInt({bits})", if container.is_signed() { "" } else { "unsigned " })
            }
            (.., Kind::Record(id)) => tagged(self.records[id].keyword(), self.records[id].tag),
            (.., Kind::Arithmetic(arithmetic)) => arithmetic.name().to_owned(),
            (.., Kind::Vector(lane)) => format!("{} __attribute__((vector_size({})))", lane.name(), entry.size),
            (.., Kind::Void) => "void".to_owned(),
            _ => "?".to_owned(),
        }
    }
}

/// The qualifiers of `ty`, each followed by a space.
fn qualifier_words(ty: Ty) -> String {
    let words = Qualifiers::all().iter().zip(["const ", "volatile ", "restrict ", "_Atomic "]);
    words.filter(|&(qualifier, _)| ty.has(qualifier)).map(|(_, word)| word).collect()
}
