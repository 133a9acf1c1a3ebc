//! Gathers a loop's accesses into *streams*: runs of memory that whole vectors can load or store.
//!
//! ```text
//! a[i]                                    a stream of records with one field
//! p[i].r, p[i].g, p[i].b                  one with three fields, which shuffles will take apart
//! ```
//!
//! Nuzman, Rosen and Zaks, "Auto-Vectorization of Interleaved Data for SIMD" (2006).

use index_vec::IndexVec;

use super::flatten::Access;
use crate::ir::*;
use crate::opt::loops::evolution::{Evolution, Sweep};
use crate::opt::tuning::vectorise::MAX_FIELDS;

index_vec::define_index_type! {
    pub struct StreamId = u32;
}

/// Loads, or else stores, of one type that move together and lie within one step of each other.
#[derive(Clone, Debug)]
pub struct Stream {
    /// That of the first field. A stride of 0 is a load of the same bytes every time.
    pub sweep: Sweep,
    /// By ascending address. Several loads may have the same field.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub access: Access,
    pub field: u32,
}

impl Stream {
    pub fn first(&self) -> &Access {
        &self.members[0].access
    }

    pub fn is_store(&self) -> bool {
        self.first().quad.op == Op::Store
    }

    pub fn lane(&self) -> Type {
        self.first().quad.ty
    }

    /// The fields of a record, those that the loop skips included.
    pub fn fields(&self) -> u32 {
        self.sweep.stride.max(1) as u32
    }

    /// The bytes that it moves in each iteration.
    pub fn pace(&self) -> i64 {
        self.sweep.stride * i64::from(self.lane().size())
    }

    pub fn record_size(&self) -> i64 {
        i64::from(self.fields() * self.lane().size())
    }

    pub fn has_gaps(&self) -> bool {
        (0..self.fields()).any(|field| self.members.iter().all(|member| member.field != field))
    }

    /// Whether a load of whole records reads beyond the last field that the loop reads.
    pub fn has_gap_at_end(&self) -> bool {
        self.members.last().is_some_and(|last| last.field + 1 < self.fields())
    }

    /// The field that `access` would be, if it belongs here.
    fn field_of(&self, access: &Access) -> Option<u32> {
        let (first, size) = (self.first(), i64::from(self.lane().size()));
        let distance = first.address.distance_to(&access.address)?;
        let is_alike = access.quad.op == first.quad.op && access.quad.ty == first.quad.ty;
        (is_alike && distance % size == 0 && (0..self.record_size()).contains(&distance))
            .then_some((distance / size) as u32)
    }
}

/// The streams of a loop, the stores in the order in which they end. Fails if a store fits none. A load that fits none
/// is left out, since the vector loop may not need it.
pub fn gather(
    function: &mut Function,
    evolution: &mut Evolution,
    accesses: &[Access],
) -> Option<IndexVec<StreamId, Stream>> {
    let mut accesses = accesses.to_vec();
    accesses.sort_by_key(|access| access.address.constant);
    let mut streams: IndexVec<StreamId, Stream> = IndexVec::new();
    'accesses: for access in accesses {
        let is_store = access.quad.op == Op::Store;
        let sweep = evolution.sweep(function, &access.quad).filter(|sweep| (-1..=MAX_FIELDS).contains(&sweep.stride));
        let Some(sweep) = sweep.filter(|_| access.is_always_touched && access.quad.ty.vector(16).is_some()) else {
            if is_store {
                return None;
            }
            continue;
        };
        for stream in &mut streams {
            if let Some(field) = stream.field_of(&access) {
                stream.members.push(Member { access, field });
                continue 'accesses;
            }
        }
        streams.push(Stream { sweep, members: vec![Member { access, field: 0 }] });
    }
    for stream in streams.iter().filter(|stream| stream.is_store()) {
        // Whole vectors would write the gaps too.
        if stream.sweep.stride == 0 || stream.members.len() != stream.fields() as usize {
            return None;
        }
    }
    streams.sort_by_key(|stream| stream.members.iter().map(|member| member.access.last_place).max());
    Some(streams)
}
