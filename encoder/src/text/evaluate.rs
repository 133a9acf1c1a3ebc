//! Works out a value once every label has an offset in its section.

use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::message::{Result, fail};
use super::operator::Binary;
use super::section::SectionId;
use super::symbol::{Definition, SymbolId, Symbols, Value};

const MAX_DEPTH: u32 = 500;

/// `plus - minus + number`, which is as much as a relocation can say. The symbols are labels, or defined elsewhere.
#[derive(Clone, Copy, Default)]
pub struct Evaluated {
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub number: i64,
}

/// Holds for one layout only.
pub struct Evaluator<'a> {
    pub symbols: &'a Symbols,
    pub layout: &'a Layout,
    /// Definitions may share parts, which would take exponential time to work out again.
    done: FxHashMap<SymbolId, Evaluated>,
    depth: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(symbols: &'a Symbols, layout: &'a Layout) -> Evaluator<'a> {
        Evaluator { symbols, layout, done: FxHashMap::default(), depth: 0 }
    }

    /// The section and offset of a label.
    pub fn locate(&self, symbol: SymbolId) -> Option<(SectionId, u32)> {
        match self.symbols.all[symbol].definition {
            Definition::Label(place) => Some(self.layout.locate(place)),
            _ => None,
        }
    }

    pub fn number(&mut self, value: Value) -> Result<i64> {
        let evaluated = self.evaluate(value)?;
        match evaluated.plus.or(evaluated.minus) {
            Some(symbol) => fail(format!("this must be a number, but {}", self.why_unknown(symbol))),
            None => Ok(evaluated.number),
        }
    }

    pub fn evaluate(&mut self, value: Value) -> Result<Evaluated> {
        let base = match value.symbol {
            Some(symbol) => self.symbol(symbol)?,
            None => Evaluated::default(),
        };
        Ok(Evaluated { number: base.number.wrapping_add(value.addend), ..base })
    }

    fn symbol(&mut self, id: SymbolId) -> Result<Evaluated> {
        let symbol = &self.symbols.all[id];
        let is_part = self.depth > 1 && matches!(symbol.definition, Definition::Operation(..));
        if is_part && let Some(&done) = self.done.get(&id) {
            return Ok(done);
        }
        if self.depth == MAX_DEPTH {
            return fail(format!("a name here is defined by itself, or through more than {MAX_DEPTH} others"));
        }
        self.depth += 1;
        let result = match symbol.definition {
            Definition::Equated(value) => self.evaluate(value),
            Definition::Operation(operator, left, right) => self.operation(operator, left, right),
            Definition::Register(_) => {
                fail(format!("{} is a register, and is used as a number", self.symbols.quoted(id)))
            }
            _ => Ok(Evaluated { plus: Some(id), ..Evaluated::default() }),
        };
        self.depth -= 1;
        if is_part && let Ok(evaluated) = result {
            self.done.insert(id, evaluated);
        }
        result
    }

    fn operation(&mut self, operator: Binary, left: Value, right: Value) -> Result<Evaluated> {
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        let negated = Evaluated { plus: right.minus, minus: right.plus, number: right.number.wrapping_neg() };
        let (left, right) = match operator {
            Binary::Add => return self.add(left, right),
            Binary::Subtract => return self.add(left, negated),
            _ if operator.is_comparison() && left.plus.is_some() => (self.add(left, negated)?, Evaluated::default()),
            _ => (left, right),
        };
        match [left.plus, left.minus, right.plus, right.minus].into_iter().flatten().next() {
            Some(symbol) => fail(format!("only `+` and `-` work on addresses, and {}", self.why_unknown(symbol))),
            None => Ok(Evaluated { number: operator.apply(left.number, right.number)?, ..Evaluated::default() }),
        }
    }

    /// Two labels of one section, one added and one subtracted, leave just their distance.
    fn add(&self, mut left: Evaluated, mut right: Evaluated) -> Result<Evaluated> {
        let mut number = left.number.wrapping_add(right.number);
        for (plus, minus) in [(&mut left.plus, &mut right.minus), (&mut right.plus, &mut left.minus)] {
            if let (Some(to), Some(from)) = (*plus, *minus)
                && let Some(distance) = self.distance(to, from)
            {
                number = number.wrapping_add(distance);
                (*plus, *minus) = (None, None);
            }
        }
        if let Some(second) = left.plus.and(right.plus).or(left.minus.and(right.minus)) {
            return fail(format!("two addresses cannot be added, and {}", self.why_unknown(second)));
        }
        Ok(Evaluated { plus: left.plus.or(right.plus), minus: left.minus.or(right.minus), number })
    }

    fn distance(&self, to: SymbolId, from: SymbolId) -> Option<i64> {
        if to == from {
            return Some(0);
        }
        let (to, from) = (self.locate(to)?, self.locate(from)?);
        if to.0 == from.0 { Some(i64::from(to.1) - i64::from(from.1)) } else { None }
    }

    pub fn why_unknown(&self, id: SymbolId) -> String {
        let name = self.symbols.quoted(id);
        match self.symbols.all[id].definition {
            Definition::Undefined => format!("{name} is not defined in this file"),
            _ => format!("{name} is an address, which only the linker knows"),
        }
    }
}
