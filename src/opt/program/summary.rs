//! What one function does by itself, without regard to what its callees do.

use crate::ir::*;
use crate::opt::analysis::*;

#[derive(Default)]
pub struct Summary {
    /// Without its calls and its accesses to globals.
    pub effects: Effects,
    pub accesses: Vec<GlobalAccess>,
    /// The symbols whose addresses it lets out of sight.
    pub escaped: Vec<SymbolId>,
    /// One for each direct call.
    pub callees: Vec<SymbolId>,
    pub calls_unknown_code: bool,
    pub returns: bool,
}

/// A load or store of a global by its name.
pub struct GlobalAccess {
    pub symbol: SymbolId,
    pub class: AliasClass,
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    pub fn footprint(self, effects: &mut Effects) -> &mut Footprint {
        match self {
            Direction::Read => &mut effects.reads,
            Direction::Write => &mut effects.writes,
        }
    }
}

pub fn summarise(function: &Function, facts: &Facts) -> Summary {
    let flow = Flow::new(function);
    let aliases = Aliases::new(function, &flow, facts);
    let mut summary = Summary::default();
    // A loop may run for ever.
    summary.effects.may_stop = flow.has_cycles();
    for quad in function.all_quads() {
        match quad.op {
            Op::Call if quad.flags.contains(Flags::RETURNS_TWICE) => summary.effects = Effects::ALL,
            Op::Call if quad.flags.contains(Flags::PURE) && quad.arg1.as_assembly().is_some() => {}
            Op::Call => match quad.arg1.as_symbol() {
                Some(callee) => summary.callees.push(callee),
                None => summary.calls_unknown_code = true,
            },
            Op::Return => summary.returns = true,
            Op::Trap => summary.effects.may_stop = true,
            op if op.is_check() => summary.effects.may_stop = true,
            op if op.reads_memory() || op.writes_memory() => {
                summary.note(&aliases, quad, aliases.read(function, quad), Direction::Read);
                summary.note(&aliases, quad, aliases.written(function, quad), Direction::Write);
            }
            _ => {}
        }
    }
    summary.escaped.extend(aliases.escaped_symbols);
    summary.escaped.extend(function.named_in_assembly());
    summary
}

impl Summary {
    fn note(&mut self, aliases: &Aliases, quad: &Quad, touched: Touched, direction: Direction) {
        let footprint = direction.footprint(&mut self.effects);
        match touched {
            Touched::Nothing => return,
            Touched::Within(more) => footprint.add(more),
            Touched::At(Location { root, class, .. }) => match root.kind() {
                OperandKind::Symbol(symbol) if quad.is_plain() => {
                    self.accesses.push(GlobalAccess { symbol, class, direction })
                }
                // A volatile global is there for others to see.
                OperandKind::Symbol(symbol) => {
                    footprint.add_class(AliasClass::ANY);
                    self.escaped.push(symbol);
                }
                // The caller has never seen this function's slots and allocations.
                _ if aliases.is_local(root) => {}
                _ => footprint.add_class(class),
            },
        }
        self.effects.is_observable |= !quad.is_plain() || matches!(touched, Touched::Within(_));
        self.effects.may_stop |= quad.op == Op::Syscall;
    }
}
