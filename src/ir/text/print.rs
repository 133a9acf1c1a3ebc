//! Quads to text.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use index_vec::{Idx, IndexVec, index_vec};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::X87DoubleExtended;
use rustc_hash::FxHashMap;

use super::names::{quoted, slot_names, symbol_names, written};
use super::{ATTRIBUTES, FLAGS, LINKAGES, ORDERS, VERSION, VISIBILITIES, word_for};
use crate::ir::*;
use crate::source::{Pos, Sources};

/// The column at which a quad's types start.
const TYPE_COLUMN: usize = 42;
const BYTES_PER_LINE: usize = 64;
/// The most of a source line that a comment repeats.
const COMMENT_BYTES: usize = 160;

/// The whole unit, the user's code first. With `sources`, comments show the line that each quad came from.
pub fn print(unit: &Unit, sources: Option<&Sources>) -> String {
    let printer = Printer::new(unit, Numbering::InOrder);
    let is_users = users_symbols(unit, sources);
    let mut text = format!("quads {VERSION}\n");
    for users in [true, false] {
        let functions = unit.functions.iter().filter(|function| is_users[function.symbol] == users);
        let data = unit.data.iter().filter(|data| is_users[data.symbol] == users);
        let mut items: Vec<String> = functions.map(|function| printer.function(function, sources)).collect();
        items.extend(data.map(|data| printer.data(data)));
        if users {
            items.push(printer.directives());
        } else if !items.is_empty() {
            text += "\n# What follows is not the program's own code: it is what that code needs from the library.\n";
        }
        text.extend(items.iter().filter(|item| !item.is_empty()).flat_map(|item| ["\n", item]));
    }
    text
}

/// The user's functions, the data that they refer to, and the data that the user's files define.
fn users_symbols(unit: &Unit, sources: Option<&Sources>) -> IndexVec<SymbolId, bool> {
    let is_written = |pos| sources.is_none_or(|sources| sources.file_of(pos).is_some_and(|file| !file.is_library));
    let mut is_users: IndexVec<SymbolId, bool> = unit.symbols.iter().map(|symbol| is_written(symbol.pos)).collect();
    let is_library = |function: &Function| function.attributes.contains(Attributes::LIBRARY);
    for function in unit.functions.iter().filter(|function| !is_library(function)) {
        function.for_each_symbol(|symbol| is_users[symbol] = true);
    }
    for function in &unit.functions {
        is_users[function.symbol] = !is_library(function);
    }
    is_users
}

/// How temporaries and blocks are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// As they appear, without gaps.
    InOrder,
    /// By their ids, which last from pass to pass, so that two listings can be compared.
    ById,
}

/// One line of a function's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    /// The block that the line starts or is in.
    pub block: Option<BlockId>,
    /// The index of the quad on the line.
    pub quad: Option<usize>,
    pub pos: Pos,
}

/// Prints the items of one unit.
pub struct Printer<'a> {
    unit: &'a Unit,
    names: IndexVec<SymbolId, String>,
    numbering: Numbering,
    /// Whether the text must say all that compiling it needs, such as the linker's name for each symbol.
    is_complete: bool,
}

