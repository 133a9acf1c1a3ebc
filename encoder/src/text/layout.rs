//! Gives every gap its size, and so every label its offset.
//!
//! Jumps and padding are left to the [relaxation](crate::layout) that compiled functions use. The other gaps are sized
//! by expressions, which may name any label, so the two steps take turns until nothing changes.

use iced_x86::ConditionCode;
use index_vec::{IndexVec, index_vec};
use object::elf;

use super::Reader;
use super::evaluate::Evaluator;
use super::message::{Fault, Result, fail, fault};
use super::section::{self, Field, Filling, Fixup, MAX_SECTION_BYTES, PendingGap, Place, SectionId, StreamId};
use super::symbol::Value;
use crate::Label;
use crate::layout::{self, Gap, GapKind, Point};

/// Sizes that depend on each other settle in two or three rounds, or never.
const MAX_ROUNDS: u32 = 20;

/// A section's streams, joined.
#[derive(Default)]
pub struct Joined {
    pub length: u32,
    pub bytes: Vec<u8>,
    pub fixups: Vec<Fixup>,
    pending: Vec<PendingGap>,
    /// One for each of `pending`.
    gaps: Vec<Gap>,
    /// Where the jumps go.
    targets: Vec<Point>,
}

#[derive(Default)]
pub struct Layout {
    pub sections: IndexVec<SectionId, Joined>,
    /// Where each stream starts.
    starts: IndexVec<StreamId, (SectionId, Point)>,
}

impl Layout {
    fn point_of(&self, place: Place) -> (SectionId, Point) {
        let (section, start) = self.starts[place.stream];
        (section, Point { offset: start.offset.wrapping_add(place.point.offset), gaps: start.gaps + place.point.gaps })
    }

    pub fn locate(&self, place: Place) -> (SectionId, u32) {
        let (section, point) = self.point_of(place);
        (section, self.sections[section].offset(point))
    }
}

impl Joined {
    pub fn offset(&self, point: Point) -> u32 {
        point.resolve(&self.gaps)
    }

    pub fn size(&self) -> u32 {
        self.offset(Point { offset: self.length, gaps: self.gaps.len() as u32 })
    }

    /// Where gap number `index` starts and ends.
    fn extent(&self, index: usize) -> std::ops::Range<usize> {
        let offset = self.pending[index].offset;
        let at = |gaps: usize| self.offset(Point { offset, gaps: gaps as u32 }) as usize;
        at(index)..at(index + 1)
    }

    /// The most that it could grow to. This keeps the arithmetic of relaxation from overflowing.
    fn size_bound(&self) -> u64 {
        u64::from(self.length) + self.gaps.iter().map(|gap| u64::from(gap.kind.max_size())).sum::<u64>()
    }
}

/// An error and the position of its statement.
pub type Placed<T> = std::result::Result<T, (Fault, u32)>;

