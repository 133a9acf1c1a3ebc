//! Finds how many low bits of each integer its users read, so that a mask or an extension above them takes no code.
//!
//! ```text
//! t1 = zero-extend x: i16     16 bits are read, all of them x's own: t1 is just x's register
//! t2 = xor t1, k              16
//! store t2: i16
//! ```
//!
//! This is live variable analysis, with a count of bits for each variable. The counts only grow, so it ends.

use super::*;

const ALL: u8 = 64;

impl Selector<'_> {
    /// Fills in [`TempInfo::demanded`], which is all of every temporary until then.
    pub fn find_demands(&mut self) {
        let function = self.function;
        if !function.all_quads().any(|quad| kept_bits(function, quad).is_some()) {
            return;
        }
        for info in &mut self.tables.temps {
            info.demanded = 0;
        }
        // Going backward, only a use that comes round a loop is met after its definition.
        let mut pending = Vec::new();
        for (number, &block) in function.order.iter().enumerate().rev() {
            for index in function.blocks[block].range().rev() {
                self.pass_demand(&function.quads[index], (number as BlockNumber, index as u32), &mut pending);
            }
        }
        while let Some(temp) = pending.pop() {
            self.pass_demand(&function.quads[self.tables.temps[temp].quad as usize], (0, 0), &mut pending);
        }
        self.tables.has_idle_quads = function.all_quads().any(|quad| self.is_idle(quad));
    }

    /// Passes what is read of a quad's result on to its inputs. Those defined from `seen` on must then be visited again.
    fn pass_demand(&mut self, quad: &Quad, seen: (BlockNumber, u32), pending: &mut Vec<TempId>) {
        let (function, temps) = (self.function, &mut self.tables.temps);
        let of_result = quad.defined().filter(|&temp| !temps[temp].is_opaque).map_or(ALL, |temp| temps[temp].demanded);
        let of_inputs = demand_of_inputs(function, quad, of_result);
        function.for_each_used_temp(quad, |temp| {
            let is_condition = quad.op == Op::Select && quad.arg1 == temp.into();
            let (info, demanded) = (&mut temps[temp], if is_condition { ALL } else { of_inputs });
            if demanded > info.demanded {
                info.demanded = demanded;
                pending.extend(((info.block, info.quad) >= seen).then_some(temp));
            }
        });
    }

    /// Whether a quad changes no bit of its first argument that anything reads.
    pub fn is_idle(&self, quad: &Quad) -> bool {
        let Some(temp) = quad.defined() else { return false };
        let demanded = self.tables.temps[temp].demanded;
        demanded < ALL
            && kept_bits(self.function, quad).is_some_and(|kept| demanded <= kept)
            && quad.arg1.as_temp().is_some()
    }
}

/// For an extension or a mask: how many low bits it leaves as they are.
fn kept_bits(function: &Function, quad: &Quad) -> Option<u8> {
    match quad.op {
        Op::SignExtend | Op::ZeroExtend if quad.ty.is_integer() => Some(quad.ty.bits() as u8),
        Op::And if quad.ty.is_integer() => {
            let ones = function.as_int(quad.arg2)?.trailing_ones() as u8;
            (8..quad.ty.bits() as u8).contains(&ones).then_some(ones)
        }
        _ => None,
    }
}

/// How many low bits of its inputs a quad needs, to give this many of its result.
fn demand_of_inputs(function: &Function, quad: &Quad, of_result: u8) -> u8 {
    use Op::*;
    if !quad.ty.is_integer() {
        return ALL;
    }
    let (width, constant) = (quad.ty.bits() as u8, function.as_int(quad.arg2));
    let count = constant.filter(|count| (0..width.into()).contains(count)).map(|count| count as u8);
    let demanded = match (quad.op, count) {
        (And, _) => constant.map_or(of_result, |mask| of_result.min(ALL - mask.leading_zeros() as u8)),
        // A carry goes only upward.
        (Add | Sub | Mul | Neg | Not | Or | Xor | Copy | Phi | Select | Truncate | SignExtend | ZeroExtend, _) => {
            of_result
        }
        (ShiftLeft, Some(count)) => of_result.min(width).saturating_sub(count),
        (ShiftRight | ShiftRightUnsigned, Some(count)) if width >= 32 => of_result + count,
        _ => return ALL,
    };
    let read = if quad.op == Truncate {
        function.temps[quad.defined().expect("it has a result")].ty.bits() as u8
    } else {
        width
    };
    demanded.min(read)
}
