//! What kinds of value can be reached from a value of some type.

use rustc_hash::FxHashSet;

use super::Program;
use crate::kl::types::{Shape, Ty};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Contents: u8 {
        const FUNCTIONS = 1;
        const INTERFACES = 1 << 1;
        const REFERENCES = 1 << 2;
        const FLOATS = 1 << 3;
        /// Values that print through a `to_str`.
        const PRINTERS = 1 << 4;
        /// Another value of the type that was asked about.
        const ITS_OWN_TYPE = 1 << 5;

        /// Printing it may run the program's code.
        const PRINTS_THROUGH_CODE = Self::PRINTERS.bits() | Self::INTERFACES.bits();
        /// It may contain itself.
        const MAY_RECUR = Self::ITS_OWN_TYPE.bits() | Self::INTERFACES.bits();
    }
}

/// A type that leads to more types than this, as one that keeps growing does, is taken to hold anything.
const MOST_TYPES: usize = 1000;

impl Program<'_> {
    /// What a value of this type may be or lead to. To claim too much costs only speed.
    pub fn contents(&mut self, ty: Ty) -> Contents {
        if let Some(&contents) = self.contents.get(&ty) {
            return contents;
        }
        let contents = self.search_contents(ty);
        self.contents.insert(ty, contents);
        contents
    }

    fn search_contents(&mut self, whole: Ty) -> Contents {
        let (mut found, mut pending, mut seen) = (Contents::empty(), vec![whole], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if ty.is_float() {
                found |= Contents::FLOATS;
            }
            if ty == whole && !seen.is_empty() {
                found |= Contents::ITS_OWN_TYPE;
            }
            if ty <= Ty::UNIT || !seen.insert(ty) {
                continue;
            }
            if seen.len() > MOST_TYPES {
                return Contents::all();
            }
            match self.types.shape(ty) {
                Shape::Function => found |= Contents::FUNCTIONS,
                Shape::Interface(_) => found |= Contents::INTERFACES,
                Shape::Pointer => {}
                Shape::Reference => {
                    found |= Contents::REFERENCES;
                    pending.push(self.types.element(ty));
                }
                Shape::Defined(_) => {
                    if self.printer(ty).is_some() {
                        found |= Contents::PRINTERS;
                    }
                    // The library's containers keep their elements behind raw pointers.
                    pending.extend(self.types.arguments(ty));
                    for variant in 0..self.variant_count(ty) {
                        pending.extend(self.field_types(ty, variant));
                    }
                }
                _ => pending.extend(self.types.arguments(ty)),
            }
        }
        found
    }
}