impl Reader<'_> {
    /// Moves what the streams hold to the end of their sections. Debug information is added after the code has been
    /// laid out, so this happens twice.
    pub(super) fn join_streams(&mut self, layout: &mut Layout) -> Placed<()> {
        layout.sections.resize_with(self.sections.headers.len(), Joined::default);
        let joined_before = layout.starts.len();
        layout.starts.resize(self.sections.streams.len(), (SectionId::new(0), Point::UNBOUND));
        for (&(section, _), &id) in self.sections.in_order.iter().filter(|(_, id)| id.index() >= joined_before) {
            let (stream, joined) = (&mut self.sections.streams[id], &mut layout.sections[section]);
            let start = Point { offset: joined.length, gaps: joined.pending.len() as u32 };
            if u64::from(joined.length) + u64::from(stream.length) > MAX_SECTION_BYTES {
                return Err((fault("a section holds less than 2 GiB"), self.first_position));
            }
            layout.starts[id] = (section, start);
            joined.length += stream.length;
            for gap in &mut stream.gaps {
                gap.offset += start.offset;
            }
            for Fixup { point, .. } in &mut stream.fixups {
                *point = Point { offset: point.offset + start.offset, gaps: point.gaps + start.gaps };
            }
            move_to_end(&mut joined.bytes, &mut stream.bytes);
            move_to_end(&mut joined.pending, &mut stream.gaps);
            move_to_end(&mut joined.fixups, &mut stream.fixups);
        }
        Ok(())
    }

    pub(super) fn lay_out(&mut self) -> Placed<Layout> {
        let mut layout = Layout::default();
        self.join_streams(&mut layout)?;
        for section in layout.sections.indices() {
            for index in 0..layout.sections[section].pending.len() {
                let PendingGap { offset, filling, .. } = layout.sections[section].pending[index];
                let kind = self.first_guess(&mut layout, section, filling);
                layout.sections[section].gaps.push(Gap::new(offset, kind));
            }
        }
        let mut has_changed: IndexVec<SectionId, bool> = index_vec![true; layout.sections.len()];
        for round in 1.. {
            for (section, joined) in layout.sections.iter_mut_enumerated() {
                if !std::mem::take(&mut has_changed[section]) {
                    continue;
                }
                if joined.size_bound() > u32::MAX.into() {
                    return Err((fault("a section holds less than 2 GiB"), joined.pending[0].position));
                }
                layout::relax(&mut joined.gaps, &joined.targets);
            }
            let changes = self.changed_sizes(&layout)?;
            let Some(first) = changes.first() else { break };
            if round == MAX_ROUNDS {
                let position = layout.sections[first.section].pending[first.index].position;
                return Err((fault("the size of this depends on itself"), position));
            }
            for Change { section, index, size } in changes {
                layout.sections[section].gaps[index].kind = GapKind::Reserved { size };
                has_changed[section] = true;
            }
        }
        Ok(layout)
    }

    fn first_guess(&self, layout: &mut Layout, section: SectionId, filling: Filling) -> GapKind {
        match filling {
            Filling::Jump { condition, target } => match self.near_target(layout, section, target) {
                Some(point) => {
                    let targets = &mut layout.sections[section].targets;
                    targets.push(point);
                    GapKind::Jump { condition, target: Label(targets.len() as u32 - 1), is_short: true }
                }
                None => GapKind::Reserved { size: if condition == ConditionCode::None { 5 } else { 6 } },
            },
            Filling::Padding { boundary, limit, .. } => GapKind::Padding { power: boundary.ilog2() as u8, limit },
            Filling::Leb128 { .. } => GapKind::Reserved { size: 1 },
            Filling::Space { .. } | Filling::SpaceUpTo { .. } => GapKind::Reserved { size: 0 },
        }
    }

    /// Where a jump goes, if that is in its own section and the linker cannot make it anywhere else.
    fn near_target(&self, layout: &Layout, section: SectionId, target: Value) -> Option<Point> {
        let Some(symbol) = target.symbol.map(|id| &self.symbols.all[id]) else {
            let distance = target.addend.wrapping_sub(self.options.origin? as i64);
            return Some(Point { offset: i32::try_from(distance).ok().filter(|_| section == 0)? as u32, gaps: 0 });
        };
        let may_be_replaced = !symbol.is_local() && target.operator.is_some() && symbol.visibility == elf::STV_DEFAULT;
        if symbol.is_weak() || symbol.kind == elf::STT_GNU_IFUNC || may_be_replaced {
            return None;
        }
        let (place, distance) = self.symbols.place_of(target)?;
        let (its_section, point) = layout.point_of(place.plus(i32::try_from(distance).ok()? as u32));
        if its_section == section { Some(point) } else { None }
    }

    fn changed_sizes(&self, layout: &Layout) -> Placed<Vec<Change>> {
        let mut evaluator = Evaluator::new(&self.symbols, layout);
        let mut changes = Vec::new();
        for (section, joined) in layout.sections.iter_enumerated() {
            // What the gaps before have grown by in this round.
            let mut growth = 0;
            for (index, gap) in joined.pending.iter().enumerate() {
                if matches!(gap.filling, Filling::Jump { .. } | Filling::Padding { .. }) {
                    continue;
                }
                let extent = joined.extent(index);
                let wanted = wanted_size(&mut evaluator, gap.filling, section, &extent, growth);
                // A size that is negative now may not be once the others are right. If it stays so, filling reports it.
                let size = wanted.map_err(|error| (error, gap.position))?.clamp(0, MAX_SECTION_BYTES as i64);
                if size != extent.len() as i64 {
                    changes.push(Change { section, index, size: size as u32 });
                    growth += size - extent.len() as i64;
                }
            }
        }
        Ok(changes)
    }

    /// The bytes of a section, with its gaps filled. A jump that leaves the section gets a fixup.
    pub(super) fn fill_gaps(
        &self,
        evaluator: &mut Evaluator,
        section: SectionId,
        far_jumps: &mut Vec<(u32, Fixup)>,
    ) -> Placed<Vec<u8>> {
        let (joined, header) = (&evaluator.layout.sections[section], &self.sections.headers[section]);
        let is_zeroed = header.kind == elf::SHT_NOBITS;
        let mut bytes = if is_zeroed { Vec::new() } else { layout::fill(&joined.bytes, &joined.gaps, &joined.targets) };
        for (index, &PendingGap { filling, position, .. }) in joined.pending.iter().enumerate() {
            let extent = joined.extent(index);
            let room = bytes.get_mut(extent.clone()).unwrap_or_default();
            let placed = |error| (error, position);
            match filling {
                Filling::Jump { condition, target: value } => {
                    if let GapKind::Reserved { .. } = joined.gaps[index].kind {
                        let mut jump = Vec::new();
                        layout::write_jump(&mut jump, condition, false, 0);
                        room.copy_from_slice(&jump);
                        let fixup = Fixup { point: Point::UNBOUND, width: 4, field: Field::Branch, value, position };
                        far_jumps.push((extent.end as u32 - 4, fixup));
                    }
                }
                Filling::Padding { fill: None, .. } if header.is_code() => {}
                Filling::Padding { fill, .. } => room.fill(fill.unwrap_or(0)),
                Filling::Space { fill, .. } | Filling::SpaceUpTo { fill, .. } => {
                    if wanted_size(evaluator, filling, section, &extent, 0).map_err(placed)? != extent.len() as i64 {
                        return Err(placed(fault("this would move backwards, or past 2 GiB")));
                    }
                    room.fill(fill);
                }
                Filling::Leb128 { value, signedness } => {
                    section::write_leb128(room, evaluator.number(value).map_err(placed)?, signedness);
                }
            }
        }
        Ok(bytes)
    }
}

