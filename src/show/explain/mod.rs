//! `klc explain`: instructions, given as bytes or as text, field by field or as they run.

mod input;
mod run;
#[cfg(test)]
mod tests;

use iced_x86::DecoderError;

use super::instruction::{self, Decoded, Names, Syntax, TextWriter, hex};
use super::table::Table;
use crate::diagnostic::Diagnostic;
use input::{Code, error};

/// Explains each instruction of the input. The first is at address 0, unless the input says where it is.
pub fn explain(input: &str, syntax: Syntax) -> Result<String, Diagnostic> {
    let mut code = input::read(input, 0)?;
    let mut writer = TextWriter::new(syntax);
    let mut explanations = Vec::new();
    let mut offset = 0;
    while offset < code.bytes.len() {
        let rest = &code.bytes[offset..];
        let decoded =
            instruction::decode(rest, code.address.wrapping_add(offset as u64)).map_err(|_| undecodable(rest))?;
        explanations.push(explanation(&decoded, &names_in(&decoded, offset, &code), &mut writer));
        offset += decoded.bytes.len();
    }
    for (_, name) in &code.unknown_names {
        code.notes.push(format!("`{name}` is not defined here, so its field holds zeros, for a linker to fill in"));
    }
    Ok(explanations.join("\n\n") + &notes(&code))
}

/// Runs the instructions in a child process, and shows what each one changed.
pub fn explain_run(input: &str, syntax: Syntax) -> Result<String, Diagnostic> {
    let code = input::read(input, run::ADDRESS)?;
    if let Some((_, name)) = code.unknown_names.first() {
        let undefined = error(format!("`{name}` is neither a register nor a label of these instructions"));
        return Err(undefined.help("to call the library, put the program in a `.s` file, and use `klc run`"));
    }
    let steps = run::run(&code, &mut TextWriter::new(syntax));
    Ok(steps.map_err(|cause| error(format!("cannot run the instructions: {cause}")))? + &notes(&code))
}

fn notes(code: &Code) -> String {
    code.notes.iter().map(|note| format!("\nNote: {}.\n", note.trim_end_matches(": "))).collect()
}

fn undecodable(bytes: &[u8]) -> Diagnostic {
    // The decoder reads one byte past an invalid opcode, so it takes more bytes to tell the two faults apart.
    let completed = [bytes, &[0; 15]].concat();
    let shown = hex(&bytes[..bytes.len().min(15)]);
    error(match (instruction::decode(bytes, 0), instruction::decode(&completed, 0)) {
        _ if instruction::avx512_length(bytes).is_some() => {
            format!("`{shown}` starts with AVX-512, which klc does not know")
        }
        (Err(DecoderError::NoMoreBytes), Ok(_)) => format!("`{shown}` is only the start of an instruction"),
        _ => format!("`{shown}` starts no x86-64 instruction up to AVX2"),
    })
}

/// The undefined names in the instruction at `offset`.
fn names_in(decoded: &Decoded<'_>, offset: usize, code: &Code) -> Names {
    let mut names = Names::default();
    for (field, name) in &code.unknown_names {
        if (offset..offset + decoded.bytes.len()).contains(field) {
            *names.of_field(decoded, field - offset) = Some(name.clone());
        }
    }
    names
}

fn explanation(decoded: &Decoded<'_>, names: &Names, writer: &mut TextWriter) -> String {
    let Decoded { instruction, bytes, .. } = decoded;
    let mut fields = Table::default();
    for field in instruction::fields(decoded, writer) {
        let mut heading = Some([hex(&field.bytes), field.kind.name().to_owned()]);
        for (bits, meaning) in field.bits {
            fields.row(heading.take().unwrap_or_default().into_iter().chain([bits, meaning]));
        }
    }
    let mut effects = Table::default();
    for (heading, what) in instruction::effects(instruction, writer) {
        effects.row([heading.to_owned(), what]);
    }
    let text = writer.text(instruction, names);
    let sentence = instruction::sentence(instruction, names, writer);
    format!("{}    {text}\n\n{sentence}\n\n{}\n{}", hex(bytes), fields.render("  "), effects.render("  "))
}
