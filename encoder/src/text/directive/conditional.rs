//! `.if` and its family.

use crate::text::Reader;
use crate::text::cursor::Cursor;
use crate::text::message::{Result, fail};

/// An `.if` whose `.endif` has not been reached.
pub struct Conditional {
    pub position: u32,
    /// Whether the current branch is assembled.
    is_active: bool,
    /// Whether no later branch can be.
    is_decided: bool,
    has_else: bool,
}

impl Reader<'_> {
    #[inline]
    pub(in crate::text) fn is_assembling(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_active)
    }

    /// In a branch that is left out, only the conditional directives count.
    pub(in crate::text) fn skip_statement(&mut self, name: &[u8], cursor: &mut Cursor) -> Result {
        if name.starts_with(b".if") {
            self.conditionals.push(Conditional {
                position: self.position,
                is_active: false,
                is_decided: true,
                has_else: false,
            });
        } else if matches!(name, b".else" | b".elseif" | b".endif") {
            return self.later_branch(name, cursor);
        }
        cursor.rest();
        Ok(())
    }

    pub(super) fn conditional(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result> {
        let holds = match name {
            b".else" | b".elseif" | b".endif" => return Some(self.later_branch(name, cursor)),
            b".if" | b".ifne" => self.constant(cursor).map(|value| value != 0),
            b".ifeq" => self.constant(cursor).map(|value| value == 0),
            b".iflt" => self.constant(cursor).map(|value| value < 0),
            b".ifle" => self.constant(cursor).map(|value| value <= 0),
            b".ifgt" => self.constant(cursor).map(|value| value > 0),
            b".ifge" => self.constant(cursor).map(|value| value >= 0),
            b".ifdef" => cursor.name().map(|name| self.symbols.is_defined(name)),
            b".ifndef" | b".ifnotdef" => cursor.name().map(|name| !self.symbols.is_defined(name)),
            b".ifb" => Ok(cursor.rest().is_empty()),
            b".ifnb" => Ok(!cursor.rest().is_empty()),
            b".ifc" | b".ifeqs" => are_texts_equal(cursor),
            b".ifnc" | b".ifnes" => are_texts_equal(cursor).map(|are_equal| !are_equal),
            _ => return None,
        };
        // After an error, neither branch is read, so that it causes no more.
        let (is_active, is_decided) = (matches!(holds, Ok(true)), !matches!(holds, Ok(false)));
        self.conditionals.push(Conditional { position: self.position, is_active, is_decided, has_else: false });
        Some(holds.map(drop))
    }

    fn later_branch(&mut self, name: &[u8], cursor: &mut Cursor) -> Result {
        let shown = String::from_utf8_lossy(name);
        let Some(mut open) = self.conditionals.pop() else { return fail(format!("`{shown}` has no `.if` before it")) };
        let holds = match name {
            b".endif" => return Ok(()),
            _ if open.has_else => fail(format!("`{shown}` cannot follow `.else`")),
            b".else" => Ok(!open.is_decided),
            _ if open.is_decided => {
                cursor.rest();
                Ok(false)
            }
            _ => self.constant(cursor).map(|value| value != 0),
        };
        open.has_else |= name == b".else";
        open.is_active = matches!(holds, Ok(true));
        open.is_decided |= open.is_active;
        self.conditionals.push(open);
        holds.map(drop)
    }
}

/// The two texts of `.ifc a, b`, which may be quoted.
fn are_texts_equal(cursor: &mut Cursor) -> Result<bool> {
    let start = cursor.start();
    while !cursor.is_at_end() && cursor.peek() != b',' {
        cursor.skip_piece();
    }
    let first = cursor.text[start..cursor.at].trim_ascii();
    cursor.expect(b',')?;
    Ok(first == cursor.rest())
}
