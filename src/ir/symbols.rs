//! Finds and renumbers the symbols that code and data refer to.

use index_vec::{IndexVec, index_vec};

use super::*;

impl Function {
    /// Calls `visit` on each symbol that the code refers to, once for each reference.
    pub fn for_each_symbol(&self, mut visit: impl FnMut(SymbolId)) {
        if self.attributes.contains(Attributes::PROTECT_STACK) {
            visit(SymbolId::STACK_CHECK_FAILED);
        }
        for symbol in self.named_in_assembly() {
            visit(symbol);
        }
        for &block in &self.order {
            for quad in self.block_quads(block) {
                if let Some(symbol) = quad.op.runtime_symbol() {
                    visit(symbol);
                }
                if quad.arg1.may_hold_symbol() | quad.arg2.may_hold_symbol() | quad.result.may_hold_symbol() {
                    self.for_each_input(quad, |input| self.symbol_in(input).into_iter().for_each(&mut visit));
                }
            }
        }
    }

    /// The symbols that the function's inline assembly may refer to by name.
    pub fn named_in_assembly(&self) -> impl Iterator<Item = SymbolId> {
        self.assemblies.iter().flat_map(|assembly| &assembly.names).map(|named| named.symbol)
    }

    #[inline]
    fn symbol_in(&self, operand: Operand) -> Option<SymbolId> {
        match operand.as_constant().map(|id| self.constants[id]) {
            Some(mut constant) => constant.symbol_mut().copied(),
            None => operand.as_symbol(),
        }
    }

    /// Renumbers the symbols that the code refers to, and its labels, but not the function's own symbol.
    pub fn map_symbols(&mut self, mut replace: impl FnMut(SymbolId) -> SymbolId) {
        let old_constants = std::mem::take(&mut self.constants);
        let mut constants = ConstantPool::default();
        let mut replace_operand = |operand: Operand| match operand.kind() {
            OperandKind::Symbol(symbol) => replace(symbol).into(),
            OperandKind::Constant(id) => {
                let mut constant = old_constants[id];
                if let Some(symbol) = constant.symbol_mut() {
                    *symbol = replace(*symbol);
                }
                constants.intern(constant).into()
            }
            _ => operand,
        };
        for position in 0..self.order.len() {
            for index in self.blocks[self.order[position]].range() {
                self.map_inputs(index, &mut replace_operand);
            }
        }
        self.constants = constants;
        for named in self.assemblies.iter_mut().flat_map(|assembly| &mut assembly.names) {
            named.symbol = replace(named.symbol);
        }
        self.labels.iter_mut().for_each(|label| label.0 = replace(label.0));
        if let Some(tracking) = &mut self.tracking {
            let assigned = tracking.assignments.iter_mut().map(|assignment| &mut assignment.binding);
            for binding in tracking.bindings.iter_mut().chain(assigned) {
                if let Held::Symbol(symbol) = &mut binding.held {
                    *symbol = replace(*symbol);
                }
            }
        }
    }
}

impl Data {
    /// Renumbers the symbols that the data refers to, but not its own symbol.
    pub fn map_symbols(&mut self, mut replace: impl FnMut(SymbolId) -> SymbolId) {
        self.addresses.iter_mut().for_each(|address| address.symbol = replace(address.symbol));
    }
}

impl Unit {
    /// Each symbol that the unit defines, once for each definition.
    pub fn definitions(&self) -> impl Iterator<Item = SymbolId> {
        let functions = self.functions.iter().map(|function| function.symbol);
        let labels = self.functions.iter().flat_map(|function| &function.labels).map(|label| label.0);
        let data = self.data.iter().map(|data| data.symbol);
        let assembled = self.assemblies.iter().flat_map(|assembly| &assembly.definitions).map(|named| named.symbol);
        functions.chain(labels).chain(data).chain(assembled).chain(self.aliases.iter().map(|alias| alias.0))
    }

    /// The symbols that assembly outside functions refers to.
    pub fn named_in_assembly(&self) -> impl Iterator<Item = SymbolId> {
        self.assemblies.iter().flat_map(|assembly| &assembly.references).map(|named| named.symbol)
    }

    pub fn defined_symbols(&self) -> IndexVec<SymbolId, bool> {
        let mut is_defined = index_vec![false; self.symbols.len()];
        self.definitions().for_each(|symbol| is_defined[symbol] = true);
        is_defined
    }

    /// Which symbols the unit's code, data, aliases and hooks refer to.
    pub fn used_symbols(&self) -> IndexVec<SymbolId, bool> {
        let mut is_used = index_vec![false; self.symbols.len()];
        let mut mark = |symbol: SymbolId| is_used[symbol] = true;
        self.functions.iter().for_each(|function| function.for_each_symbol(&mut mark));
        self.data.iter().flat_map(|data| &data.addresses).for_each(|address| mark(address.symbol));
        self.aliases.iter().for_each(|alias| mark(alias.1));
        self.constructors.iter().chain(&self.destructors).for_each(|hook| mark(hook.function));
        self.named_in_assembly().for_each(mark);
        is_used
    }

    /// The symbol, not a local one, that the unit defines by this name.
    pub fn find_definition(&self, name: &str) -> Option<SymbolId> {
        self.definitions().find(|&id| *self.symbols[id].name == *name && self.symbols[id].linkage != Linkage::Local)
    }

    /// Renumbers every reference, but no definition.
    pub fn map_references(&mut self, replace: impl Fn(SymbolId) -> SymbolId) {
        self.functions.iter_mut().for_each(|function| function.map_symbols(&replace));
        self.data.iter_mut().for_each(|data| data.map_symbols(&replace));
        for named in self.assemblies.iter_mut().flat_map(|assembly| &mut assembly.references) {
            named.symbol = replace(named.symbol);
        }
        for hook in self.constructors.iter_mut().chain(&mut self.destructors) {
            hook.function = replace(hook.function);
        }
    }
}
