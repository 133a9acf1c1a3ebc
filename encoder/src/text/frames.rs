//! The `.cfi` directives, which say how to find a function's caller from each of its instructions (DWARF 5, 6.4).
//!
//! Each directive is an instruction of DWARF's own little machine, and is encoded as it is read. Only the distances
//! between them wait for the layout.

use rustc_hash::FxHashMap;

use super::Reader;
use super::cursor::Cursor;
use super::layout::{Layout, Placed};
use super::message::{Result, fail, fault};
use super::operator::Binary;
use super::register::{dwarf_number, name_of, register_named};
use super::section::{Header, Place, push_sleb128, push_uleb128};
use super::symbol::{Definition, Value};

// The opcodes of DWARF 5, table 7.29. The first three hold an operand in their low six bits.
const ADVANCE: u8 = 0x40;
const OFFSET: u8 = 0x80;
const RESTORE: u8 = 0xc0;
const ADVANCE_1: u8 = 0x02;
const ADVANCE_2: u8 = 0x03;
const ADVANCE_4: u8 = 0x04;
const RESTORE_EXTENDED: u8 = 0x06;
const UNDEFINED: u8 = 0x07;
const SAME_VALUE: u8 = 0x08;
const REGISTER: u8 = 0x09;
const REMEMBER_STATE: u8 = 0x0a;
const RESTORE_STATE: u8 = 0x0b;
const DEF_CFA: u8 = 0x0c;
const DEF_CFA_REGISTER: u8 = 0x0d;
const DEF_CFA_OFFSET: u8 = 0x0e;
const OFFSET_SIGNED: u8 = 0x11;
const DEF_CFA_SIGNED: u8 = 0x12;
const DEF_CFA_OFFSET_SIGNED: u8 = 0x13;
const VAL_OFFSET_SIGNED: u8 = 0x15;

/// Offsets on the stack are stored as multiples of this.
const DATA_ALIGNMENT: i64 = -8;
const STACK_POINTER: u8 = 7;
const RETURN_ADDRESS: u8 = 16;

/// A pointer is stored as its distance from its own field, if its encoding has this bit.
const RELATIVE: u8 = 0x10;
const RELATIVE_32: u8 = RELATIVE | 0x0b;
const OMITTED: u8 = 0xff;

#[derive(Default)]
pub struct Frames {
    done: Vec<Frame>,
    open: Option<Frame>,
    /// What `.cfi_sections` chose.
    tables: Option<Vec<Table>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    /// `.eh_frame`, which is loaded with the program.
    Unwind,
    /// `.debug_frame`
    Debug,
}

struct Frame {
    position: u32,
    start: Place,
    end: Place,
    common: Common,
    /// The language-specific data for exceptions.
    handlers: Option<Value>,
    program: Vec<u8>,
    /// Where each directive stood, and where its instruction starts in `program`.
    steps: Vec<(Place, usize)>,
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
}

/// What functions may share, in a common information entry (CIE).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Common {
    /// It has not even the usual first rules.
    is_simple: bool,
    is_signal_frame: bool,
    return_register: u8,
    personality: Option<(u8, Value)>,
    handlers_encoding: u8,
}

impl Frames {
    pub fn unclosed(&self) -> Option<u32> {
        self.open.as_ref().map(|frame| frame.position)
    }
}

impl Frame {
    fn push(&mut self, opcode: u8, operands: &[u64]) {
        self.program.push(opcode);
        for &operand in operands {
            push_uleb128(&mut self.program, operand);
        }
    }

    /// An instruction whose last operand is an offset on the stack.
    fn push_factored(&mut self, opcode: u8, operands: &[u64], offset: i64) -> Result {
        if offset % DATA_ALIGNMENT != 0 {
            return fail("this offset must be a multiple of 8");
        }
        self.push(opcode, operands);
        push_sleb128(&mut self.program, offset / DATA_ALIGNMENT);
        Ok(())
    }

