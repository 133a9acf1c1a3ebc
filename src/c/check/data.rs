//! The bytes of static objects.

use std::collections::BTreeMap;

use super::constant::{Base, Value};
use super::*;
use crate::c::globals::{Global, GlobalFlags, State};
use crate::ir::{Data, DataAddress, SymbolId};

/// The contents of a static object.
#[derive(Debug, Default)]
pub struct Image {
    bytes: Vec<u8>,
    addresses: BTreeMap<u64, (SymbolId, i64)>,
}

impl Image {
    fn clear(&mut self, offset: u64, size: u64) {
        let length = self.bytes.len() as u64;
        self.bytes[offset.min(length) as usize..(offset + size).min(length) as usize].fill(0);
        self.addresses.extract_if(offset.saturating_sub(7)..offset + size, |_, _| true).for_each(drop);
    }

    /// Sets bits, from `offset` on, that are clear so far.
    pub(super) fn write(&mut self, offset: u64, bytes: &[u8]) {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return };
        let range = offset as usize..offset as usize + last + 1;
        if self.bytes.len() < range.end {
            self.bytes.resize(range.end, 0);
        }
        self.bytes[range].iter_mut().zip(bytes).for_each(|(old, new)| *old |= new);
    }
}

impl Checker<'_> {
    /// Writes one step of an initialiser, or gives the part of it that is not constant.
    pub(super) fn write_item(&mut self, image: &mut Image, item: Item, may_overlap: bool) -> Result<(), ExprId> {
        let (value, bit_field) = match item.kind {
            ItemKind::Value(value, bit_field) => (value, bit_field.and_then(|id| self.types.members[id].bits)),
            ItemKind::Zero(size) => {
                image.clear(item.offset, size);
                return Ok(());
            }
            ItemKind::Again => return Err(ExprId::ERROR),
        };
        let (offset, Expr { kind, ty, pos, .. }) = (item.offset, self.tree[value]);
        let size = self.types.size(ty);
        if may_overlap && bit_field.is_none() {
            image.clear(offset, size);
        }
        if let ExprKind::String(bytes) = kind {
            let bytes = bytes.of(&self.tree.bytes);
            image.write(offset, &bytes[..bytes.len().min(size as usize)]);
            return Ok(());
        }
        match kind {
            ExprKind::Complex(real, imaginary) => {
                self.write_item(image, Item { offset, kind: ItemKind::Value(real, None) }, may_overlap)?;
                return self.write_item(
                    image,
                    Item { offset: offset + size / 2, kind: ItemKind::Value(imaginary, None) },
                    may_overlap,
                );
            }
            ExprKind::Conditional(condition, then, otherwise) if !self.types.is_scalar(ty) => {
                let chosen = if self.truth_of(condition, true)? { then } else { otherwise };
                return self.write_item(image, Item { offset, kind: ItemKind::Value(chosen, None) }, may_overlap);
            }
            _ => {}
        }
        if !self.types.is_scalar(ty) {
            let (data, start) = self.constant_data(value, true).ok_or(value)?;
            let rest = data.bytes.get(start as usize..).unwrap_or_default();
            image.write(offset, &rest[..rest.len().min(size as usize)]);
            let inside = data.addresses.iter().filter(|address| (start..start + size).contains(&address.offset));
            image
                .addresses
                .extend(inside.map(|address| (offset + address.offset - start, (address.symbol, address.addend))));
            return Ok(());
        }
        match (self.evaluate(value, true)?, bit_field) {
            (Value::Int(number), Some(bits)) => {
                let mask = (u128::MAX >> (128 - bits.width)) << bits.shift;
                image
                    .bytes
                    .iter_mut()
                    .skip(offset as usize)
                    .zip(mask.to_le_bytes())
                    .for_each(|(byte, mask)| *byte &= !mask);
                image.write(offset, &((number as u128) << bits.shift & mask).to_le_bytes());
            }
            (Value::Int(number), None) => image.write(offset, &number.to_le_bytes()[..size as usize]),
            (Value::Float(bits), _) => image.write(offset, &bits.to_le_bytes()[..size as usize]),
            (Value::Address(base, addend), None) => {
                _ = image.addresses.insert(offset, (self.base_symbol(base, pos), addend))
            }
            (Value::Address(..), Some(_)) => return Err(value),
        }
        Ok(())
    }

    fn base_symbol(&mut self, base: Base, pos: Pos) -> SymbolId {
        match base {
            Base::Symbol(symbol) => symbol,
            Base::Global(id) => self.globals.symbol(id, self.input.file_pos(pos)),
            Base::String(string) => self.globals.string(&self.tree, &self.types, string),
        }
    }

    pub(super) fn define_zeroed(&mut self, id: GlobalId) {
        self.define_data(id, Image::default(), 0);
    }

    pub(super) fn define_data(&mut self, id: GlobalId, mut image: Image, least_size: u64) -> &mut Data {
        let Global { ty, span, attributes, .. } = self.globals[id];
        let size = self.types.size(ty).max(least_size);
        // The ABI aligns every array of 16 bytes or more for vector instructions.
        let array_align = if self.types.is_array(ty) && size >= 16 { 16 } else { 1 };
        if let Some((last, _)) = image.addresses.last_key_value() {
            image.bytes.resize(image.bytes.len().max(*last as usize + 8), 0);
        }
        let data = Data {
            symbol: self.globals.symbol(id, self.input.file_pos(span.start)),
            size,
            align: if attributes.align == 0 { self.types.align(ty).max(array_align) } else { attributes.align },
            is_read_only: ty.has(Qualifiers::CONST) && !ty.has(Qualifiers::VOLATILE),
            bytes: image.bytes,
            addresses: image
                .addresses
                .into_iter()
                .map(|(offset, (symbol, addend))| DataAddress { offset, symbol, addend })
                .collect(),
            debug: None,
        };
        (self.globals[id].state, self.globals[id].data) = (State::Defined, Some(self.globals.unit.data.len()));
        self.globals.unit.data.push_mut(data)
    }

    /// A read-only object with the value that `items` give, if they are all constant.
    pub(super) fn constant_copy(&mut self, ty: Ty, items: &[Item], span: Span) -> Option<ExprId> {
        let is_constant =
            |item: &Item| matches!(item.kind, ItemKind::Value(value, _) if self.evaluate(value, false).is_ok());
        let mut image = items.iter().all(is_constant).then(Image::default)?;
        items.iter().try_for_each(|&item| self.write_item(&mut image, item, true)).ok()?;
        let id = self.globals.all.push(Global::new(
            None,
            ty.unqualified().with(Qualifiers::CONST),
            span,
            GlobalFlags::STATIC,
        ));
        self.define_data(id, image, 0);
        Some(self.global(id, span))
    }
}
