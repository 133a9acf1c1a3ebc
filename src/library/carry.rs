//! Copies library members into a unit, so that it depends on less of the library, or on none.

use klc_elf::{Binding, MemberId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Importer, Item, Library, Reference, private_member};
use crate::ir::{Attributes, Linkage, SymbolId, Unit};

/// Makes a merged unit a whole program, for the interpreter.
pub fn carry_everything(library: &Library, unit: &mut Unit) {
    let mut importer = Importer::new(library, unit, &|_| false);
    let graph = Graph::new(library, unit, &importer);
    graph.carry(&graph.edges.keys().copied().collect(), unit, &mut importer);
}

/// Leaves a merged unit depending only on the library's entry points, so that it outlives changes to the library.
pub fn carry_private_members(library: &Library, unit: &mut Unit) {
    let mut importer = Importer::new(library, unit, &|_| false);
    let graph = Graph::new(library, unit, &importer);
    let can_be_named =
        |&member: &MemberId| library.decode(member).is_entry_point && importer.is_reached_by_name(member);
    let mut left: FxHashSet<MemberId> = graph.edges.keys().copied().filter(can_be_named).collect();
    loop {
        let carried =
            reach(graph.roots.iter().copied(), |member| &graph.edges[&member], |member| !left.contains(&member));
        // A copy of a variable is another variable, so whatever else uses that one must be copied too.
        let variables = carried.iter().copied().filter(|member| graph.variables.contains(member));
        let users = reach(variables, |member| graph.users.get(&member).map_or(&[], Vec::as_slice), |_| true);
        if users.is_disjoint(&left) {
            return graph.carry(&carried, unit, &mut importer);
        }
        left.retain(|member| !users.contains(member));
    }
}

/// The members that a unit reaches.
struct Graph<'a> {
    library: &'a Library,
    roots: Vec<MemberId>,
    edges: FxHashMap<MemberId, Vec<MemberId>>,
    /// The reverse of `edges`.
    users: FxHashMap<MemberId, Vec<MemberId>>,
    variables: FxHashSet<MemberId>,
}

impl<'a> Graph<'a> {
    fn new(library: &'a Library, unit: &Unit, importer: &Importer) -> Graph<'a> {
        let by_name = |name: &str| importer.member_named(name);
        let used = unit.symbols.iter().zip(unit.used_symbols()).filter(|(_, is_used)| *is_used);
        let mut roots: Vec<MemberId> = used.filter_map(|(symbol, _)| importer.member_for(symbol)).collect();
        roots.extend(by_name("_start").filter(|_| importer.program_defines("main")));

        let mut pending = roots.clone();
        let (edges, users, variables) = Default::default();
        let mut graph = Graph { library, roots, edges, users, variables };
        while let Some(member) = pending.pop() {
            if graph.edges.contains_key(&member) {
                continue;
            }
            let quads = library.quads(member);
            if quads.as_ref().is_some_and(|quads| matches!(&quads.item, Item::Data(data) if !data.is_read_only)) {
                graph.variables.insert(member);
            }
            let targets = quads.into_iter().flat_map(|quads| quads.symbols).filter_map(|reference| match reference {
                Reference::Member(target) => Some(target),
                Reference::Name(name, binding) => by_name(name).filter(|_| binding != Binding::Weak),
            });
            let targets: Vec<MemberId> = targets.collect();
            targets.iter().for_each(|&target| graph.users.entry(target).or_default().push(member));
            pending.extend(&targets);
            graph.edges.insert(member, targets);
        }
        graph
    }

    fn carry(&self, members: &FxHashSet<MemberId>, unit: &mut Unit, importer: &mut Importer) {
        let mut members: Vec<MemberId> = members.iter().copied().collect();
        members.sort_unstable();
        let mut carried: FxHashMap<MemberId, SymbolId> = FxHashMap::default();
        for member in members {
            let id = importer.symbol_for(Reference::Member(member), &mut unit.symbols);
            match importer.item(member, id, &mut unit.symbols) {
                Some(Item::Function(mut function)) => {
                    function.attributes |= Attributes::LIBRARY;
                    unit.functions.push(*function);
                }
                Some(Item::Data(data)) => unit.data.push(data),
                None => continue,
            }
            carried.insert(member, id);
        }
        for (id, symbol) in unit.symbols.iter_mut_enumerated() {
            let Some(member) = importer.member_for(symbol) else { continue };
            let (stored, is_private) = (self.library.decode(member), private_member(&symbol.name).is_some());
            if is_private {
                symbol.name = stored.names[0].0.into();
            }
            let Some(&original) = carried.get(&member) else { continue };
            if is_private || !stored.is_entry_point {
                symbol.linkage = Linkage::Local;
            }
            if original != id && (symbol.linkage == Linkage::Local || *symbol.name != *stored.names[0].0) {
                unit.aliases.push((id, original));
            }
        }
    }
}

/// What can be reached from `starts` through members that are `open`, those included.
fn reach<'a>(
    starts: impl Iterator<Item = MemberId>,
    next: impl Fn(MemberId) -> &'a [MemberId],
    is_open: impl Fn(MemberId) -> bool,
) -> FxHashSet<MemberId> {
    let (mut reached, mut pending) = (FxHashSet::default(), starts.collect::<Vec<_>>());
    while let Some(member) = pending.pop() {
        if is_open(member) && reached.insert(member) {
            pending.extend(next(member));
        }
    }
    reached
}