    fn define_cfa(&mut self, register: Option<u64>, offset: i64) -> Result {
        self.cfa_offset = offset;
        match register {
            Some(register) if offset < 0 => return self.push_factored(DEF_CFA_SIGNED, &[register], offset),
            None if offset < 0 => return self.push_factored(DEF_CFA_OFFSET_SIGNED, &[], offset),
            Some(register) => self.push(DEF_CFA, &[register, offset as u64]),
            None => self.push(DEF_CFA_OFFSET, &[offset as u64]),
        }
        Ok(())
    }

    fn save(&mut self, register: u64, offset: i64) -> Result {
        if register >= 64 || offset > 0 || offset % DATA_ALIGNMENT != 0 {
            return self.push_factored(OFFSET_SIGNED, &[register], offset);
        }
        self.push(OFFSET | register as u8, &[(offset / DATA_ALIGNMENT) as u64]);
        Ok(())
    }
}

impl Reader<'_> {
    /// Obeys `.cfi_NAME`; `None` if there is no such directive.
    pub(super) fn frame_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result> {
        let here = self.sections.place();
        let mut frame = match (name, self.frames.open.take()) {
            (b"sections", open) => {
                self.frames.open = open;
                return Some(self.choose_tables(cursor));
            }
            (b"startproc", open) => {
                self.start_frame(cursor);
                return Some(open.map_or(Ok(()), |_| fail("the `.cfi_startproc` before this has no `.cfi_endproc`")));
            }
            (_, None) => return Some(fail("this belongs between `.cfi_startproc` and `.cfi_endproc`")),
            (b"endproc", Some(frame)) => {
                self.frames.done.push(Frame { end: here, ..frame });
                return Some(Ok(()));
            }
            (_, Some(frame)) => frame,
        };
        frame.steps.push((here, frame.program.len()));
        let result = self.frame_rule(&mut frame, name, cursor).transpose();
        self.frames.open = Some(frame);
        result
    }

    fn start_frame(&mut self, cursor: &mut Cursor) {
        let (start, is_simple) = (self.sections.place(), cursor.take_word("simple"));
        self.frames.open = Some(Frame {
            position: self.position,
            start,
            end: start,
            common: Common {
                is_simple,
                is_signal_frame: false,
                return_register: RETURN_ADDRESS,
                personality: None,
                handlers_encoding: OMITTED,
            },
            handlers: None,
            program: Vec::new(),
            steps: Vec::new(),
            cfa_offset: if is_simple { 0 } else { 8 },
            remembered_offsets: Vec::new(),
        });
    }

    fn choose_tables(&mut self, cursor: &mut Cursor) -> Result {
        let mut tables = Vec::new();
        while !cursor.is_at_end() {
            tables.push(match cursor.name()? {
                b".eh_frame" => Table::Unwind,
                b".debug_frame" => Table::Debug,
                _ => return fail("frames are described in `.eh_frame` or `.debug_frame`"),
            });
            cursor.take(b',');
        }
        tables.dedup();
        self.frames.tables = Some(tables);
        Ok(())
    }

    fn frame_rule(&mut self, frame: &mut Frame, name: &[u8], cursor: &mut Cursor) -> Result<Option<()>> {
        match name {
            b"def_cfa_offset" => frame.define_cfa(None, self.constant(cursor)?)?,
            b"adjust_cfa_offset" => frame.define_cfa(None, frame.cfa_offset.wrapping_add(self.constant(cursor)?))?,
            b"def_cfa_register" => frame.push(DEF_CFA_REGISTER, &[self.frame_register(cursor)?]),
            b"def_cfa" | b"offset" | b"rel_offset" | b"val_offset" => {
                let register = self.frame_register(cursor)?;
                cursor.expect(b',')?;
                let offset = self.constant(cursor)?;
                match name {
                    b"def_cfa" => frame.define_cfa(Some(register), offset)?,
                    b"offset" => frame.save(register, offset)?,
                    b"rel_offset" => frame.save(register, offset.wrapping_sub(frame.cfa_offset))?,
                    _ => frame.push_factored(VAL_OFFSET_SIGNED, &[register], offset)?,
                }
            }
            b"register" => {
                let saved = self.frame_register(cursor)?;
                cursor.expect(b',')?;
                frame.push(REGISTER, &[saved, self.frame_register(cursor)?]);
            }
            b"restore" | b"undefined" | b"same_value" => self.list(cursor, |reader, cursor| {
                match (name, reader.frame_register(cursor)?) {
                    (b"restore", register @ ..64) => frame.push(RESTORE | register as u8, &[]),
                    (b"restore", register) => frame.push(RESTORE_EXTENDED, &[register]),
                    (b"undefined", register) => frame.push(UNDEFINED, &[register]),
                    (_, register) => frame.push(SAME_VALUE, &[register]),
                }
                Ok(())
            })?,
            b"remember_state" => {
                frame.remembered_offsets.push(frame.cfa_offset);
                frame.push(REMEMBER_STATE, &[]);
            }
            b"restore_state" => {
                let unmatched = || fault("`.cfi_restore_state` has no `.cfi_remember_state` before it");
                frame.cfa_offset = frame.remembered_offsets.pop().ok_or_else(unmatched)?;
                frame.push(RESTORE_STATE, &[]);
            }
            b"escape" => self.list(cursor, |reader, cursor| {
                frame.program.push(reader.constant(cursor)? as u8);
                Ok(())
            })?,
            b"signal_frame" => frame.common.is_signal_frame = true,
            b"return_column" => frame.common.return_register = self.frame_register(cursor)? as u8,
            b"personality" => frame.common.personality = self.encoded_pointer(cursor)?,
            b"lsda" => {
                let pointer = self.encoded_pointer(cursor)?;
                frame.common.handlers_encoding = pointer.map_or(OMITTED, |(encoding, _)| encoding);
                frame.handlers = pointer.map(|(_, value)| value);
            }
            _ => return Ok(None),
        }
        Ok(Some(()))
    }

    /// A register's name, with or without `%`, or its number in DWARF.
    fn frame_register(&mut self, cursor: &mut Cursor) -> Result<u64> {
        let mut after = *cursor;
        let register = match (self.register(cursor)?, register_named(after.word())) {
            (Some(register), _) => register,
            (None, Some(register)) => {
                *cursor = after;
                register
            }
            (None, None) => return self.constant_up_to(cursor, u8::MAX.into(), "the number of a register"),
        };
        dwarf_number(register).ok_or_else(|| fault(format!("DWARF has no number for `{}`", name_of(register))))
    }

    fn encoded_pointer(&mut self, cursor: &mut Cursor) -> Result<Option<(u8, Value)>> {
        let encoding = self.constant_up_to(cursor, u8::MAX.into(), "the encoding of a pointer")? as u8;
        if encoding == OMITTED {
            return Ok(None);
        }
        if pointer_width(encoding) == 0 || encoding & 0x60 != 0 {
            return fail(format!("{encoding:#x} is not a supported encoding of a pointer"));
        }
        cursor.expect(b',')?;
        Ok(Some((encoding, self.expression(cursor)?)))
    }

    pub(super) fn describe_frames(&mut self, layout: &Layout) -> Placed<()> {
        let frames = std::mem::take(&mut self.frames.done);
        if frames.is_empty() {
            return Ok(());
        }
        for table in self.frames.tables.take().unwrap_or(vec![Table::Unwind]) {
            let name: &[u8] = if table == Table::Unwind { b".eh_frame" } else { b".debug_frame" };
            self.start_late_stream(Header { align: 8, ..Header::usual(name) });
            let mut common_entries = FxHashMap::default();
            for frame in &frames {
                self.position = frame.position;
                self.frame_entry(frame, table, layout, &mut common_entries).map_err(|error| (error, frame.position))?;
            }
        }
        Ok(())
    }

    /// A frame description entry (FDE), after its common entry if that is new.
    fn frame_entry(
        &mut self,
        frame: &Frame,
        table: Table,
        layout: &Layout,
        common_entries: &mut FxHashMap<Common, Place>,
    ) -> Result {
        let ((section, start), (end_section, end)) = (layout.locate(frame.start), layout.locate(frame.end));
        let (mut program, mut reached) = (Vec::new(), start);
        for (index, &(place, from)) in frame.steps.iter().enumerate() {
            let (its_section, offset) = layout.locate(place);
            if its_section != section || offset < reached {
                return fail("the `.cfi` directives of a function must all be in one section");
            }
            push_advance(&mut program, offset - reached);
            program.extend(&frame.program[from..frame.steps.get(index + 1).map_or(frame.program.len(), |next| next.1)]);
            reached = offset;
        }
        if end_section != section || end < start {
            return fail("`.cfi_startproc` and `.cfi_endproc` must be in one section");
        }
        let here = self.sections.place();
        let common = *common_entries.entry(frame.common).or_insert(here);
        if common == here {
            self.common_entry(&frame.common, table)?;
        }
        let function = self.label_at(frame.start);
        let length = self.start_record()?;
        if table == Table::Unwind {
            let distance = self.sections.place().point.offset - common.point.offset;
            self.sections.append(&distance.to_le_bytes())?;
            self.pointer(RELATIVE_32, function)?;
            self.sections.append(&(end - start).to_le_bytes())?;
            let encoding = frame.common.handlers_encoding;
            self.sections.append(&[frame.handlers.map_or(0, |_| pointer_width(encoding))])?;
            if let Some(handlers) = frame.handlers {
                self.pointer(encoding, handlers)?;
            }
        } else {
            let common = self.label_at(common);
            self.integer(common, 4)?;
            self.integer(function, 8)?;
            self.sections.append(&u64::from(end - start).to_le_bytes())?;
        }
        self.sections.append(&program)?;
        self.end_frame_record(length)
    }

    /// The Linux Standard Base 5.0 gives the form for `.eh_frame`, in 10.6.1.1.
    fn common_entry(&mut self, common: &Common, table: Table) -> Result {
        let length = self.start_record()?;
        let (mut letters, mut data_size) = (Vec::new(), 1);
        if table == Table::Unwind {
            letters.push(b'z');
            if let Some((encoding, _)) = common.personality {
                letters.push(b'P');
                data_size += 1 + pointer_width(encoding);
            }
            if common.handlers_encoding != OMITTED {
                letters.push(b'L');
                data_size += 1;
            }
            letters.push(b'R');
        }
        if common.is_signal_frame {
            letters.push(b'S');
        }
        let identifier = if table == Table::Unwind { [0; 4] } else { [0xff; 4] };
        let factors = [1, DATA_ALIGNMENT as u8 & 0x7f];
        self.sections.append(&[&identifier[..], &[1], &letters, &[0], &factors, &[common.return_register]].concat())?;
        if table == Table::Unwind {
            self.sections.append(&[data_size])?;
            if let Some((encoding, routine)) = common.personality {
                self.sections.append(&[encoding])?;
                self.pointer(encoding, routine)?;
            }
            if common.handlers_encoding != OMITTED {
                self.sections.append(&[common.handlers_encoding])?;
            }
            self.sections.append(&[RELATIVE_32])?;
        }
        if !common.is_simple {
            // On entry, the return address is all that is on the stack.
            self.sections.append(&[DEF_CFA, STACK_POINTER, 8, OFFSET | RETURN_ADDRESS, 1])?;
        }
        self.end_frame_record(length)
    }

    fn pointer(&mut self, encoding: u8, mut value: Value) -> Result {
        if encoding & RELATIVE != 0 {
            let here = self.here();
            value = Value::of(self.symbols.unnamed(Definition::Operation(Binary::Subtract, value, here)));
        }
        self.integer(value, pointer_width(encoding))
    }

    /// Zeros do nothing, and keep the next record aligned.
    fn end_frame_record(&mut self, length: Place) -> Result {
        self.sections.repeat(0, (self.sections.place().point.offset.wrapping_neg() % 8).into())?;
        self.end_record(length);
        Ok(())
    }
}

/// 0 for an encoding that is not supported.
fn pointer_width(encoding: u8) -> u8 {
    match encoding & 7 {
        2 => 2,
        3 => 4,
        0 | 4 => 8,
        _ => 0,
    }
}

fn push_advance(program: &mut Vec<u8>, distance: u32) {
    let [a, b, c, d] = distance.to_le_bytes();
    match distance {
        0 => {}
        1..0x40 => program.push(ADVANCE | a),
        0x40..0x100 => program.extend([ADVANCE_1, a]),
        0x100..0x1_0000 => program.extend([ADVANCE_2, a, b]),
        _ => program.extend([ADVANCE_4, a, b, c, d]),
    }
}
