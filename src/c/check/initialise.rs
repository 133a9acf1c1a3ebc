//! Initialisers (C17 6.7.9), in one pass.
//!
//! A cursor walks the object as the parser reads values. For a static object each value goes straight into the bytes
//! and its tree is dropped, so a table of any size takes no more memory than its data.

use smallvec::SmallVec;

use super::convert::Purpose;
use super::data::Image;
use super::*;
use crate::c::globals::{Global, GlobalFlags};
use crate::c::types::{MemberId, RecordId};
use crate::ir::MAX_OBJECT_BYTES;

/// From this many values on, a constant initialiser of a local is copied from read-only data.
const LEAST_COPIED_ITEMS: usize = 12;

/// How many places one value may go to through ranges: in a static object, and in a local, where each is a store.
const MAX_STATIC_RANGE: u64 = 1 << 26;
const MAX_AUTOMATIC_RANGE: u64 = 1 << 20;

/// A part of the object.
#[derive(Clone, Copy, Debug)]
struct Part {
    ty: Ty,
    offset: u64,
    bit_field: Option<MemberId>,
}

/// A part that the cursor is inside, and the position of the next thing to initialise in it.
#[derive(Clone, Copy, Debug)]
struct Level {
    part: Part,
    position: u64,
    /// Whether a brace opened it, so that only a brace closes it.
    is_braced: bool,
    /// How many ranges were in force outside it.
    outer_ranges: usize,
}

/// An initialiser being read.
#[derive(Debug)]
pub struct Initialisation {
    ty: Ty,
    levels: SmallVec<[Level; 4]>,
    /// GNU's `[first ... last]`: the cursor is at the last, and each value goes to `count` places, `stride` apart.
    ranges: Vec<(u64, u64)>,
    /// The member of each union that was chosen last, where that is not the first.
    chosen: FxHashMap<(u64, RecordId), u64>,
    /// The length so far of an array whose type gives none, and the offset at which that ends.
    length: u64,
    extent: u64,
    /// Nothing from here on has been written.
    end: u64,
    /// Whether every byte before `end` has been.
    is_dense: bool,
    /// Present for a static object.
    image: Option<Image>,
    items: Vec<Item>,
    /// See [`Tree::late_items`].
    late_items: Vec<Item>,
    was_in_static: bool,
}

impl Initialisation {
    /// Whether the expressions of the values are no longer needed once they have been given.
    pub fn forgets_values(&self) -> bool {
        self.image.is_some() && self.late_items.is_empty()
    }
}

/// Elements of a static array of integers that are given as plain numbers, and so need no tree.
pub struct Table {
    offset: u64,
    element_size: usize,
    /// The greatest value that an element takes without a warning, and how many bytes are left to fill.
    greatest: u64,
    room: u64,
    bytes: Vec<u8>,
}

impl Table {
    /// Adds an element, unless there is something to say about it.
    #[inline]
    pub fn push(&mut self, value: u32) -> bool {
        if u64::from(value) > self.greatest || (self.bytes.len() + self.element_size) as u64 > self.room {
            return false;
        }
        match self.element_size {
            1 => self.bytes.push(value as u8),
            size => self.bytes.extend_from_slice(&u64::from(value).to_le_bytes()[..size]),
        }
        true
    }
}

