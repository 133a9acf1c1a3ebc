//! What each instruction means, and its fields bit by bit.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Omitted;
use crate::show::disassembly::Line;
use crate::show::instruction::{self, Field, Syntax, TextWriter};

/// Instructions and their fields repeat a great deal, so the page explains each once.
#[derive(Serialize)]
pub struct Encodings {
    encodings: Vec<Encoding>,
    fields: Vec<Field>,
    #[serde(skip)]
    encoding_numbers: FxHashMap<EncodingKey, usize>,
    #[serde(skip)]
    field_numbers: FxHashMap<Field, usize>,
    #[serde(skip)]
    explains: bool,
    #[serde(skip)]
    pub writer: TextWriter,
}

/// All that an instruction's text and explanation depend on.
#[derive(PartialEq, Eq, Hash)]
struct EncodingKey {
    bytes: Vec<u8>,
    displacement: Option<String>,
    immediate: Option<String>,
    /// The explanation of a relative field names its target's address.
    target: u64,
}

#[derive(Default, Serialize)]
struct Encoding {
    mnemonic: String,
    operands: String,
    size: usize,
    /// This and the rest are empty if the Bytes pane is omitted.
    sentence: String,
    /// What it reads, what it writes, and its flags.
    effects: [String; 3],
    fields: Vec<usize>,
}

impl Encodings {
    pub fn new(syntax: Syntax, omitted: Omitted) -> Encodings {
        Encodings {
            encodings: Vec::new(),
            fields: Vec::new(),
            encoding_numbers: FxHashMap::default(),
            field_numbers: FxHashMap::default(),
            explains: !omitted.bytes,
            writer: TextWriter::new(syntax),
        }
    }

    pub fn number(&mut self, line: &Line<'_>) -> usize {
        let instruction = line.decoded.map(|decoded| decoded.instruction).unwrap_or_default();
        let is_relative = instruction.is_ip_rel_memory_operand();
        let key = EncodingKey {
            bytes: line.bytes.to_vec(),
            displacement: line.names.displacement.clone(),
            immediate: line.names.immediate.clone(),
            target: if is_relative { instruction.ip_rel_memory_address() } else { instruction.near_branch_target() },
        };
        let number = *self.encoding_numbers.entry(key).or_insert(self.encodings.len());
        if number == self.encodings.len() {
            let (mnemonic, operands) = line.parts(&mut self.writer);
            let mut encoding = Encoding { mnemonic, operands, size: line.bytes.len(), ..Encoding::default() };
            if self.explains {
                self.explain(line, &mut encoding);
            }
            self.encodings.push(encoding);
        }
        number
    }

    fn explain(&mut self, line: &Line<'_>, encoding: &mut Encoding) {
        for field in line.fields(&mut self.writer) {
            let number = self.field_numbers.entry(field).or_insert_with_key(|field| {
                self.fields.push(field.clone());
                self.fields.len() - 1
            });
            encoding.fields.push(*number);
        }
        if let Some(decoded) = &line.decoded {
            encoding.sentence = instruction::sentence(&decoded.instruction, &line.names, &mut self.writer);
            encoding.effects = instruction::effects(&decoded.instruction, &mut self.writer).map(|(_, text)| text);
        } else {
            encoding.sentence = "This is data, or an instruction that klc does not know.".into();
            encoding.effects = ["unknown"; 3].map(Into::into);
        }
    }
}
