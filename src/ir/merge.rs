//! Joins units into one, so that the optimiser and the interpreter see the whole program.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::*;

/// How strongly a unit claims a name. The strongest claim wins, and of equal ones the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    WeakReference,
    Reference,
    WeakDefinition,
    Common { size: u64 },
    Definition,
}

/// One unit in which each name that is not local has one symbol.
///
/// A definition that loses its name becomes local. The exception is a second strong definition, which keeps the name
/// under a symbol of its own, for the linker to report.
pub fn merge(units: Vec<Unit>) -> Unit {
    let mut whole = Unit::default();
    let claims: Vec<_> = units.iter().map(claims).collect();
    let mut winners = choose_winners(&units, &claims);
    let numberings: Vec<_> = (units.iter().zip(&claims).enumerate())
        .map(|(index, (unit, claims))| renumber(index, unit, claims, &mut winners, &mut whole))
        .collect();
    for (number, (mut unit, numbering)) in (0..).zip(units.into_iter().zip(numberings)) {
        move_debug_types(&mut unit, number, &numbering, &mut whole);
        if numbering.iter_enumerated().any(|(id, new)| new.reference != id) {
            unit.map_references(|id| numbering[id].reference);
        }
        unit.functions.iter_mut().for_each(|function| function.symbol = numbering[function.symbol].definition);
        unit.data.iter_mut().for_each(|data| data.symbol = numbering[data.symbol].definition);
        let aliases = unit.aliases.iter().map(|&(alias, of)| (numbering[alias].definition, numbering[of].definition));
        whole.aliases.extend(aliases);
        for named in unit.assemblies.iter_mut().flat_map(|assembly| &mut assembly.definitions) {
            named.symbol = numbering[named.symbol].definition;
        }
        whole.assemblies.append(&mut unit.assemblies);
        whole.functions.append(&mut unit.functions);
        whole.data.append(&mut unit.data);
        whole.constructors.append(&mut unit.constructors);
        whole.destructors.append(&mut unit.destructors);
    }
    whole.prefer_own_to_migrated();
    whole
}

fn claims(unit: &Unit) -> IndexVec<SymbolId, Claim> {
    let claim = |(symbol, is_defined): (&Symbol, bool)| match (symbol.linkage, is_defined) {
        (Linkage::Weak, false) => Claim::WeakReference,
        (_, false) => Claim::Reference,
        (Linkage::Weak, true) => Claim::WeakDefinition,
        (_, true) => Claim::Definition,
    };
    let mut claims: IndexVec<SymbolId, Claim> = unit.symbols.iter().zip(unit.defined_symbols()).map(claim).collect();
    for data in unit.data.iter().filter(|data| unit.symbols[data.symbol].linkage == Linkage::Common) {
        claims[data.symbol] = Claim::Common { size: data.size };
    }
    claims
}

struct Winner {
    claim: Claim,
    /// The unit and symbol that made the claim.
    claimant: (usize, SymbolId),
    symbol: Symbol,
    /// Its number, once it has one.
    merged: Option<SymbolId>,
}

fn choose_winners<'a>(units: &'a [Unit], claims: &[IndexVec<SymbolId, Claim>]) -> FxHashMap<&'a str, Winner> {
    let mut winners: FxHashMap<&str, Winner> = FxHashMap::default();
    for (index, unit) in units.iter().enumerate() {
        for (id, symbol) in unit.symbols.iter_enumerated().filter(|(_, symbol)| symbol.linkage != Linkage::Local) {
            let (claim, claimant) = (claims[index][id], (index, id));
            let first = || Winner { claim, claimant, symbol: symbol.clone(), merged: None };
            let winner = winners.entry(&symbol.name).or_insert_with(first);
            winner.symbol.keep |= symbol.keep;
            winner.symbol.is_thread_local |= symbol.is_thread_local;
            winner.symbol.has_fixed_offset |= symbol.has_fixed_offset;
            winner.symbol.visibility = winner.symbol.visibility.max(symbol.visibility);
            if claim > winner.claim {
                winner.symbol.section.clone_from(&symbol.section);
                winner.symbol.has_no_pointers = symbol.has_no_pointers;
                (winner.claim, winner.claimant) = (claim, claimant);
                (winner.symbol.linkage, winner.symbol.pos) = (symbol.linkage, symbol.pos);
            }
        }
    }
    winners
}