impl<'a> Printer<'a> {
    pub fn new(unit: &'a Unit, numbering: Numbering) -> Printer<'a> {
        Printer { unit, names: symbol_names(unit, &FxHashMap::default()), numbering, is_complete: true }
    }

    /// For text that only people read. `known` has source names for symbols that the unit does not define.
    pub fn for_people(unit: &'a Unit, numbering: Numbering, known: &FxHashMap<SymbolId, String>) -> Printer<'a> {
        Printer { unit, names: symbol_names(unit, known), numbering, is_complete: false }
    }

    /// The symbol's source name, made unique.
    pub fn name(&self, symbol: SymbolId) -> &str {
        &self.names[symbol]
    }

    /// The name of each temporary of `function`.
    pub fn temp_names(&self, function: &Function) -> IndexVec<TempId, String> {
        let body = self.body(function);
        function.temps.indices().map(|temp| body.temp(temp)).collect()
    }

    pub fn body(&'a self, function: &'a Function) -> Body<'a> {
        let quads = function.order.iter().flat_map(|&block| function.block_quads(block));
        Body {
            printer: self,
            function,
            temps: self.numbers(function.temps.len(), quads.filter_map(Quad::defined)),
            slots: slot_names(function),
            blocks: self.numbers(function.blocks.len(), function.order.iter().copied()),
        }
    }

    pub fn function_lines(&self, function: &Function) -> Vec<Line> {
        let body = self.body(function);
        body.items().into_iter().map(|item| body.line(item)).collect()
    }

    pub fn function(&self, function: &Function, sources: Option<&Sources>) -> String {
        let mut text = String::new();
        let mut shown = None;
        for line in self.function_lines(function) {
            let file = sources.filter(|_| line.quad.is_some()).and_then(|sources| sources.file_of(line.pos));
            if let Some(file) = file.filter(|file| !file.is_library) {
                let number = file.line_of(line.pos);
                if shown.replace((&file.name, number)) != Some((&file.name, number)) {
                    let source = file.line(number).trim_ascii();
                    let source = String::from_utf8_lossy(&source[..source.len().min(COMMENT_BYTES)]);
                    text += &format!("    # {number}: {}\n", source.replace(char::is_control, " "));
                }
            }
            text.extend([&line.text, "\n"]);
        }
        text
    }

    pub fn data(&self, data: &Data) -> String {
        let read_only = if data.is_read_only { " read-only" } else { "" };
        let details = format!(" size {} align {}{read_only}", data.size, data.align);
        let mut text = self.heading("data", data.symbol, &details) + "\n";
        let length = data.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        for bytes in data.bytes[..length].chunks(BYTES_PER_LINE) {
            text += &format!("    bytes {}\n", quoted(bytes));
        }
        for address in &data.addresses {
            text += &format!("    address {} {}\n", address.offset, self.address(address.symbol, address.addend));
        }
        text
    }

    /// Aliases, hooks, assembly, and the undefined symbols that are not plain global ones.
    fn directives(&self) -> String {
        let unit = self.unit;
        let mut lines = Vec::new();
        let (defined, used) = (unit.defined_symbols(), unit.used_symbols());
        for (id, symbol) in unit.symbols.iter_enumerated() {
            let is_plain = symbol.linkage != Linkage::Weak && symbol.visibility == Visibility::Default;
            if used[id] && !defined[id] && !is_plain {
                lines.push(self.heading("extern", id, ""));
            }
        }
        for &(alias, target) in &unit.aliases {
            lines.push(self.heading("alias", alias, &format!(" of {}", self.address(target, 0))));
        }
        for (word, hooks) in [("constructor", &unit.constructors), ("destructor", &unit.destructors)] {
            lines.extend(
                hooks.iter().map(|hook| format!("{word} {} {}", self.address(hook.function, 0), hook.priority)),
            );
        }
        for assembly in &unit.assemblies {
            lines.push(super::assembly::print_file(assembly, |id| self.address(id, 0), |id| self.heading("", id, "")));
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }

    fn heading(&self, word: &str, id: SymbolId, details: &str) -> String {
        let symbol = &self.unit.symbols[id];
        let linkage = word_for(&LINKAGES, symbol.linkage).expect("each linkage has a word");
        let mut text = format!("{word} {} {linkage}{details}", self.address(id, 0));
        if symbol.is_thread_local {
            text += " thread-local";
        }
        if symbol.has_no_pointers {
            text += " no-pointers";
        }
        if let Some(word) = word_for(&VISIBILITIES, symbol.visibility) {
            text.extend([" ", word]);
        }
        if let Some(section) = &symbol.section {
            text += &format!(" section {}", quoted(section.as_bytes()));
        }
        if symbol.keep {
            text += " keep";
        }
        if self.is_complete && !symbol.name.is_empty() && *symbol.name != self.names[id] {
            text += &format!(" symbol {}", quoted(symbol.name.as_bytes()));
        }
        text
    }

    fn address(&self, symbol: SymbolId, offset: i64) -> String {
        let name = written(&self.names[symbol]);
        // A minus sign could be part of the name, so a negative offset is added.
        if offset == 0 { format!("@{name}") } else { format!("@{name}+{offset}") }
    }

    fn numbers<Id: Idx>(&self, count: usize, in_order: impl Iterator<Item = Id>) -> IndexVec<Id, usize> {
        let mut numbers: IndexVec<Id, usize> = (0..count).collect();
        if self.numbering == Numbering::InOrder {
            // What is never defined, in a broken function, gets a number that nothing else has.
            numbers.iter_mut().for_each(|number| *number += count);
            in_order.enumerate().for_each(|(number, id)| numbers[id] = number);
        }
        numbers
    }
}

/// A [`Line`] before it is put into words.
pub enum Item {
    Preamble(String),
    Label(BlockId),
    Quad { block: BlockId, index: usize },
}

/// Prints the lines of one function.
pub struct Body<'a> {
    printer: &'a Printer<'a>,
    function: &'a Function,
    temps: IndexVec<TempId, usize>,
    slots: IndexVec<SlotId, String>,
    blocks: IndexVec<BlockId, usize>,
}

impl Body<'_> {
    pub fn items(&self) -> Vec<Item> {
        let mut items: Vec<Item> = self.preamble().into_iter().map(Item::Preamble).collect();
        for &block in &self.function.order {
            let indices = self.function.blocks[block].range().filter(|&index| self.function.quads[index].op != Op::Nop);
            items.push(Item::Label(block));
            items.extend(indices.map(|index| Item::Quad { block, index }));
        }
        items
    }

