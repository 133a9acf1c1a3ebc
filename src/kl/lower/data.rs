//! Statics and large constants as data objects.

use super::*;
use crate::ir::{Data, DataAddress};
use crate::kl::constant::Value as Known;
use crate::kl::program::{GlobalId, Tag};

/// The bytes of an empty map's table, which are all zero.
const EMPTY_TABLE_SIZE: u64 = 128;

/// What a data object costs apart from its bytes, as a share of [`limits::INITIALISER_SIZE`].
const OBJECT_COST: u64 = 128;

/// The bytes of a number, a `bool` or an address.
pub(super) fn number_bytes(value: &Known, ty: Ty) -> Option<[u8; 16]> {
    let bits: u128 = match *value {
        Known::Int(value) => value.cast_unsigned(),
        Known::Float(value) if ty == Ty::F32 => (value as f32).to_bits().into(),
        Known::Float(value) => value.to_bits().into(),
        _ => return None,
    };
    Some(bits.to_le_bytes())
}

/// Writes one global, and the lists and other objects that it leads to.
struct Writer<'a, 'p, 's> {
    program: &'a mut Program<'p>,
    emitter: &'a mut Emitter<'s>,
    /// The bytes that the executable has gained.
    cost: u64,
    /// The global leads to other writable objects.
    is_deep: bool,
}

impl Emitter<'_> {
    pub(super) fn define_global(&mut self, program: &mut Program, global: GlobalId, symbol: SymbolId) {
        let (ty, value) = (program.global_type(global), program.global_value(global));
        let (ident, is_read_only) = (program.globals[global].ident, program.globals[global].is_constant);
        program.blame = ident.span;
        let (layout, debug) = (program.layout(ty), self.debug_name(program, program.names.text(ident.name).into(), ty));
        let mut data = Data { is_read_only, debug, ..blank(symbol, layout.size, layout.align) };
        let mut writer = Writer { program, emitter: self, cost: 0, is_deep: false };
        writer.write(&mut data, 0, &value, ty);
        let is_deep = writer.is_deep;
        if writer.is_over_limit() {
            let error = Diagnostic::error(
                ident.span,
                format!("the value of `{}` is too large to put in the executable", program.names.text(ident.name)),
            );
            let error =
                error.note(format!("an initialiser is limited to {} bytes, zeros aside", limits::INITIALISER_SIZE));
            program.report(error.help("start it empty or zeroed, and fill it when the program runs"));
        }
        self.unit.symbols[symbol].has_no_pointers = layout.pointers == 0 && !is_read_only;
        if is_deep && program.is_thread_local(global) {
            let first_value = self.local("", Pos::NONE);
            self.deep_statics.push(threads::DeepStatic { variable: symbol, first_value, ty });
            self.unit.data.push(Data { debug: data.debug.take(), ..blank(symbol, layout.size, layout.align) });
            data.symbol = first_value;
        }
        self.unit.data.push(data);
    }
}

pub(super) fn blank(symbol: SymbolId, size: u64, align: u32) -> Data {
    Data {
        symbol,
        size: size.max(1),
        align,
        is_read_only: false,
        bytes: Vec::new(),
        addresses: Vec::new(),
        debug: None,
    }
}