/// What a unit's symbol becomes where the unit refers to it, and where the unit defines it.
struct Renumbered {
    reference: SymbolId,
    definition: SymbolId,
}

/// Symbols are numbered as they are met, so the code of the first unit, and often the only one, needs no change.
fn renumber(
    index: usize,
    unit: &Unit,
    claims: &IndexVec<SymbolId, Claim>,
    winners: &mut FxHashMap<&str, Winner>,
    whole: &mut Unit,
) -> IndexVec<SymbolId, Renumbered> {
    let renumbered = |(id, symbol): (SymbolId, &Symbol)| {
        if symbol.linkage == Linkage::Local {
            let local = whole.symbols.push(symbol.clone());
            return Renumbered { reference: local, definition: local };
        }
        let winner = winners.get_mut(&*symbol.name).expect("every name has a winner");
        let reference = *winner.merged.get_or_insert_with(|| {
            if !id.is_runtime() {
                return whole.symbols.push(winner.symbol.clone());
            }
            whole.symbols[id] = winner.symbol.clone();
            id
        });
        let definition = match claims[id] {
            claim if claim <= Claim::Reference || winner.claimant == (index, id) => reference,
            Claim::Definition => whole.symbols.push(Symbol { keep: true, ..symbol.clone() }),
            _ => whole.symbols.push(Symbol { linkage: Linkage::Local, keep: false, ..symbol.clone() }),
        };
        Renumbered { reference, definition }
    };
    unit.symbols.iter_enumerated().map(renumbered).collect()
}

/// Each unit numbers its types from 0, so they move up past those that `whole` has already.
fn move_debug_types(unit: &mut Unit, number: u32, numbering: &IndexVec<SymbolId, Renumbered>, whole: &mut Unit) {
    let first = whole.debug_types.len();
    let function_names = unit.functions.iter_mut().flat_map(|function| &mut function.debug);
    for debug in function_names.chain(unit.data.iter_mut().flat_map(|data| &mut data.debug)) {
        (debug.ty, debug.unit) = (debug.ty.map(|ty| ty + first), number);
    }
    for variable in unit.functions.iter_mut().flat_map(|function| &mut function.variables) {
        variable.ty = variable.ty.map(|ty| ty + first);
    }
    for ty in &mut unit.debug_types {
        ty.renumber(first, |symbol| numbering[symbol].definition.index());
    }
    whole.debug_types.append(&mut unit.debug_types);
}

impl Unit {
    /// Makes local each definition that nothing outside this merged unit names, so the optimiser knows all its uses.
    pub fn hide_unless(&mut self, is_named_outside: impl Fn(&str) -> bool) {
        let mut definitions: FxHashMap<&str, u32> = FxHashMap::default();
        let is_visible = |&id: &SymbolId| self.symbols[id].linkage != Linkage::Local;
        for id in self.definitions().filter(is_visible) {
            *definitions.entry(&self.symbols[id].name).or_default() += 1;
        }
        let can_hide = |&id: &SymbolId| {
            let name = &*self.symbols[id].name;
            !id.is_runtime() && definitions[name] == 1 && !is_named_outside(name)
        };
        for id in self.definitions().filter(is_visible).filter(can_hide).collect::<Vec<_>>() {
            self.symbols[id].linkage = Linkage::Local;
        }
    }

    /// Refers to each object by one symbol, since the optimiser takes two symbols for two objects.
    /// What has an alias that the linker can see is kept.
    pub fn resolve_aliases(&mut self) {
        if self.aliases.is_empty() {
            return;
        }
        let is_final = |&(alias, target): &(SymbolId, SymbolId)| {
            !self.symbols[alias].may_be_replaced() && !self.symbols[target].may_be_replaced()
        };
        let targets: FxHashMap<SymbolId, SymbolId> = self.aliases.iter().copied().filter(is_final).collect();
        self.map_references(|id| targets.get(&id).copied().unwrap_or(id));
        let symbols = &mut self.symbols;
        self.aliases.retain(|&(alias, _)| symbols[alias].linkage != Linkage::Local || !targets.contains_key(&alias));
        self.aliases.iter().for_each(|&(_, target)| symbols[target].keep = true);
    }
}
