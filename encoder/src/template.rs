//! Instructions of one shape differ only in their displacement and immediate, which come last. So iced-x86 encodes
//! the first of each shape, and the rest are copies with those two numbers filled in. A large program has dozens of
//! instructions to a shape.
//!
//! ```text
//! mov dword [rbx+8], 5       c7 43 08 05 00 00 00       from iced-x86
//! mov dword [rbx+16], 7      c7 43 10 07 00 00 00       from the template
//! ```

use iced_x86::{Code, Encoder, Instruction, OpKind, Register};
use rustc_hash::FxHashMap;

use crate::{Memory, Operand};

/// All of an instruction but its numbers. It is packed into two words, which are quick to hash and compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Two bytes to an operand: its [`OpKind`] and its register.
    operands: u64,
    /// Two bytes of [`Code`]; then the segment, base, index, scale and least size of displacement of a memory operand.
    rest: u64,
}

/// What is filled in. Both are zero where they are left to the linker.
#[derive(Clone, Copy, Default)]
pub struct Numbers {
    displacement: i64,
    immediate: i64,
}

impl Shape {
    #[inline(always)]
    pub fn of(code: Code) -> Shape {
        Shape { operands: 0, rest: code as u64 }
    }

    /// Makes `operand` the one at `place`, and notes its number.
    #[inline(always)]
    pub fn add<S: Copy>(&mut self, place: usize, operand: Operand<S>, numbers: &mut Numbers) {
        let (kind, register) = match operand {
            Operand::Register(register) => (OpKind::Register, register),
            Operand::Memory(Memory { segment, symbol, base, index, scale, displacement }) => {
                let is_full = symbol.is_some() | (base == Register::None) | i8::try_from(displacement).is_err();
                let size = if is_full { 4 } else { u8::from(displacement != 0) };
                self.rest |= u64::from_le_bytes([0, 0, segment as u8, base as u8, index as u8, scale, size, 0]);
                numbers.displacement = if symbol.is_some() { 0 } else { displacement.into() };
                (OpKind::Memory, Register::None)
            }
            Operand::Immediate(kind, value) => {
                numbers.immediate = value;
                (kind, Register::None)
            }
            Operand::Address(..) => (OpKind::Immediate32, Register::None),
        };
        self.operands |= (kind as u64 | (register as u64) << 8) << (16 * place);
    }

    fn instruction(self, numbers: Numbers) -> Instruction {
        let register = |byte: u8| Register::try_from(usize::from(byte)).expect("it was a register");
        let mut instruction = Instruction::default();
        instruction.set_code(Code::try_from(usize::from(self.rest as u16)).expect("it was a code"));
        for (place, &[kind, number]) in (0..).zip(self.operands.to_le_bytes().as_chunks().0) {
            let kind = OpKind::try_from(usize::from(kind)).expect("it was a kind of operand");
            instruction.set_op_kind(place, kind);
            match kind {
                OpKind::Register => instruction.set_op_register(place, register(number)),
                OpKind::Memory => {
                    let [_, _, segment, base, index, scale, size, _] = self.rest.to_le_bytes();
                    instruction.set_segment_prefix(register(segment));
                    instruction.set_memory_base(register(base));
                    instruction.set_memory_index(register(index));
                    instruction.set_memory_index_scale(scale.into());
                    // To iced, a full field in a 64-bit address has the size 8.
                    instruction.set_memory_displ_size(if size == 4 { 8 } else { size.into() });
                    instruction.set_memory_displacement64(numbers.displacement as u64);
                }
                OpKind::Immediate64 => instruction.set_immediate64(numbers.immediate as u64),
                OpKind::Immediate32 | OpKind::Immediate32to64 => instruction.set_immediate32(numbers.immediate as u32),
                OpKind::Immediate16 => instruction.set_immediate16(numbers.immediate as u16),
                _ => instruction.set_immediate8(numbers.immediate as u8),
            }
        }
        instruction
    }
}

/// The longest instruction has 15 bytes.
const ROOM: usize = 16;

/// An encoded instruction, and where its fields start. A field that it lacks starts where the next does.
#[derive(Clone, Copy)]
struct Template {
    bytes: [u8; ROOM],
    displacement: u8,
    immediate: u8,
    length: u8,
    /// An instruction with four registers names the last in place of an immediate.
    fourth_register: u8,
}

impl Template {
    #[cold]
    fn new(encoder: &mut Encoder, instruction: &Instruction) -> Template {
        let length = match encoder.encode(instruction, 0) {
            Ok(length) => length,
            Err(error) => panic!("cannot encode {:?}: {error}", instruction.code()),
        };
        let (mut bytes, mut buffer) = ([0; ROOM], encoder.take_buffer());
        bytes[..length].copy_from_slice(&buffer);
        buffer.clear();
        encoder.set_buffer(buffer);

        let fields = encoder.get_constant_offsets();
        let immediate = match (fields.has_immediate(), fields.has_displacement()) {
            (true, _) => fields.immediate_offset(),
            (false, true) => fields.displacement_offset() + fields.displacement_size(),
            (false, false) => length,
        };
        Template {
            bytes,
            displacement: (immediate - fields.displacement_size()) as u8,
            immediate: immediate as u8,
            length: length as u8,
            fourth_register: if fields.has_immediate() { 0 } else { bytes[immediate] },
        }
    }

    /// Each part is written at its greatest size, and the next overwrites the excess. That takes no branch.
    #[inline(always)]
    fn append(&self, numbers: Numbers, code: &mut Vec<u8>) {
        let start = code.len();
        code.extend_from_slice(&[0; 2 * ROOM]);
        let bytes = &mut code[start..][..2 * ROOM];
        let immediate = numbers.immediate | i64::from(self.fourth_register);
        bytes[..ROOM].copy_from_slice(&self.bytes);
        bytes[usize::from(self.displacement)..][..8].copy_from_slice(&numbers.displacement.to_le_bytes());
        bytes[usize::from(self.immediate)..][..8].copy_from_slice(&immediate.to_le_bytes());
        code.truncate(start + usize::from(self.length));
    }
}

pub struct Templates {
    encoder: Encoder,
    by_shape: FxHashMap<Shape, Template>,
}

impl Templates {
    pub fn new() -> Templates {
        Templates { encoder: Encoder::new(64), by_shape: FxHashMap::default() }
    }

    /// Appends an instruction to `code`, and gives where in it the first of its numbers starts.
    #[inline(never)]
    pub fn encode(&mut self, shape: Shape, numbers: Numbers, code: &mut Vec<u8>) -> u32 {
        let template = match self.by_shape.get(&shape) {
            Some(template) => template,
            None => self.learn(shape, numbers),
        };
        template.append(numbers, code);
        template.displacement.into()
    }

    #[cold]
    fn learn(&mut self, shape: Shape, numbers: Numbers) -> &Template {
        self.by_shape.entry(shape).or_insert(Template::new(&mut self.encoder, &shape.instruction(numbers)))
    }

    /// Appends an instruction that no [`Shape`] describes.
    pub fn encode_once(&mut self, instruction: &Instruction, code: &mut Vec<u8>) {
        let template = Template::new(&mut self.encoder, instruction);
        code.extend_from_slice(&template.bytes[..template.length.into()]);
    }
}
