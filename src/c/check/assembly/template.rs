//! Writes the template that quads get: the program's own, with the instructions that flags, labels and the x87 stack
//! need around it. For `asm goto("btl %1, %0; jc %l[set]" : : "r"(word), "r"(bit) : : set)` that is
//!
//! ```text
//!     btl %1, %0; jc .Lgoto%=_1
//!     movl $0, %2
//!     jmp .Lgoto%=_end
//! .Lgoto%=_1:
//!     movl $1, %2
//! .Lgoto%=_end:
//! ```

use super::*;
use crate::ir::assembly::template::{Piece, Which, escaped, pieces};

/// An operand on the x87 stack.
struct Stacked {
    depth: usize,
    number: usize,
    is_replaced: bool,
}

impl Checker<'_> {
    /// `operand_count` includes the hidden operands, of which the last is that for the number of a label.
    pub(super) fn full_template(
        &self,
        statement: &AssemblyStatement,
        requests: &[Request],
        clobbers: &Clobbers,
        operand_count: usize,
    ) -> Result<String, Diagnostic> {
        if statement.is_basic {
            return Ok(escaped(&statement.template));
        }
        let error = |message: String| Diagnostic::error(statement.template_span, message);
        let is_att = self.assembly_dialect() == Dialect::Att;
        let (load, store, top) = if is_att { ("fldt", "fstpt", "%%st(0)") } else { ("fld", "fstp", "st(0)") };
        let inputs = x87_stack(requests, Access::Read).map_err(error)?;
        let outputs = x87_stack(requests, Access::Write).map_err(error)?;

        let mut lines = Vec::new();
        for input in inputs.iter().rev() {
            lines.push(format!("{load} %{}", input.number));
        }
        lines.push(self.numbered_template(statement, requests).map_err(error)?);
        if !statement.labels.is_empty() {
            let taken = operand_count - 1;
            for label in 0..=statement.labels.len() {
                if label > 0 {
                    lines.push(format!("jmp .Lgoto%=_end\n.Lgoto%=_{label}:"));
                }
                lines.push(if is_att { format!("movl ${label}, %{taken}") } else { format!("mov %{taken}, {label}") });
            }
            lines.push(".Lgoto%=_end:".into());
        }
        for (number, request) in requests.iter().enumerate() {
            if let Location::Flag(condition) = &request.location {
                lines.push(format!("set{condition} %{number}"));
            }
        }
        for output in &outputs {
            lines.push(format!("{store} %{}", output.number));
        }
        // The statement has popped an input if an output takes its place, or if it is among the clobbers.
        for input in &inputs {
            if !input.is_replaced && !clobbers.x87.contains(&input.depth) {
                lines.push(format!("fstp {top}"));
            }
        }
        Ok(lines.join("\n\t"))
    }

    /// The program's template in one dialect, with numbers for names. An error is a whole message.
    fn numbered_template(&self, statement: &AssemblyStatement, requests: &[Request]) -> Result<String, String> {
        let dialect = self.assembly_dialect();
        let mut template = String::new();
        for piece in pieces(&statement.template, dialect)? {
            let (modifier, which) = match piece {
                Piece::Operand { modifier, which } => (modifier, which),
                Piece::Unique => {
                    template += "%=";
                    continue;
                }
                Piece::Text(text) => {
                    // `%;` is nothing, and keeps a digit from joining the number of an operand.
                    let is_digit = |character: char| character.is_ascii_digit();
                    template += if text.starts_with(is_digit) && template.ends_with(is_digit) { "%;" } else { "" };
                    template += &escaped(text);
                    continue;
                }
            };
            if let Some(label) = self.label_number(statement, requests, which) {
                template += &format!(".Lgoto%=_{label}");
                continue;
            }
            let number = match which {
                Which::Number(number) if number < requests.len() => number,
                Which::Number(number) => return Err(format!("this `asm` has no operand {number}")),
                Which::Name(name) => {
                    self.operand_named(statement, name).ok_or(format!("this `asm` has no operand `{name}`"))?
                }
            };
            template += &match requests[number].location {
                Location::Flag(_) => return Err(format!("operand {number} is a condition, which has no name")),
                Location::X87 { depth, .. } if dialect == Dialect::Att => format!("%%st({depth})"),
                Location::X87 { depth, .. } => format!("st({depth})"),
                _ => format!("%{}{number}", modifier.map(String::from).unwrap_or_default()),
            };
        }
        Ok(template)
    }

    /// Counts from 1. In a template the labels are numbered after the operands, of which each `+` makes two.
    fn label_number(&self, statement: &AssemblyStatement, requests: &[Request], which: Which) -> Option<usize> {
        let first = requests.len() + requests.iter().filter(|request| request.access == Access::Update).count();
        let index = match which {
            Which::Name(name) if self.operand_named(statement, name).is_some() => return None,
            Which::Name(name) => statement.labels.iter().position(|&label| self.text(label) == name)?,
            Which::Number(number) => number.checked_sub(first)?,
        };
        if index < statement.labels.len() { Some(index + 1) } else { None }
    }
}

/// The operands that are on the x87 stack before the statement reads, or after it writes, from the top down.
fn x87_stack(requests: &[Request], access: Access) -> Result<Vec<Stacked>, String> {
    let mut stack = Vec::new();
    for (number, request) in requests.iter().enumerate() {
        if let Location::X87 { depth, is_replaced } = request.location
            && (request.access == access || request.access == Access::Update)
        {
            stack.push(Stacked { depth, number, is_replaced });
        }
    }
    stack.sort_by_key(|operand| operand.depth);
    if stack.len() > 8 || stack.iter().enumerate().any(|(depth, operand)| operand.depth != depth) {
        return Err("operands must fill the x87 stack from its top, one in each place".into());
    }
    Ok(stack)
}
