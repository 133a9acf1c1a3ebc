//! Text to quads: the lines of one function.

use index_vec::Idx;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::X87DoubleExtended;
use rustc_hash::FxHashMap;

use super::parse::Symbols;
use super::scan::{Parsed, Scanner, integer};
use super::{FLAGS, ORDERS, meaning};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::source::Span;

/// Temporaries or blocks by name. Both may be used above their definitions.
struct Names<Id> {
    noun: &'static str,
    ids: FxHashMap<String, Id>,
    /// By index: the first use, and the definition.
    places: Vec<(Span, Option<Span>)>,
}

impl<Id: Idx> Names<Id> {
    fn new(noun: &'static str) -> Names<Id> {
        Names { noun, ids: FxHashMap::default(), places: Vec::new() }
    }

    fn reference(&mut self, line: &mut Scanner, create: impl FnOnce(&str) -> Id) -> Parsed<Id> {
        let span = line.span();
        let is_name = |word: &&str| !word.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let name = line.word_as(&format!("the name of a {}", self.noun), |word| Some(word).filter(is_name))?;
        Ok(*self.ids.entry(name.to_owned()).or_insert_with(|| {
            self.places.push((span, None));
            create(name)
        }))
    }

    fn define(&mut self, id: Id, span: Span) -> Parsed<()> {
        let error = |first| {
            Diagnostic::error(span, format!("this {} is defined twice", self.noun)).related(first, "first defined here")
        };
        self.places[id.index()].1.replace(span).map(error).map_or(Ok(()), Err)
    }

    fn undefined(&self) -> impl Iterator<Item = Diagnostic> {
        let defined =
            self.ids.iter().filter(|(_, id)| self.places[id.index()].1.is_some()).map(|(name, _)| name.as_str());
        self.ids.iter().filter(|(_, id)| self.places[id.index()].1.is_none()).map(move |(name, id)| {
            let error =
                Diagnostic::error(self.places[id.index()].0, format!("nothing defines the {} `{name}`", self.noun));
            // Among thousands of names, the search for a near one would take longer than it is worth.
            error.suggest(name, defined.clone().take(if self.ids.len() < 1000 { usize::MAX } else { 0 }))
        })
    }
}

pub struct BodyParser {
    function: Function,
    temps: Names<TempId>,
    blocks: Names<BlockId>,
    slots: FxHashMap<String, SlotId>,
    has_failed: bool,
}

impl BodyParser {
    pub fn new(function: Function) -> BodyParser {
        let (temps, blocks) = (Names::new("temporary"), Names::new("block"));
        BodyParser { function, temps, blocks, slots: FxHashMap::default(), has_failed: false }
    }