struct Change {
    section: SectionId,
    index: usize,
    size: u32,
}

/// The size that a gap at `extent` should have. It is about to move by `growth`.
fn wanted_size(
    evaluator: &mut Evaluator,
    filling: Filling,
    section: SectionId,
    extent: &std::ops::Range<usize>,
    growth: i64,
) -> Result<i64> {
    match filling {
        Filling::Space { count, .. } => evaluator.number(count),
        // It only grows, so that the rounds end.
        Filling::Leb128 { value, signedness } => {
            Ok(section::leb128_size(evaluator.number(value)?, signedness).max(extent.len()) as i64)
        }
        Filling::SpaceUpTo { end, .. } => {
            let end = evaluator.evaluate(end)?;
            let base = match (end.plus.map(|label| evaluator.locate(label)), end.minus) {
                (None, None) => -growth,
                (Some(Some((its_section, offset))), None) if its_section == section => offset.into(),
                _ => return fail("`.org` moves only within its own section"),
            };
            Ok(end.number.saturating_add(base).saturating_sub(extent.start as i64))
        }
        Filling::Jump { .. } | Filling::Padding { .. } => Ok(extent.len() as i64),
    }
}

/// Like [`Vec::append`], but with no copy in the usual case.
fn move_to_end<T>(to: &mut Vec<T>, from: &mut Vec<T>) {
    if to.is_empty() { std::mem::swap(to, from) } else { to.append(from) }
}
