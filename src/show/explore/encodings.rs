//! What each instruction means, and its fields bit by bit.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::show::disassembly::Line;
use crate::show::instruction::{self, Field, Syntax, TextWriter};

/// Instructions and their fields repeat a great deal, so the page explains each once.
#[derive(Serialize)]
pub struct Encodings {
    encodings: Vec<Encoding>,
    fields: Vec<Field>,
    #[serde(skip)]
    encoding_numbers: FxHashMap<(Vec<u8>, String), usize>,
    #[serde(skip)]
    field_numbers: FxHashMap<Field, usize>,
    #[serde(skip)]
    pub writer: TextWriter,
}

#[derive(Serialize)]
struct Encoding {
    mnemonic: String,
    operands: String,
    sentence: String,
    /// What it reads, what it writes, and its flags.
    effects: [String; 3],
    fields: Vec<usize>,
}

impl Encodings {
    pub fn new(syntax: Syntax) -> Encodings {
        let (encoding_numbers, field_numbers) = Default::default();
        Encodings {
            encodings: Vec::new(),
            fields: Vec::new(),
            encoding_numbers,
            field_numbers,
            writer: TextWriter::new(syntax),
        }
    }

    pub fn number(&mut self, line: &Line<'_>) -> usize {
        let Encodings { encodings, fields, encoding_numbers, field_numbers, writer } = self;
        let instruction = &line.decoded.map(|decoded| decoded.instruction).unwrap_or_default();
        let (mnemonic, operands) = line.parts(writer);
        // The explanation of a relative field names its target's address.
        let target = match instruction.is_ip_rel_memory_operand() {
            true => instruction.ip_rel_memory_address(),
            false => instruction.near_branch_target(),
        };
        *encoding_numbers.entry((line.bytes.to_vec(), format!("{operands} {target}"))).or_insert_with(|| {
            let number = |field| {
                *field_numbers.entry(field).or_insert_with_key(|field| {
                    fields.push(field.clone());
                    fields.len() - 1
                })
            };
            let fields = line.fields(writer).into_iter().map(number).collect();
            let (sentence, effects) = match line.decoded {
                Some(_) => (
                    instruction::sentence(instruction, &line.names, writer),
                    instruction::effects(instruction, writer).map(|(_, text)| text),
                ),
                None => {
                    ("This is data, or an instruction that klc does not know.".into(), ["unknown"; 3].map(Into::into))
                }
            };
            encodings.push(Encoding { mnemonic, operands, sentence, effects, fields });
            encodings.len() - 1
        })
    }
}