    pub fn line(&mut self, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<()> {
        let parsed = match line.peek_word() {
            _ if line.sees("(") => self.quad(line, symbols),
            "slot" => self.slot(line),
            "label" => self.label(line, symbols),
            _ => self.block_heading(line),
        };
        self.has_failed |= parsed.is_err();
        parsed
    }

    pub fn finish(mut self, errors: &mut Vec<Diagnostic>) -> Function {
        // A line that failed may have been the one to define the name.
        if !self.has_failed {
            let count = errors.len();
            errors.extend(self.temps.undefined().chain(self.blocks.undefined()));
            let is_closed =
                |&block: &BlockId| self.function.block_quads(block).last().is_some_and(|quad| quad.op.is_terminator());
            if errors.len() == count && !self.function.order.is_empty() && self.function.order.iter().all(is_closed) {
                self.drop_unreachable_blocks();
            }
        }
        self.function
    }

    /// Editing a jump may strand blocks. They go, along with what phis say of them.
    fn drop_unreachable_blocks(&mut self) {
        let function = &mut self.function;
        function.drop_unreachable_blocks();
        let mut is_kept = index_vec::index_vec![false; function.blocks.len()];
        function.order.iter().for_each(|&block| is_kept[block] = true);
        for index in 0..function.quads.len() {
            if function.quads[index].op == Op::Phi {
                let edges: Vec<_> = function.edges(function.quads[index].arg1).filter(|edge| is_kept[edge.0]).collect();
                function.quads[index].arg1 = function.new_edges(edges);
            }
        }
    }

    /// slot = `slot` `&`name `size` number `align` number
    fn slot(&mut self, line: &mut Scanner) -> Parsed<()> {
        line.eat("slot");
        let (span, name) = (line.span(), line.name("&")?);
        let variable = (!name.starts_with('.')).then(|| new_variable(&mut self.function, &name));
        let slot = Slot { size: line.setting("size")?, align: line.setting("align")?, variable, offset: 0 };
        match self.slots.insert(name, self.function.slots.push(slot)) {
            Some(_) => Err(Diagnostic::error(span, "this slot is declared twice")),
            None => Ok(()),
        }
    }

    /// label = `label` symbol block
    fn label(&mut self, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<()> {
        line.eat("label");
        let label = (symbols.declare(line, Linkage::Local)?, self.block(line)?);
        self.function.labels.push(label);
        Ok(())
    }

    /// block-heading = block `:` [`cold`]
    fn block_heading(&mut self, line: &mut Scanner) -> Parsed<()> {
        let start = *line;
        if line.word("").is_err() || !line.sees(":") {
            return Err(start.expected("a quad such as `(add, t1, 1, t2)` or a block such as `L1:`"));
        }
        *line = start;
        let block = self.block(line)?;
        line.expect(":")?;
        self.blocks.define(block, start.span())?;
        let here = self.function.quads.len() as u32;
        self.function.blocks[block] =
            Block { start: here, end: here, is_cold: line.eat_word("cold"), ..Block::default() };
        self.function.order.push(block);
        Ok(())
    }

    /// quad = `(` op `,` field `,` field `,` field `)` [type] [`->` type] flag* [`alias` number]
    fn quad(&mut self, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<()> {
        let Some(&block) = self.function.order.last() else {
            return Err(Diagnostic::error(line.span(), "this quad is in no block").help("start one with `L0:`"));
        };
        line.expect("(")?;
        let (span, name) = (line.span(), line.peek_word());
        let op = line.word_as("an op", Op::from_name);
        let op = op.map_err(|error| error.suggest(name, Op::ALL.iter().map(|op| op.name())))?;

        // The types say how to read the constants, so they are read first.
        let mut suffix = line.after_parenthesis()?;
        let (mut quad, result_type) = self.suffix(op, &mut suffix)?;
        let fields = op.info().fields;
        for (number, field) in fields.into_iter().enumerate() {
            line.expect(",").map_err(|error| error.note("a quad has four fields, even if some are empty"))?;
            let operand = self.field(&quad, field, result_type, line, symbols)?;
            *[&mut quad.arg1, &mut quad.arg2, &mut quad.result][number] = operand;
        }
        line.expect(")")?;
        *line = suffix;

        self.function.quads.push(quad);
        self.function.positions.push(span.start);
        self.function.blocks[block].end += 1;
        Ok(())
    }

    /// A quad without its operands, and the type of its result.
    fn suffix(&self, op: Op, line: &mut Scanner) -> Parsed<(Quad, Type)> {
        let ty = match op.info().domain {
            Domain::Untyped => Type::Void,
            Domain::Any => line.word_as("", Type::from_name).unwrap_or(Type::Void),
            _ => line.word_as(&format!("the type that `{}` works on, such as `i64`", op.name()), Type::from_name)?,
        };
        let mut quad = Quad { op, ty, ..Quad::NOP };
        let result_type = match quad.usual_result_type() {
            _ if op.info().fields[2] == Field::DefOther && line.eat("->") => line.word_as("a type", Type::from_name)?,
            Some(ty) => ty,
            None => return Err(line.expected("`->` and the type of the result")),
        };
        while let Ok((family, flag)) = line.word_as("", |word| meaning(&FLAGS, word)) {
            // A flag of another family says nothing, and its bit would say something else.
            if family == op.family() {
                quad.flags |= flag;
            }
            if flag == Flags::ATOMIC
                && let Ok(order) = line.word_as("", |word| meaning(&ORDERS, word))
                && family == op.family()
            {
                quad.flags |= Flags::atomic(order);
            }
        }
        if line.peek_word() == "alias" {
            quad.alias = AliasClass(line.setting("alias")?);
        }
        Ok((quad, result_type))
    }

    fn field(
        &mut self,
        quad: &Quad,
        field: Field,
        result_type: Type,
        line: &mut Scanner,
        symbols: &mut Symbols,
    ) -> Parsed<Operand> {
        let Quad { op, ty, .. } = *quad;
        let is_empty = line.sees(",") || line.sees(")");
        match field {
            Field::Empty if !is_empty => Err(line.expected(&format!("this field of `{}` to be empty", op.name()))),
            Field::Value | Field::Def if ty == Type::Void && !is_empty => {
                Err(Diagnostic::error(line.span(), format!("this `{}` has a value, so it needs a type", op.name()))
                    .help("write one, such as `i64`, after the `)`"))
            }
            Field::Empty => Ok(Operand::NONE),
            Field::Value | Field::Def if ty == Type::Void => Ok(Operand::NONE),
            Field::Number if is_empty => Ok(Operand::ZERO),
            Field::Number => line.word_as("a small integer", |word| Operand::small(integer(word)?.try_into().ok()?)),
            Field::Value | Field::Word | Field::Bool | Field::Lane => self.value(field.value_type(ty), line, symbols),
            Field::Block => Ok(self.block(line)?.into()),
            Field::Lanes => Ok(self.function.constant(Constant::Lanes(lanes(line)?))),
            Field::Instruction => {
                let instruction = line.word_as("an instruction, such as `pshufb`", x86::Instruction::from_name)?;
                let byte = if instruction.has(x86::Traits::BYTE) { line.number("its immediate byte")? } else { 0 };
                Ok(instruction.operand(byte))
            }
            Field::Values | Field::ValueAndLane | Field::Inputs | Field::Blocks | Field::Edges => {
                self.list(quad, field, line, symbols)
            }
            Field::DefOther if op == Op::X86Effect && is_empty => Ok(Operand::NONE),
            Field::Def | Field::DefOther => {
                let (span, temp) = (line.span(), self.temp(line)?);
                self.temps.define(temp, span).map_err(|error| error.help("give each result a name of its own"))?;
                self.function.temps[temp].ty = result_type;
                Ok(temp.into())
            }
        }
    }

    /// list = `[` (item (`,` item)*)? `]`, where an item is a value, a block, `block: value` or `value: block`
    fn list(&mut self, quad: &Quad, field: Field, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<Operand> {
        let Quad { op, ty, .. } = *quad;
        line.expect("[")?;
        let mut items = Vec::new();
        while !line.eat("]") {
            if !items.is_empty() {
                line.expect(",")?;
            }
            match field {
                Field::Values | Field::ValueAndLane | Field::Inputs => {
                    items.push(self.value(quad.item_type(items.len()), line, symbols)?);
                }
                Field::Blocks => items.push(self.block(line)?.into()),
                _ if op == Op::Switch => {
                    let value = self.value(ty, line, symbols)?;
                    line.expect(":")?;
                    items.extend([self.block(line)?.into(), value]);
                }
                _ => {
                    items.push(self.block(line)?.into());
                    line.expect(":")?;
                    items.push(self.value(ty, line, symbols)?);
                }
            }
        }
        Ok(self.function.new_list(items))
    }

    /// value = address | `&`name | `at(` symbol `,` number `,` number `)` | `bits(` number [`,` number] `)` | number | temporary
    ///       | `thread-pointer()` | `thread-offset(` symbol `)`
    fn value(&mut self, ty: Type, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<Operand> {
        let (span, word) = (line.span(), line.peek_word());
        if line.sees("@") {
            let (symbol, offset) = symbols.address(line)?;
            Ok(self.function.address(symbol, offset))
        } else if line.sees("&") {
            let name = line.name("&")?;
            let error = || Diagnostic::error(span, format!("no `slot` line above declares `&{name}`"));
            self.slots.get(&name).map(|&slot| slot.into()).ok_or_else(error)
        } else if line.eat("at(") {
            let (file, _) = (symbols.reference(line)?, line.expect(",")?);
            let (number, _) = (line.number("a line")?, line.expect(",")?);
            let (column, _) = (line.number("a column")?, line.expect(")")?);
            Ok(self.function.constant(Constant::Site { file, line: number, column }))
        } else if line.eat("asm(") {
            Ok(self.function.assemblies.push(super::assembly::parse_statement(line, symbols)?).into())
        } else if line.eat("thread-pointer()") {
            Ok(self.function.constant(Constant::ThreadPointer))
        } else if line.eat("thread-offset(") {
            let symbol = symbols.reference(line)?;
            line.expect(")")?;
            Ok(self.function.constant(Constant::ThreadOffset(symbol)))
        } else if line.eat("bits(") {
            let half = |line: &mut Scanner| {
                line.word_as("`0x` and digits", |word| u128::from_str_radix(word.strip_prefix("0x")?, 16).ok())
            };
            let low = half(line)?;
            let high = if ty.size() == 32 && line.eat(",") { half(line)? } else { low };
            line.expect(")")?;
            Ok(self.function.with_vector(ty, Vector::from_halves([low, high])))
        } else if word == "inf" || word.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            let bits = line.word_as(&format!("a value of type `{}`", ty.name()), |word| number_bits(ty, word))?;
            Ok(self.function.with_bits(ty, bits))
        } else if word.is_empty() {
            Err(line.expected("a value"))
        } else {
            Ok(self.temp(line)?.into())
        }
    }

    /// `t7` is anonymous; `sum.7` and `sum` hold the variable `sum`.
    fn temp(&mut self, line: &mut Scanner) -> Parsed<TempId> {
        self.temps.reference(line, |name| {
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
            let variable =
                (stem != "t").then(|| new_variable(&mut self.function, stem.strip_suffix('.').unwrap_or(name)));
            let temp = self.function.new_temp(Type::Void);
            self.function.temps[temp].variable = variable;
            temp
        })
    }

    fn block(&mut self, line: &mut Scanner) -> Parsed<BlockId> {
        self.blocks.reference(line, |_| self.function.blocks.push(Block::default()))
    }
}

/// lanes = `lanes(` number* `)`
fn lanes(line: &mut Scanner) -> Parsed<Lanes> {
    line.expect("lanes(")?;
    let mut sources = Vec::new();
    while sources.len() < Lanes::MAX && !line.sees(")") {
        sources.push(u32::from(line.number::<u8>("the number of a lane")?));
    }
    line.expect(")")?;
    Ok(Lanes::new(sources))
}

fn new_variable(function: &mut Function, name: &str) -> VariableId {
    function.variables.push(Variable { name: name.into(), ..Variable::default() })
}

fn number_bits(ty: Type, word: &str) -> Option<u128> {
    match ty {
        Type::F32 => Some(word.parse::<f32>().ok()?.to_bits().into()),
        Type::F64 => Some(word.parse::<f64>().ok()?.to_bits().into()),
        Type::F80 => Some(word.parse::<X87DoubleExtended>().ok()?.to_bits()),
        _ if ty.is_integer() => {
            let fits = |value: &i128| (-1 << (ty.bits() - 1)..1 << ty.bits()).contains(value);
            integer(word).filter(fits).map(|value| value as u128)
        }
        _ => (word == "0").then_some(0),
    }
}
