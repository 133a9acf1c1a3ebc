//! Structs and unions: their members and their layout (C17 6.7.2.1, AMD64 psABI 3.1.2).

use std::ops::Range;

use super::*;
use crate::ir::abi::Aggregate;

index_vec::define_index_type! {
    pub struct RecordId = u32;
}

index_vec::define_index_type! {
    /// A member of some record. The members of one record have consecutive numbers.
    pub struct MemberId = u32;
}

#[derive(Clone, Debug)]
pub struct Record {
    pub tag: Option<Name>,
    /// Its definition or, until there is one, its first mention.
    pub span: Span,
    pub is_union: bool,
    /// Set from the opening brace on, whereas the type is complete only at the closing one.
    pub is_defined: bool,
    pub is_complete: bool,
    pub has_const_member: bool,
    /// Whether some member was in error, so that a name missing from it is no news.
    pub is_faulty: bool,
    /// GNU's `transparent_union`: as a parameter it accepts the type of any member.
    pub is_transparent: bool,
    pub may_alias: bool,
    /// For the record that stands for a complex type, the type of its two members.
    pub complex_part: Option<Arithmetic>,
    pub size: u64,
    pub align: u32,
    pub(super) aggregate: Aggregate,
    members: Range<usize>,
}

impl Record {
    pub fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = MemberId> + use<> {
        self.members.clone().map(MemberId::new)
    }

    /// The member at a position, counting from 0.
    pub fn member(&self, position: usize) -> Option<MemberId> {
        (position < self.members.len()).then(|| MemberId::new(self.members.start + position))
    }

    pub fn position(&self, member: MemberId) -> usize {
        member.index() - self.members.start
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// `None` for an anonymous struct or union, and for a bit-field that only pads.
    pub name: Option<Name>,
    pub ty: Ty,
    /// For a bit-field, the offset of the bytes through which it is read and written.
    pub offset: u64,
    pub bits: Option<BitField>,
    pub is_in_union: bool,
    pub align: u32,
    pub span: Span,
}

impl Member {
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && self.bits.is_some()
    }
}

/// `width` bits from bit `shift` of a little-endian integer of `bytes` bytes: up to 9 when it is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub shift: u8,
    pub width: u8,
    pub bytes: u8,
}

/// A member as declared, before it has a place.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Option<Name>,
    pub ty: Ty,
    pub span: Span,
    pub width: Option<u8>,
    /// From `_Alignas` or `aligned`, or 0.
    pub align: u32,
    pub is_packed: bool,
}

/// What attributes and pragmas say about a whole record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub is_packed: bool,
    pub least_align: u32,
    /// From `#pragma pack`.
    pub greatest_member_align: Option<u32>,
}

impl Types {
    pub fn new_record(&mut self, tag: Option<Name>, is_union: bool, span: Span) -> Ty {
        let id = self.records.push(Record {
            tag,
            span,
            is_union,
            is_defined: false,
            is_complete: false,
            has_const_member: false,
            is_faulty: false,
            is_transparent: false,
            may_alias: false,
            complex_part: None,
            size: 0,
            align: 1,
            aggregate: Aggregate::new(0, 1),
            members: 0..0,
        });
        self.add(Entry::new(Kind::Record(id), Type::Void, 0, 0))
    }

    /// The member called `name`, or the anonymous member inside which it lies.
    #[inline]
    pub fn find_member(&self, record: RecordId, name: Name) -> Option<MemberId> {
        self.members_by_name.get(&(record, name)).copied()
    }

    /// The members that a name can reach, those of anonymous members included.
    pub fn named_members(&self, record: RecordId) -> Vec<MemberId> {
        let named = |id: MemberId| match self.members[id] {
            Member { name: Some(_), .. } => vec![id],
            Member { ty, .. } => self.record(ty).map_or_else(Vec::new, |inner| self.named_members(inner)),
        };
        self.records[record].members().flat_map(named).collect()
    }

    /// Completes a record. Gives each member whose name was taken already, with the member that took it.
    pub fn define_record(&mut self, id: RecordId, fields: &[Field], layout: Layout) -> Vec<(MemberId, MemberId)> {
        let is_union = self.records[id].is_union;
        let first = self.members.len();
        let (mut end_bit, mut align) = (0, layout.least_align.max(1));
        for field in fields {
            let (member, member_end) = self.place(field, if is_union { 0 } else { end_bit }, layout);
            end_bit = end_bit.max(member_end);
            align = if member.is_padding() { align } else { align.max(member.align) };
            self.members.push(Member { is_in_union: is_union, ..member });
        }
        let size = u64::try_from(end_bit.div_ceil(8).next_multiple_of(align.into())).unwrap_or(u64::MAX);
        let has_const_member = fields.iter().any(|field| self.has_const_part(field.ty));
        let record = &mut self.records[id];
        *record =
            Record { is_complete: true, size, align, has_const_member, members: first..self.members.len(), ..*record };
        self.widen_bit_fields(id);
        self.records[id].aggregate = self.classify(id);
        self.index_members(id)
    }

