//! Types as the calling convention sees them.

use super::*;
use crate::ir::abi::{Aggregate, LARGEST_IN_REGISTERS};

/// The records already described, each with its offset. Unions can hold one many times over.
type Seen = FxHashSet<(RecordId, u64)>;

impl Types {
    /// An attribute on a typedef does not change how a value is passed.
    pub fn aggregate(&self, ty: Ty) -> Aggregate {
        self.record(ty).map(|id| self.records[id].aggregate).unwrap_or_else(|| {
            let mut aggregate = Aggregate::new(
                self.size(ty),
                if self.bit_precise(ty).is_some() { self.size(ty).min(8) } else { self.size(ty) } as u32,
            );
            self.add_fields(&mut aggregate, ty, 0, &mut Seen::default());
            aggregate
        })
    }

    /// The same where there is AVX, which has registers for a vector of 32 bytes and for what only wraps one.
    pub fn aggregate_with_avx(&self, ty: Ty) -> Aggregate {
        self.wide_vector(ty).map_or_else(|| self.aggregate(ty), Aggregate::of_wide_vector)
    }

    fn wide_vector(&self, ty: Ty) -> Option<Type> {
        match self.kind(ty) {
            _ if self.size(ty) != 32 => None,
            Kind::Vector(_) => Some(self.ir(ty)),
            Kind::Array => self.wide_vector(self.element(ty)),
            Kind::Record(id) => {
                let mut found = None;
                for member in self.records[id].members().map(|id| self.members[id].ty) {
                    // In a union, a float or a smaller vector lies at the start of the same register.
                    let shares = matches!(self.ir(member), Type::F32 | Type::F64) || self.ir(member).size() == 16;
                    if !shares && self.size(member) > 0 {
                        found = Some(self.wide_vector(member)?);
                    }
                }
                found
            }
            _ => None,
        }
    }

    /// Classifies a record that has just been laid out.
    pub(super) fn classify(&self, id: RecordId) -> Aggregate {
        let mut aggregate = Aggregate::new(self.records[id].size, self.records[id].align);
        if aggregate.size <= LARGEST_IN_REGISTERS {
            self.add_members(&mut aggregate, id, 0, &mut Seen::default());
        }
        aggregate
    }

    fn add_members(&self, aggregate: &mut Aggregate, id: RecordId, offset: u64, seen: &mut Seen) {
        for member in self.records[id].members().map(|id| &self.members[id]) {
            let start = offset + member.offset;
            match member.bits {
                None => self.add_fields(aggregate, member.ty, start, seen),
                // gcc classifies each member of a union by its type alone.
                Some(BitField { width: 0, .. }) if member.is_in_union && aggregate.size > 0 => {
                    aggregate.add_field(start, Type::I8)
                }
                Some(BitField { width: 0, .. }) => {}
                Some(BitField { shift, width, .. }) => {
                    (shift / 8..(shift + width).div_ceil(8))
                        .for_each(|byte| aggregate.add_field(start + u64::from(byte), Type::I8));
                }
            }
        }
    }

    fn add_fields(&self, aggregate: &mut Aggregate, ty: Ty, offset: u64, seen: &mut Seen) {
        match (self.kind(ty), self.size(ty)) {
            (Kind::Error, _) | (_, 0) => {}
            (Kind::Record(id), LARGEST_IN_REGISTERS) => aggregate.add_whole(&self.records[id].aggregate),
            (Kind::Record(id), _) => {
                if seen.insert((id, offset)) {
                    self.add_members(aggregate, id, offset, seen);
                }
            }
            (Kind::Array, size) => {
                let element = self.element(ty);
                let starts = (0..size).step_by(self.size(element) as usize);
                starts.for_each(|start| self.add_fields(aggregate, element, offset + start, seen));
            }
            // gcc has no register for a vector of one float.
            (Kind::Vector(lane), size) if size > 16 || lane.is_float() && size == lane.size() => {
                aggregate.keep_in_memory()
            }
            (Kind::Vector(_), 8) => aggregate.add_field(offset, Type::F64),
            (Kind::Vector(_), size) if let Some(integer) = Type::integer(size as u32) => {
                aggregate.add_field(offset, integer)
            }
            _ if self.is_wide(ty) => [0, 8].into_iter().for_each(|half| aggregate.add_field(offset + half, Type::I64)),
            _ => aggregate.add_field(offset, self.ir(ty)),
        }
    }
}