    pub fn line(&self, item: Item) -> Line {
        let function = self.function;
        match item {
            Item::Preamble(text) => Line { text, block: None, quad: None, pos: function.pos },
            Item::Label(block) => {
                let text =
                    format!("L{}:{}", self.blocks[block], if function.blocks[block].is_cold { " cold" } else { "" });
                Line { text, block: Some(block), quad: None, pos: Pos::NONE }
            }
            Item::Quad { block, index } => {
                let text = self.quad(&function.quads[index]);
                Line { text, block: Some(block), quad: Some(index), pos: function.positions[index] }
            }
        }
    }

    /// A hash of all that an item's line says, and of its place in the source. It takes far less time than the line.
    pub fn fingerprint(&self, item: &Item, mut hasher: impl Hasher) -> u64 {
        let function = self.function;
        discriminant(item).hash(&mut hasher);
        match *item {
            Item::Preamble(ref text) => text.hash(&mut hasher),
            Item::Label(block) => (self.blocks[block], function.blocks[block].is_cold).hash(&mut hasher),
            Item::Quad { index, .. } => {
                let quad @ Quad { op, ty, flags, alias, arg1, arg2, result } = function.quads[index];
                let result_type = quad.defined().map(|temp| function.temps[temp].ty);
                (function.positions[index], op, ty, flags, alias, result_type).hash(&mut hasher);
                for operand in [arg1, arg2, result] {
                    self.hash_operand(operand, &mut hasher);
                }
            }
        }
        hasher.finish()
    }

    fn hash_operand(&self, operand: Operand, hasher: &mut impl Hasher) {
        let (function, kind) = (self.function, operand.kind());
        discriminant(&kind).hash(hasher);
        match kind {
            OperandKind::None | OperandKind::Small(_) | OperandKind::Symbol(_) => operand.hash(hasher),
            OperandKind::Temp(temp) => (self.temps[temp], self.variable_name(temp)).hash(hasher),
            OperandKind::Constant(constant) => function.constants[constant].hash(hasher),
            OperandKind::Slot(slot) => self.slots[slot].hash(hasher),
            OperandKind::Block(block) => self.blocks[block].hash(hasher),
            OperandKind::Assembly(_) => self.operand(operand).hash(hasher),
            OperandKind::List(_) => {
                for &item in function.list(operand) {
                    self.hash_operand(item, hasher);
                }
            }
        }
    }

    fn variable_name(&self, temp: TempId) -> &str {
        self.function.temps[temp].variable.map_or("", |variable| &self.function.variables[variable].name)
    }

    fn temp(&self, temp: TempId) -> String {
        let (name, number) = (self.variable_name(temp), self.temps[temp] + 1);
        if !name.is_empty() && written(name) == name { format!("{name}.{number}") } else { format!("t{number}") }
    }

    /// The heading, the slots in use, and the labels.
    fn preamble(&self) -> Vec<String> {
        let function = self.function;
        let attributes = ATTRIBUTES.iter().filter(|row| function.attributes.contains(row.1));
        let mut attributes: String = attributes.flat_map(|row| [" ", row.0]).collect();
        if function.align > 1 {
            attributes += &format!(" align {}", function.align);
        }
        if !function.features.is_empty() {
            attributes += &format!(" target \"{}\"", function.features.names().collect::<Vec<_>>().join(","));
        }
        let mut lines = vec![self.printer.heading("function", function.symbol, &attributes)];
        let mut is_used: IndexVec<SlotId, bool> = index_vec![false; function.slots.len()];
        for quad in function.order.iter().flat_map(|&block| function.block_quads(block)) {
            function.for_each_input(quad, |input| input.as_slot().into_iter().for_each(|slot| is_used[slot] = true));
        }
        for (id, slot) in function.slots.iter_enumerated().filter(|&(id, _)| is_used[id]) {
            lines.push(format!("    slot {} size {} align {}", self.operand(id.into()), slot.size, slot.align));
        }
        for &(symbol, block) in &function.labels {
            lines.push(format!("    label {} {}", self.printer.address(symbol, 0), self.operand(block.into())));
        }
        lines
    }