    /// Places a field from `free_bit` on, and gives the bit after it.
    fn place(&self, field: &Field, free_bit: u128, layout: Layout) -> (Member, u128) {
        let is_packed = field.is_packed || layout.is_packed;
        let natural = self.align(field.ty);
        let limited = |align: u32| align.min(layout.greatest_member_align.unwrap_or(u32::MAX));
        let align = limited(field.align.max(if is_packed { 1 } else { natural }));
        let aligned = |bit: u128, align: u32| bit.next_multiple_of(8 * u128::from(align));
        let size_bits = 8 * u128::from(self.size(field.ty));
        let start = match field.width.map(u128::from) {
            None => aligned(free_bit, align),
            Some(0) => aligned(free_bit, natural),
            Some(width) => {
                let start = if field.align == 0 { free_bit } else { aligned(free_bit, limited(field.align)) };
                let straddles = start % (8 * u128::from(natural)) + width > size_bits;
                let may_straddle = is_packed || layout.greatest_member_align.is_some();
                if straddles && !may_straddle { aligned(start, natural) } else { start }
            }
        };
        let shift = (start % 8) as u8;
        let bits = field.width.map(|width| BitField { shift, width, bytes: (shift + width).div_ceil(8) });
        let Field { name, ty, span, .. } = *field;
        let member = Member { name, ty, offset: (start / 8) as u64, bits, is_in_union: false, align, span };
        (member, start + field.width.map_or(size_bits, u128::from))
    }

    /// Has each bit-field accessed as a whole integer, best of all one of its own type, where that touches no
    /// ordinary member (C17 3.14).
    fn widen_bit_fields(&mut self, id: RecordId) {
        let Record { members, size, is_union, .. } = self.records[id].clone();
        let mut free_from = 0;
        let mut run_start = members.start;
        for index in members.start..=members.end {
            let ordinary = self.members.get(index).filter(|member| index < members.end && member.bits.is_none());
            let (free_to, next_free) = match ordinary {
                Some(member) if !is_union => (member.offset, member.offset.saturating_add(self.size(member.ty))),
                _ if index == members.end => (size, size),
                _ => continue,
            };
            (run_start..index).for_each(|member| self.widen_bit_field(MemberId::new(member), free_from..free_to));
            (free_from, run_start) = (next_free, index + 1);
        }
    }

    fn widen_bit_field(&mut self, id: MemberId, free: Range<u64>) {
        let Member { ty, offset, bits: Some(bits), .. } = self.members[id] else { return };
        let fits = |unit: &u64| {
            let start = offset - offset % unit;
            offset % unit + u64::from(bits.bytes) <= *unit
                && free.start <= start
                && start.saturating_add(*unit) <= free.end
        };
        if let Some(unit) = [self.size(ty), 1, 2, 4, 8].into_iter().find(fits) {
            let shift = bits.shift + 8 * (offset % unit) as u8;
            self.members[id].offset -= offset % unit;
            self.members[id].bits = Some(BitField { shift, width: bits.width, bytes: unit as u8 });
        }
    }

    fn index_members(&mut self, record: RecordId) -> Vec<(MemberId, MemberId)> {
        let mut repeats = Vec::new();
        for id in self.records[record].members() {
            let anonymous = self.record(self.members[id].ty).filter(|_| self.members[id].name.is_none());
            let inner = anonymous.map_or_else(Vec::new, |inner| self.named_members(inner));
            for member in inner.into_iter().chain([id]) {
                let earlier =
                    self.members[member].name.and_then(|name| self.members_by_name.insert((record, name), id));
                repeats.extend(earlier.map(|earlier| (member, earlier)));
            }
        }
        repeats
    }

    /// Whether any part of an object of this type is `const`, so that it cannot be assigned (C17 6.3.2.1).
    #[inline]
    pub fn has_const_part(&self, ty: Ty) -> bool {
        ty.has(Qualifiers::CONST)
            || match self.kind(ty) {
                Kind::Record(id) => self.records[id].has_const_member,
                Kind::Array => self.has_const_part(self.element(ty)),
                _ => false,
            }
    }
}
