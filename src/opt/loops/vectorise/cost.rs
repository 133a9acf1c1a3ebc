//! Weighs a vector loop against the scalar one, in simple instructions.

use super::plan::{Carried, Plan};
use crate::ir::*;
use crate::opt::loops::shape::Shape;
use crate::opt::tuning::vectorise::*;
use crate::target::Target;

/// The cost of these quads; nothing if the target cannot do one of them.
pub fn of_vector_code(function: &Function, quads: &[Quad], target: Target) -> Option<u32> {
    let mut total = 0;
    for quad in quads {
        total += match quad.op {
            // What is left on scalars is addresses, which cost nothing, and floats that are gathered in order.
            _ if !quad.ty.is_vector() => u32::from(quad.ty.is_float()),
            Op::Shuffle => target.shuffle_cost(quad.ty, &function.lanes_of(quad)?),
            Op::FloatDiv | Op::Sqrt => SLOW_FLOAT_COST,
            op => target.vector_cost(op, quad.ty)?,
        };
    }
    Some(total)
}

/// Whether a round that costs `vector_cost` is enough quicker than its iterations would be one by one.
pub fn pays(function: &Function, shape: Shape, plan: &Plan, vector_cost: u32) -> bool {
    let mut scalar_cost = 0;
    for quad in shape.quads(function) {
        scalar_cost += match quad.op {
            // Most of these become part of another instruction.
            Op::Phi | Op::Jump | Op::Truncate | Op::SignExtend | Op::ZeroExtend | Op::Bitcast => 0,
            Op::Add | Op::ShiftLeft if quad.ty == Type::POINTER => 0,
            Op::FloatDiv | Op::Sqrt => SLOW_FLOAT_COST,
            Op::Branch => BRANCH_COST,
            _ => Target::cost(quad),
        };
    }
    // Either way, each float that is gathered in order waits for the one before.
    let mut wait = 0;
    for (_, carried) in &plan.phis {
        if let Carried::InOrder(_, terms) = carried {
            wait = wait.max(FLOAT_LATENCY_COST * terms.len() as u32);
        }
    }
    let (scalar_cost, vector_cost) = (plan.lanes * scalar_cost.max(wait), vector_cost.max(plan.lanes * wait));
    100 * vector_cost <= MOST_COST_PERCENT * scalar_cost
}
