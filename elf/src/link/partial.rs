//! `-r`: joins objects into one that can be linked again.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::program::{File, Program, Strength};
use super::resolve;
use crate::*;

/// The bytes of a `.o` file with every section of the objects, and of the members of archives that they want.
pub fn link_partly(inputs: Inputs<'_>, options: &LinkOptions) -> Result<Vec<u8>, Vec<LinkError>> {
    let arena = boxcar::Vec::new();
    let program = resolve::gather(inputs, options, &arena)?;
    let mut joined = Joined { program: &program, options, object: Object::default(), shared: FxHashMap::default() };
    for file in &program.files {
        joined.add(file);
    }
    Ok(write_object(&joined.object))
}

struct Joined<'p, 'a> {
    program: &'p Program<'a>,
    options: &'a LinkOptions,
    /// Its sections have the numbers of the program's pieces.
    object: Object<'a>,
    /// The one symbol for each name that is not local.
    shared: FxHashMap<&'a str, SymbolId>,
}

impl<'a> Joined<'_, 'a> {
    fn add(&mut self, file: &File<'a>) {
        let symbols: IndexVec<SymbolId, SymbolId> =
            file.object.symbols.iter().map(|symbol| self.symbol(file, symbol)).collect();
        for section in &file.object.sections {
            let mut section = section.clone();
            for relocation in &mut section.relocations {
                relocation.target = match relocation.target {
                    Target::Symbol(symbol) => Target::Symbol(symbols[symbol]),
                    Target::Section(section) => Target::Section(moved(file, section)),
                    Target::Member(_) => unreachable!("the library takes no part"),
                };
            }
            self.object.sections.push(section);
        }
    }

    fn symbol(&mut self, file: &File<'a>, symbol: &'a Symbol<'a>) -> SymbolId {
        if symbol.binding == Binding::Local {
            return self.object.symbols.push(placed(file, symbol));
        }
        let redirection = self.options.redirections.iter().find(|pair| pair.0 == symbol.name);
        let name: &str = match redirection {
            Some((_, other)) if symbol.definition == Definition::Undefined => other,
            _ => &symbol.name,
        };
        let name = without_default_version(name);
        if !self.shared.contains_key(name) {
            let definition = self.definition(name).unwrap_or(Symbol::new(name, Binding::Weak, Definition::Undefined));
            self.shared.insert(name, self.object.symbols.push(definition));
        }
        let shared = &mut self.object.symbols[self.shared[name]];
        shared.visibility = shared.visibility.max(symbol.visibility);
        // One strong reference is enough to make a definition necessary.
        if shared.definition == Definition::Undefined && symbol.binding == Binding::Global {
            shared.binding = Binding::Global;
        }
        self.shared[name]
    }

    /// The definition of `name` that has won.
    fn definition(&self, name: &str) -> Option<Symbol<'a>> {
        let global = self.program.globals.get(name)?;
        let file = &self.program.files[global.file];
        let original = &file.object.symbols[global.symbol];
        let mut symbol = placed(file, original);
        if let Strength::Common { size, align } = global.strength {
            symbol.definition = Definition::Common { size, align };
        }
        // Groups are not written, but a weak symbol too lets another file define the same thing.
        if let Definition::InSection { section, .. } = original.definition
            && file.object.groups.iter().any(|group| group.sections.contains(&section))
        {
            symbol.binding = Binding::Weak;
        }
        Some(symbol)
    }
}

fn moved(file: &File<'_>, section: SectionId) -> SectionId {
    SectionId::new(file.piece(section).index())
}

fn placed<'a>(file: &File<'a>, symbol: &Symbol<'a>) -> Symbol<'a> {
    let mut symbol = symbol.clone();
    if let Definition::InSection { section, .. } = &mut symbol.definition {
        *section = moved(file, *section);
    }
    symbol
}