impl Writer<'_, '_, '_> {
    fn is_over_limit(&self) -> bool {
        self.cost > limits::INITIALISER_SIZE
    }

    /// Parts are written in ascending order, so `data` grows only at its end.
    fn put(&mut self, data: &mut Data, offset: u64, bytes: &[u8]) {
        self.cost += offset + bytes.len() as u64 - data.bytes.len() as u64;
        if !self.is_over_limit() {
            data.bytes.resize(offset as usize, 0);
            data.bytes.extend_from_slice(bytes);
        }
    }

    fn put_number(&mut self, data: &mut Data, offset: u64, bytes: &[u8]) {
        if bytes.iter().any(|&byte| byte != 0) {
            self.put(data, offset, bytes);
        }
    }

    fn put_address(&mut self, data: &mut Data, offset: u64, symbol: SymbolId) {
        self.put(data, offset, &[0; 8]);
        data.addresses.push(DataAddress { offset, symbol, addend: 0 });
    }

    /// Puts the address of a new writable object, which `fill` writes, and gives its symbol.
    fn put_object(
        &mut self,
        data: &mut Data,
        offset: u64,
        size: u64,
        fill: impl FnOnce(&mut Self, &mut Data),
    ) -> SymbolId {
        self.is_deep = true;
        self.cost =
            self.cost.saturating_add(if size > limits::VALUE_SIZE { size } else { OBJECT_COST }).min(u64::MAX / 2);
        let mut object = blank(self.emitter.local("", Pos::NONE), size, 8);
        fill(self, &mut object);
        let symbol = object.symbol;
        self.put_address(data, offset, symbol);
        self.emitter.unit.data.push(object);
        symbol
    }

    /// Notes that an object holds only values of type `ty`.
    fn note_contents(&mut self, object: SymbolId, ty: Ty) {
        self.emitter.unit.symbols[object].has_no_pointers = self.program.layout(ty).pointers == 0;
    }

    fn write(&mut self, data: &mut Data, offset: u64, value: &Known, ty: Ty) {
        let layout = self.program.layout(ty);
        match value {
            _ if self.is_over_limit() || layout.size == 0 => {}
            Known::Error | Known::Zeros => {}
            Known::Int(_) | Known::Float(_) => {
                self.put_number(data, offset, &number_bytes(value, ty).unwrap_or_default()[..layout.size as usize]);
            }
            &Known::Str(text) => {
                let length = self.program.names.bytes(text).len() as u64;
                let symbol = self.emitter.string(self.program, text);
                self.put_address(data, offset, symbol);
                self.put_number(data, offset + 8, &length.to_le_bytes());
            }
            &Known::Function(instance) => {
                let symbol = self.emitter.symbol(self.program, Work::Adapter(instance));
                self.put_address(data, offset, symbol);
            }
            Known::Record(variant, fields) => {
                if let Tag::Number(tag) = layout.tag {
                    self.put_number(data, offset, &variant.to_le_bytes()[..tag.size() as usize]);
                }
                for (value, field) in fields.iter().zip(&layout.variants[*variant as usize]) {
                    self.write(data, offset + field.offset, value, field.ty);
                }
            }
            Known::Elements(_) | Known::Repeat(..) if self.program.types.shape(ty) == Shape::List => {
                self.write_list(data, offset, value, ty)
            }
            Known::Elements(_) | Known::Repeat(..) => self.write_elements(data, offset, value, ty),
            Known::Boxed(value) => {
                let target = self.program.types.element(ty);
                let size = self.program.layout(target).size;
                let object =
                    self.put_object(data, offset, size, |writer, object| writer.write(object, 0, value, target));
                self.note_contents(object, target);
            }
            &Known::Interface(reference, ref value) => {
                let table = self.emitter.symbol(self.program, Work::Table(reference, ty));
                self.put_address(data, offset, table);
                self.write(data, offset + 8, value, reference);
            }
            Known::EmptyTable => _ = self.put_object(data, offset, EMPTY_TABLE_SIZE, |_, _| {}),
        }
    }

    fn write_list(&mut self, data: &mut Data, offset: u64, value: &Known, ty: Ty) {
        let length = match value {
            Known::Elements(elements) => elements.len() as u64,
            Known::Repeat(_, count) => *count,
            _ => 0,
        };
        let size = length.saturating_mul(self.program.layout(self.program.types.element(ty)).size);
        self.put_object(data, offset, 24, |writer, header| {
            if length > 0 {
                let elements = writer
                    .put_object(header, 0, size, |writer, elements| writer.write_elements(elements, 0, value, ty));
                writer.note_contents(elements, writer.program.types.element(ty));
            }
            [8, 16].into_iter().for_each(|offset| writer.put_number(header, offset, &length.to_le_bytes()));
        });
    }

    fn write_elements(&mut self, data: &mut Data, offset: u64, value: &Known, ty: Ty) {
        let ty = self.program.types.element(ty);
        let size = self.program.layout(ty).size;
        match value {
            Known::Elements(elements) => (0..)
                .zip(elements.iter())
                .for_each(|(index, element)| self.write(data, offset + index * size, element, ty)),
            Known::Repeat(element, count) => {
                for index in 0..*count {
                    let cost = self.cost;
                    self.write(data, offset + index * size, element, ty);
                    // If one element is all zeros, so are the rest.
                    if self.cost == cost {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
}
