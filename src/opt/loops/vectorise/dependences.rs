//! Makes sure that a vector loop reads and writes memory as the scalar loop would.
//!
//! One round of the vector loop does all its loads, and then its stores stream by stream. So an access may *overtake*
//! a store that came before it: one of an earlier iteration of the round, or one that stands above it in the body. That
//! is wrong if the two touch the same bytes.
//!
//! ```text
//! a[i] = a[i + 1]         the load overtakes stores to lower addresses only, which is harmless
//! a[i + 1] = a[i]         the load of a[1] would overtake the store to a[1]
//! b[i] = a[i]             harmless unless b is ahead of a by less than a round, which a test before the loop finds out
//! ```

use super::flatten::Access;
use super::plan::Plan;
use super::streams::Stream;
use crate::ir::*;
use crate::opt::analysis::Aliases;
use crate::opt::loops::emitter::Emitter;
use crate::opt::loops::may_overtake;

pub struct Dependences<'a> {
    pub function: &'a mut Function,
    pub setup: &'a mut Emitter,
    pub aliases: &'a Aliases<'a>,
    pub plan: &'a Plan,
    /// How many iterations the vector loop will do in all.
    pub iterations: Operand,
}

/// The distances from one access to a store at which they collide: those strictly between the two.
struct Danger {
    below: i64,
    above: i64,
}

impl Dependences<'_> {
    /// Fails if an overtaking is sure to be wrong. Where that depends on the addresses, has `setup` require that it is not.
    pub fn require_kept(&mut self) -> Option<()> {
        let plan = self.plan;
        for (place, store) in plan.stores.iter().enumerate() {
            let earlier_stores = plan.stores[..place].iter().map(|store| store.stream);
            for other in plan.loads.iter().copied().chain(earlier_stores) {
                self.require_harmless(&plan.streams[other], &plan.streams[store.stream])?;
            }
        }
        Some(())
    }

    /// `early` runs before `store` in the vector loop.
    fn require_harmless(&mut self, early: &Stream, store: &Stream) -> Option<()> {
        let mut needs_test = false;
        let mut follows_in_body = false;
        for access in early.members.iter().map(|member| &member.access) {
            for stored in store.members.iter().map(|member| &member.access) {
                if may_overtake(self.function, self.aliases, &access.quad, &stored.quad) {
                    continue;
                }
                match access.address.distance_to(&stored.address) {
                    Some(distance) if self.collides(access, stored, early.pace(), distance) => return None,
                    Some(_) => {}
                    None => {
                        needs_test = true;
                        follows_in_body |= access.last_place > stored.first_place;
                    }
                }
            }
        }
        if !needs_test {
            return Some(());
        }
        let is_harmless = if early.pace() == store.pace() {
            let danger = self.danger(early.pace(), [early.record_size(), store.record_size()], follows_in_body);
            self.is_out_of(danger, early, store)
        } else {
            let extents = [self.extent(early), self.extent(store)];
            self.setup.are_disjoint(self.function, extents)
        };
        self.setup.require(is_harmless)
    }

    fn collides(&self, access: &Access, store: &Access, pace: i64, distance: i64) -> bool {
        let sizes = [access.quad.ty.size().into(), store.quad.ty.size().into()];
        let danger = self.danger(pace, sizes, access.last_place > store.first_place);
        danger.below < distance && distance < danger.above
    }

    /// An access overtakes the store of `t` iterations before, for `t` up to one less than the lanes. It is then
    /// `t * pace` bytes further on than it was in that iteration.
    fn danger(&self, pace: i64, [size, store_size]: [i64; 2], follows_in_body: bool) -> Danger {
        let nearest = if follows_in_body { 0 } else { pace };
        let furthest = pace * (i64::from(self.plan.lanes) - 1);
        Danger { below: nearest.min(furthest) - store_size, above: nearest.max(furthest) + size }
    }

    fn is_out_of(&mut self, danger: Danger, early: &Stream, store: &Stream) -> Operand {
        let (function, setup) = (&mut *self.function, &mut *self.setup);
        let distance = setup.binary(function, Op::Sub, Type::I64, store.sweep.start, early.sweep.start);
        // One unsigned comparison tests both ends of a range.
        let excess = setup.by(function, Op::Sub, Type::I64, distance, danger.below + 1);
        let width = function.int(Type::I64, danger.above - danger.below - 1);
        setup.compare(function, Op::GeUnsigned, Type::I64, excess, width)
    }

    /// The lowest address that a stream touches in the whole vector loop, and how many bytes it does.
    fn extent(&mut self, stream: &Stream) -> (Operand, Operand) {
        let (function, setup) = (&mut *self.function, &mut *self.setup);
        let records = if stream.pace() == 0 { Operand::ONE } else { self.iterations };
        let bytes = setup.by(function, Op::Mul, Type::I64, records, stream.record_size());
        if stream.pace() >= 0 {
            return (stream.sweep.start, bytes);
        }
        let end = setup.by(function, Op::Add, Type::I64, stream.sweep.start, stream.record_size());
        (setup.binary(function, Op::Sub, Type::I64, end, bytes), bytes)
    }
}
