//! The text of inline assembly, within functions and outside them.

use std::sync::Arc;

use super::names::quoted;
use super::parse::Symbols;
use super::scan::{Parsed, Scanner};
use crate::diagnostic::Diagnostic;
use crate::ir::assembly::*;
use crate::ir::{Linkage, SymbolId};
use crate::source::Span;

/// statement = `asm(` template `,` constraints `,` clobbers [`,` `intel`] (`,` string symbol)* `)`
///
/// The first three are strings, of which the last two are lists with commas. `asm(` has been read.
pub fn parse_statement(line: &mut Scanner, symbols: &mut Symbols) -> Parsed<Assembly> {
    let template = text(line)?;
    line.expect(",")?;
    let (span, mut operands) = (line.span(), Vec::new());
    for operand in text(line)?.split_terminator(',') {
        operands.push(Constraint::parse(operand).map_err(|message| Diagnostic::error(span, message))?);
    }
    line.expect(",")?;
    let (span, mut clobbers) = (line.span(), Registers::NONE);
    for name in text(line)?.split_terminator(',') {
        let unknown = || Diagnostic::error(span, format!("`{name}` is not a register that holds values"));
        clobbers.0 |= Registers::named(name).ok_or_else(unknown)?.0;
    }
    let mut assembly = Assembly { template, dialect: Dialect::Att, operands, clobbers, names: Vec::new() };
    while line.eat(",") {
        if line.eat_word("intel") {
            assembly.dialect = Dialect::Intel;
        } else {
            assembly.names.push(Named { name: line.text()?.into(), symbol: symbols.reference(line)? });
        }
    }
    line.expect(")")?;
    Ok(assembly)
}

/// `name_of` gives a symbol with its `@`.
pub fn print_statement(assembly: &Assembly, name_of: impl Fn(SymbolId) -> String) -> String {
    let operands: Vec<&str> = assembly.operands.iter().map(|operand| &*operand.text).collect();
    let clobbers: Vec<String> = assembly.clobbers.names().collect();
    let strings = [&assembly.template, &operands.join(","), &clobbers.join(",")];
    let mut fields: Vec<String> = strings.iter().map(|string| quoted(string.as_bytes())).collect();
    if assembly.dialect == Dialect::Intel {
        fields.push("intel".into());
    }
    for named in &assembly.names {
        fields.push(format!("{} {}", quoted(named.name.as_bytes()), name_of(named.symbol)));
    }
    format!("asm({})", fields.join(", "))
}

/// heading = `assembly` [`intel`], of which the first word has been read.
pub fn start_file(line: &mut Scanner) -> FileAssembly {
    let pos = line.pos();
    let dialect = if line.eat_word("intel") { Dialect::Intel } else { Dialect::Att };
    let (definitions, references) = (Vec::new(), Vec::new());
    FileAssembly { text: String::new(), dialect, pos, object: Arc::default(), definitions, references }
}

/// line = `text` string | `defines` string declaration extras | `uses` string symbol
pub fn file_line(assembly: &mut FileAssembly, line: &mut Scanner, symbols: &mut Symbols) -> Parsed<()> {
    if line.eat_word("text") {
        assembly.text += &text(line)?;
    } else if line.eat_word("defines") {
        let (name, symbol) = (line.text()?.into(), symbols.declare(line, Linkage::Global)?);
        symbols.extras(line, symbol)?;
        assembly.definitions.push(Named { name, symbol });
    } else if line.eat_word("uses") {
        assembly.references.push(Named { name: line.text()?.into(), symbol: symbols.reference(line)? });
    } else {
        return Err(line.expected("`text`, `defines` or `uses`"));
    }
    Ok(())
}

pub fn finish_file(mut assembly: FileAssembly, errors: &mut Vec<Diagnostic>) -> FileAssembly {
    let Assembled { object, diagnostics } = assemble(&assembly.text, assembly.dialect, |_| Span::new(assembly.pos, 1));
    errors.extend(diagnostics.into_iter().filter(Diagnostic::is_error));
    assembly.object = Arc::new(object.unwrap_or_default());
    assembly
}

/// `declaration_of` gives all that a heading says of a symbol, from the space before its `@`.
pub fn print_file(
    assembly: &FileAssembly,
    name_of: impl Fn(SymbolId) -> String,
    declaration_of: impl Fn(SymbolId) -> String,
) -> String {
    let mut text = String::from(if assembly.dialect == Dialect::Intel { "assembly intel" } else { "assembly" });
    for line in assembly.text.split_inclusive('\n') {
        text += &format!("\n    text {}", quoted(line.as_bytes()));
    }
    for Named { name, symbol } in &assembly.definitions {
        text += &format!("\n    defines {}{}", quoted(name.as_bytes()), declaration_of(*symbol));
    }
    for Named { name, symbol } in &assembly.references {
        text += &format!("\n    uses {} {}", quoted(name.as_bytes()), name_of(*symbol));
    }
    text
}

fn text(line: &mut Scanner) -> Parsed<String> {
    let span = line.span();
    String::from_utf8(line.string()?).map_err(|_| Diagnostic::error(span, "assembly is UTF-8 text"))
}