impl Checker<'_> {
    pub fn start_initialiser(&mut self, ty: Ty, is_static: bool, span: Span) -> Initialisation {
        let is_fixed = !self.types.is_variable_length(ty);
        let can_exist = self.types.is_unsized_array(ty) || self.can_exist(ty, None, span);
        Initialisation {
            ty: if can_exist { ty } else { Ty::ERROR },
            levels: SmallVec::new(),
            ranges: Vec::new(),
            chosen: FxHashMap::default(),
            length: 0,
            extent: 0,
            end: 0,
            is_dense: is_fixed,
            image: is_static.then(Image::default),
            items: Vec::new(),
            late_items: Vec::new(),
            was_in_static: std::mem::replace(&mut self.is_in_static_initialiser, is_static),
        }
    }

    /// The part at `level`'s position; `None` past its end.
    fn part_at(&self, level: &Level) -> Option<Part> {
        let Part { ty, offset, .. } = level.part;
        match self.types.kind(ty) {
            Kind::Error => Some(level.part),
            Kind::Record(record) if self.types.records[record].is_faulty => Some(Part { ty: Ty::ERROR, ..level.part }),
            Kind::Array | Kind::Vector(_) => {
                let element = self.types.element(ty);
                let is_inside = match self.types.length(ty) {
                    Length::Fixed(length) => level.position < length,
                    Length::Unknown => true,
                    Length::Variable(_) => false,
                };
                is_inside.then(|| Part {
                    ty: element,
                    offset: offset + level.position * self.types.size(element),
                    bit_field: None,
                })
            }
            Kind::Record(record) if !self.is_number_in_halves(ty) => {
                self.types.records[record].member(level.position as usize).map(|id| {
                    let member = &self.types.members[id];
                    Part { ty: member.ty, offset: offset + member.offset, bit_field: member.bits.map(|_| id) }
                })
            }
            _ => (level.position == 0).then_some(level.part),
        }
    }

    /// The part that the next value or brace is for, after leaving the levels that are full.
    fn next_part(&mut self, init: &mut Initialisation, span: Span) -> Part {
        let whole = Part { ty: init.ty, offset: 0, bit_field: None };
        while let Some(level) = init.levels.last_mut() {
            match self.part_at(level) {
                Some(part) if part.bit_field.is_some_and(|id| self.types.members[id].is_padding()) => {
                    level.position += 1
                }
                Some(part) => return self.enter_part(init, part, span),
                None if level.is_braced => {
                    self.report_excess(level.part.ty, span);
                    level.part.ty = Ty::ERROR;
                }
                None => {
                    init.levels.pop();
                    self.advance(init);
                }
            }
        }
        whole
    }

    #[cold]
    fn report_excess(&mut self, ty: Ty, span: Span) {
        if self.types.is_variable_length(ty) {
            self.report(
                Diagnostic::error(span, "an array of variable length cannot be initialised")
                    .help("fill it with a loop or `memset`"),
            );
        } else {
            self.warn(span, format!("too many values for {}: the rest are ignored", self.show(ty)));
        }
    }

    /// Notes what it means for the innermost level that `part` of it is being initialised.
    fn enter_part(&mut self, init: &mut Initialisation, part: Part, span: Span) -> Part {
        let Some(&Level { part: outer, position, .. }) = init.levels.last() else { return part };
        if self.types.is_unsized_array(outer.ty) {
            let end = part.offset + self.types.size(part.ty);
            // GNU C lets a static struct, but none inside another object, fill its flexible array.
            let problem = match init.levels.len() {
                _ if end > MAX_OBJECT_BYTES => {
                    format!("this makes the array too large: an object is limited to {MAX_OBJECT_BYTES} bytes")
                }
                depth if depth > 2 || (depth == 2 && init.image.is_none()) => {
                    "a flexible array member cannot be initialised here".to_owned()
                }
                _ => {
                    (init.length, init.extent) = (init.length.max(position + 1), init.extent.max(end));
                    return part;
                }
            };
            self.error(span, problem);
            return self.abandon_level(init);
        }
        if let Some(record) = self.types.record(outer.ty).filter(|&id| self.types.records[id].is_union)
            && init.chosen.get(&(outer.offset, record)).copied().unwrap_or(0) != position
        {
            init.chosen.insert((outer.offset, record), position);
            self.clear_part(init, outer);
        }
        part
    }

    /// Lets the innermost level take anything from now on, after an error.
    fn abandon_level(&self, init: &mut Initialisation) -> Part {
        let nothing = Part { ty: Ty::ERROR, offset: 0, bit_field: None };
        init.levels.last_mut().into_iter().for_each(|level| level.part = nothing);
        nothing
    }

    fn advance(&self, init: &mut Initialisation) {
        if let Some(level) = init.levels.last_mut() {
            let is_union = self.types.record(level.part.ty).is_some_and(|id| self.types.records[id].is_union);
            level.position = if is_union { u32::MAX.into() } else { level.position + 1 };
        }
    }

    fn descend(&self, init: &mut Initialisation, part: Part, is_braced: bool) {
        init.levels.push(Level { part, position: 0, is_braced, outer_ranges: init.ranges.len() });
    }

    /// Leaves the levels that no brace opened, and gives the number of ranges in force in the one that is left.
    fn rise_to_brace(&self, init: &mut Initialisation) -> usize {
        init.levels.truncate(init.levels.iter().rposition(|level| level.is_braced).map_or(0, |index| index + 1));
        init.levels.last().map_or(0, |level| level.outer_ranges)
    }

    /// Ends a value or a pair of braces, and with it the ranges of its designators.
    fn end_element(&self, init: &mut Initialisation) {
        self.advance(init);
        if !init.ranges.is_empty() {
            init.ranges
                .truncate(init.levels.iter().rfind(|level| level.is_braced).map_or(0, |level| level.outer_ranges));
        }
    }

    pub fn open_brace(&mut self, init: &mut Initialisation, span: Span) {
        let part = self.next_part(init, span);
        self.clear_part(init, part);
        self.descend(init, part, true);
    }

    pub fn close_brace(&mut self, init: &mut Initialisation) {
        self.rise_to_brace(init);
        init.levels.pop();
        self.end_element(init);
    }

    /// Prepares for a designator: the first of a list starts from the braces, and each other from the one before.
    pub fn begin_designator(&mut self, init: &mut Initialisation, is_first: bool, span: Span) {
        if is_first {
            let ranges = self.rise_to_brace(init);
            init.ranges.truncate(ranges);
        } else {
            let part = self.next_part(init, span);
            self.descend(init, part, false);
        }
    }

    /// `.name`
    pub fn designate_member(&mut self, init: &mut Initialisation, name: Name, span: Span) {
        while let Some(level) = init.levels.last_mut().filter(|level| !level.part.ty.is_error()) {
            let ty = level.part.ty;
            let Some(record) = self.types.record(ty) else {
                self.error(span, format!("only a struct or union has members, but this initialises {}", self.show(ty)));
                break;
            };
            let Some(member) = self.types.find_member(record, name) else {
                self.no_such_member(ty, record, name, span);
                break;
            };
            level.position = self.types.records[record].position(member) as u64;
            if self.types.members[member].name.is_some() {
                return;
            }
            self.begin_designator(init, false, span);
        }
        self.abandon_level(init);
    }

    /// `[first]`, or `[first ... last]`.
    pub fn designate_elements(&mut self, init: &mut Initialisation, first: ExprId, last: Option<ExprId>) {
        let span = self.span(first).to(self.span(last.unwrap_or(first)));
        let most = if init.image.is_some() { MAX_STATIC_RANGE } else { MAX_AUTOMATIC_RANGE };
        let first = self.integer_constant(first, "an index in an initialiser");
        let last = last.map_or(first, |last| self.integer_constant(last, "an index in an initialiser"));
        if let Some((level, (first, last))) =
            init.levels.last_mut().filter(|level| !level.part.ty.is_error()).zip(first.zip(last))
        {
            let ty = level.part.ty;
            let stride = self.types.size(self.types.element(ty));
            let length = if let Length::Fixed(length) = self.types.length(ty) {
                length
            } else {
                MAX_OBJECT_BYTES / stride.max(1)
            };
            if !self.types.is_array(ty) {
                self.error(span, format!("only an array has elements, but this initialises {}", self.show(ty)));
            } else if first < 0 || last < first || last >= length.into() {
                self.error(span, format!("this index is outside {}", self.show(ty)));
            } else if init.ranges.iter().fold(last - first + 1, |places, &(count, _)| places * i128::from(count))
                > most.into()
            {
                self.error(span, format!("a range in this initialiser is limited to {most} elements"));
            } else {
                level.position = last as u64;
                init.ranges.extend((first < last).then_some(((last - first) as u64 + 1, stride)));
                return;
            }
        }
        self.abandon_level(init);
    }

    /// Gives the next part a value, entering aggregates whose braces were left out.
    pub fn initialise(&mut self, init: &mut Initialisation, value: ExprId) {
        let (from, span) = (self.ty(value), self.span(value));
        let is_string = matches!(self.tree[value].kind, ExprKind::String(_));
        let takes_string = |checker: &Self, ty: Ty| {
            let unit = |ty| checker.types.integer(checker.types.element(ty)).map(Arithmetic::size);
            is_string && checker.types.is_array(ty) && unit(ty) == unit(from)
        };
        // A string may have braces of its own.
        if let Some(level) = init
            .levels
            .last_mut()
            .filter(|level| level.position == 0 && level.is_braced && takes_string(self, level.part.ty))
        {
            let part = level.part;
            self.put_string(init, part, value);
            init.levels.last_mut().into_iter().for_each(|level| level.part.ty = Ty::ERROR);
            return;
        }
        loop {
            let part = self.next_part(init, span);
            match self.types.kind(part.ty) {
                Kind::Error => break,
                _ if takes_string(self, part.ty) => self.put_string(init, part, value),
                Kind::Array if init.levels.is_empty() => {
                    _ = self.wrong_type(value, "an array is initialised by a list in braces")
                }
                Kind::Array | Kind::Record(_) | Kind::Vector(_)
                    if !init.levels.is_empty() && !self.is_whole_value(part.ty, from) =>
                {
                    if self.types.size(part.ty) == 0 && !self.types.is_unsized_array(part.ty) {
                        self.error(span, "a member with no size needs braces of its own");
                        self.abandon_level(init);
                    } else {
                        self.descend(init, part, false);
                    }
                    continue;
                }
                _ => {
                    let value = self.assigned(value, part.ty, Purpose::Initialise);
                    self.put(init, part.offset, self.types.size(part.ty), ItemKind::Value(value, part.bit_field));
                }
            }
            break;
        }
        self.end_element(init);
    }

    /// A table for the rest of the innermost array, if nothing has been written there.
    pub fn open_table(&self, init: &Initialisation) -> Option<Table> {
        let level = init.levels.last()?;
        let is_plain = init.image.is_some() && init.ranges.is_empty() && self.outliner.is_none();
        if !is_plain || !self.types.is_array(level.part.ty) {
            return None;
        }
        let Part { ty, offset, .. } = self.part_at(level)?;
        let element = self.types.integer(ty).filter(|&element| element != Arithmetic::Bool && !element.is_wide())?;
        let size = self.types.size(ty);
        let end = match self.types.length(level.part.ty) {
            Length::Fixed(length) => level.part.offset + length * size,
            Length::Unknown if init.levels.len() == 1 => MAX_OBJECT_BYTES,
            _ => return None,
        };
        if offset < init.end || self.is_bit_precise(ty) {
            return None;
        }
        let greatest = u64::MAX >> (64 - 8 * size);
        let element_size = element.size() as usize;
        Some(Table { offset, element_size, greatest, room: end.saturating_sub(offset), bytes: Vec::new() })
    }

    pub fn close_table(&self, init: &mut Initialisation, table: Table) {
        let (Some(level), Some(image)) = (init.levels.last_mut(), &mut init.image) else { return };
        if table.bytes.is_empty() {
            return;
        }
        image.write(table.offset, &table.bytes);
        level.position += (table.bytes.len() / table.element_size) as u64;
        init.end = table.offset + table.bytes.len() as u64;
        if self.types.is_unsized_array(level.part.ty) {
            (init.length, init.extent) = (init.length.max(level.position), init.extent.max(init.end));
        }
    }

    fn is_whole_value(&self, part: Ty, value: Ty) -> bool {
        value.is_error()
            || self.is_number_in_halves(part)
            || (!self.types.is_array(part) && self.types.compatible_unqualified(part, value))
    }

    /// Initialises a union through one member.
    pub(super) fn initialise_member(&mut self, init: &mut Initialisation, member: MemberId, value: ExprId) {
        let ty = self.types.members[member].ty;
        let value = self.convert(value, ty.unqualified());
        self.put(init, 0, self.types.size(ty), ItemKind::Value(value, self.types.members[member].bits.map(|_| member)));
    }

    fn put_string(&mut self, init: &mut Initialisation, part: Part, string: ExprId) {
        let unit = self.types.element(part.ty);
        let needed = self.types.size(self.ty(string)) / self.types.size(unit);
        let length = match self.types.length(part.ty) {
            Length::Fixed(length) => length,
            Length::Variable(_) => return self.report_excess(part.ty, self.span(string)),
            Length::Unknown if part.ty != init.ty && (init.image.is_none() || init.levels.len() > 2) => {
                self.error(self.span(string), "a flexible array member cannot be initialised here");
                return;
            }
            Length::Unknown => {
                (init.length, init.extent) = (needed, part.offset + needed * self.types.size(unit));
                needed
            }
        };
        if length < needed - 1 {
            self.warn(
                self.span(string),
                format!("the string has {} characters, but the array holds {length}", needed - 1),
            );
        }
        self.clear_part(init, part);
        let filled = self.types.array_of(unit, Length::Fixed(length.min(needed)));
        let string = self.wrap(self.tree[string].kind, filled, string);
        self.put(init, part.offset, self.types.size(filled), ItemKind::Value(string, None));
    }

    /// Forgets what earlier designators put in `part`.
    fn clear_part(&mut self, init: &mut Initialisation, part: Part) {
        let replicas: u64 = init.ranges.iter().map(|&(count, stride)| (count - 1) * stride).sum();
        if part.offset.saturating_sub(replicas) < init.end && part.bit_field.is_none() && !part.ty.is_error() {
            let size = self.types.size(part.ty);
            self.put(init, part.offset, size, ItemKind::Zero(size));
        }
    }

    /// Puts `size` bytes at `offset`, and at the other places that the ranges in force give.
    fn put(&mut self, init: &mut Initialisation, offset: u64, size: u64, mut kind: ItemKind) {
        let places: u64 = init.ranges.iter().map(|&(count, _)| count).product();
        for number in (0..places).rev() {
            let step = |(rest, offset): (u64, u64), &(count, stride): &(u64, u64)| {
                (rest / count, offset - rest % count * stride)
            };
            let item = Item { offset: init.ranges.iter().rev().fold((number, offset), step).1, kind };
            match &mut init.image {
                Some(image) => {
                    match (self.write_item(image, item, item.offset < init.end), kind) {
                        (Ok(()), _) if item.offset < init.end => {
                            init.late_items.retain(|late| !(item.offset..item.offset + size).contains(&late.offset))
                        }
                        (Ok(()), _) => {}
                        (_, ItemKind::Value(value, None)) if self.is_label_distance(value) => {
                            init.late_items.push(item)
                        }
                        (Err(culprit), _) => {
                            return self.not_constant(culprit, "the initialiser of a static or global variable");
                        }
                    }
                    init.items.extend(self.outliner.as_ref().filter(|_| number == 0).map(|_| item));
                }
                None => {
                    init.items.push(item);
                    kind = if let ItemKind::Value(..) = kind { ItemKind::Again } else { kind };
                }
            }
            init.is_dense &= item.offset == init.end && !matches!(item.kind, ItemKind::Value(_, Some(_)));
            init.end = init.end.max(item.offset + size);
        }
    }

    /// The type of the object, now that its initialiser has ended.
    fn completed_type(&mut self, init: &Initialisation) -> Ty {
        self.is_in_static_initialiser = init.was_in_static;
        match self.types.is_unsized_array(init.ty) {
            true => self.types.array_of(self.types.element(init.ty), Length::Fixed(init.length)),
            false => init.ty,
        }
    }

    /// Defines a static object. Gives its values if the outline wants them.
    pub fn finish_static(&mut self, id: GlobalId, init: Initialisation) -> List<Item> {
        self.globals[id].ty = self.completed_type(&init);
        self.define_data(id, init.image.unwrap_or_default(), init.extent).is_read_only &= init.late_items.is_empty();
        self.tree.late_items.extend(init.late_items.into_iter().map(|item| (id, item)));
        List::append(&mut self.tree.items, init.items)
    }

    /// The steps that initialise a local.
    pub fn finish_automatic(&mut self, id: LocalId, init: Initialisation) -> List<Item> {
        let ty = self.completed_type(&init);
        let size = self.types.size(ty);
        self.tree.locals[id].ty = ty;
        if init.items.len() >= LEAST_COPIED_ITEMS && init.end >= size / 2 {
            self.tree.locals[id].constant = self.constant_copy(ty, &init.items, self.tree.locals[id].span);
        }
        let written = if init.is_dense { init.end } else { 0 };
        let zeros = (written < size || !init.is_dense)
            .then_some(Item { offset: written, kind: ItemKind::Zero(size.saturating_sub(written)) });
        List::append(&mut self.tree.items, zeros.into_iter().chain(init.items))
    }

    /// Starts a compound literal, which is static outside functions (C17 6.5.2.5).
    pub fn start_literal(&mut self, ty: Ty, span: Span) -> Initialisation {
        let is_static = self.is_in_static_initialiser || self.scopes.is_file_scope();
        if self.types.is_variable_length(ty) {
            self.error(span, "a compound literal cannot have a variable length");
        }
        self.start_initialiser(ty, is_static, span)
    }

    pub fn finish_literal(&mut self, init: Initialisation, span: Span) -> ExprId {
        if init.image.is_some() {
            let id = self.globals.all.push(Global::new(None, init.ty, span, GlobalFlags::STATIC));
            self.finish_static(id, init);
            return self.global(id, span);
        }
        let id = self.new_local(None, init.ty, span, LocalFlags::USED);
        let items = self.finish_automatic(id, init);
        self.leaf(ExprKind::Literal(id, items), self.tree.locals[id].ty, span)
    }
}