    fn quad(&self, quad: &Quad) -> String {
        let fields = quad.op.info().fields;
        let arg2 = match quad.op {
            Op::Load | Op::Store if quad.arg2 == Operand::ZERO => String::new(),
            _ => self.field(quad.op, fields[1], quad.arg2),
        };
        let (arg1, result) = (self.field(quad.op, fields[0], quad.arg1), self.operand(quad.result));
        let tuple = format!("    ({}, {arg1}, {arg2}, {result})", quad.op.name());
        let mut words = Vec::new();
        if quad.ty != Type::Void {
            words.push(quad.ty.name().to_owned());
        }
        if let (Field::DefOther, Some(temp)) = (fields[2], quad.defined())
            && Some(self.function.temps[temp].ty) != quad.usual_result_type()
        {
            words.push(format!("-> {}", self.function.temps[temp].ty.name()));
        }
        for (word, (family, flag)) in FLAGS {
            let is_set = if word == "header" { quad.accesses_header() } else { quad.flags.contains(flag) };
            if family == quad.op.family() && is_set {
                words.push(word.to_owned());
                if flag == Flags::ATOMIC {
                    words.extend(quad.memory_order().and_then(|order| word_for(&ORDERS, order)).map(str::to_owned));
                }
            }
        }
        if quad.alias != AliasClass::ANY {
            words.push(format!("alias {}", quad.alias.0));
        }
        if words.is_empty() { tuple } else { format!("{tuple:<0$} {1}", TYPE_COLUMN - 1, words.join(" ")) }
    }

    fn field(&self, op: Op, field: Field, operand: Operand) -> String {
        if field == Field::Instruction
            && let Some((instruction, byte)) = x86::Instruction::from_operand(operand)
        {
            let name = instruction.name();
            return if instruction.has(x86::Traits::BYTE) { format!("{name} {byte}") } else { name };
        }
        if field != Field::Edges {
            return self.operand(operand);
        }
        let edge = |(block, value): (BlockId, Operand)| {
            let (block, value) = (self.operand(block.into()), self.operand(value));
            if op == Op::Switch { format!("{value}: {block}") } else { format!("{block}: {value}") }
        };
        format!("[{}]", self.function.edges(operand).map(edge).collect::<Vec<_>>().join(", "))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand.kind() {
            OperandKind::None => String::new(),
            OperandKind::Temp(temp) => self.temp(temp),
            OperandKind::Small(value) => value.to_string(),
            OperandKind::Constant(constant) => self.constant(self.function.constants[constant], operand),
            OperandKind::Slot(slot) => format!("&{}", written(&self.slots[slot])),
            OperandKind::Symbol(symbol) => self.printer.address(symbol, 0),
            OperandKind::Block(block) => format!("L{}", self.blocks[block]),
            OperandKind::Assembly(id) => super::assembly::print_statement(&self.function.assemblies[id], |symbol| {
                self.printer.address(symbol, 0)
            }),
            OperandKind::List(_) => {
                let items: Vec<String> = self.function.list(operand).iter().map(|&item| self.operand(item)).collect();
                format!("[{}]", items.join(", "))
            }
        }
    }

    fn constant(&self, constant: Constant, operand: Operand) -> String {
        let bits = self.function.bits_of(Type::I64, operand).unwrap_or_default();
        let decimal = match constant {
            Constant::Int(value) => Some(value.to_string()),
            Constant::F32(bits) => Some(f32::from_bits(bits)).filter(|x| !x.is_nan()).map(|x| format!("{x:?}")),
            Constant::F64(bits) => Some(f64::from_bits(bits)).filter(|x| !x.is_nan()).map(|x| format!("{x:?}")),
            Constant::F80 { .. } => extended_decimal(bits),
            Constant::Vector(_) => None,
            Constant::WideVector(vector) => {
                let [low, high] = vector.halves();
                Some(format!("bits({low:#x}, {high:#x})"))
            }
            Constant::Lanes(lanes) => {
                Some(format!("lanes({})", lanes.sources().iter().map(u8::to_string).collect::<Vec<_>>().join(" ")))
            }
            Constant::Address { symbol, offset } => Some(self.printer.address(symbol, offset.into())),
            Constant::Site { file, line, column } => {
                Some(format!("at({}, {line}, {column})", self.printer.address(file, 0)))
            }
            Constant::ThreadPointer => Some("thread-pointer()".into()),
            Constant::ThreadOffset(symbol) => Some(format!("thread-offset({})", self.printer.address(symbol, 0))),
        };
        decimal.unwrap_or_else(|| format!("bits({bits:#x})"))
    }
}

/// An extended-precision float in decimal, if that reads back as the same bits.
fn extended_decimal(bits: u128) -> Option<String> {
    let value = X87DoubleExtended::from_bits(bits);
    let text = value.to_string().replace("E+", "e").replace('E', "e");
    (value.is_finite() && text.parse::<X87DoubleExtended>().ok()?.to_bits() == bits).then_some(text)
}
