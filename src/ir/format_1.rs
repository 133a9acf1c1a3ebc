//! Applies [the migration](klc_elf::format_1) of format 1 to quads.

use klc_elf::format_1::{migrated_name, original_name};
use rustc_hash::FxHashSet;

use super::{Linkage, SymbolId, Unit};

impl Unit {
    pub(super) fn migrate_from_format_1(&mut self) {
        let defined: FxHashSet<SymbolId> = self.definitions().collect();
        for (id, symbol) in self.symbols.iter_mut_enumerated() {
            if let Some(name) = migrated_name(&symbol.name).filter(|_| !defined.contains(&id)) {
                symbol.name = name.into();
            }
        }
    }

    /// After a merge: makes each migrated name mean the unit's own function of the old name, if it now has one.
    pub(super) fn prefer_own_to_migrated(&mut self) {
        let mut own = Vec::new();
        for (id, symbol) in self.symbols.iter_enumerated() {
            let Some(name) = original_name(&symbol.name) else { continue };
            if self.definitions().any(|defined| defined == id) {
                continue;
            }
            let is_own =
                |&other: &SymbolId| *self.symbols[other].name == *name && self.symbols[other].linkage != Linkage::Local;
            own.extend(self.definitions().find(is_own).map(|original| (id, original)));
        }
        if !own.is_empty() {
            self.map_references(|id| own.iter().find(|pair| pair.0 == id).map_or(id, |pair| pair.1));
        }
    }
}
