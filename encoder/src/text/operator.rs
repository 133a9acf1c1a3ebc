//! The operators of expressions.

use object::elf::{self, RelocationType};

use super::cursor::{Cursor, Lower};
use super::message::{Result, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Xor,
    OrNot,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

impl Binary {
    /// The operator at the cursor, and its length.
    #[inline]
    pub fn at(cursor: &mut Cursor) -> Option<(Binary, usize)> {
        use Binary::*;
        Some(match (cursor.peek(), cursor.ahead(1)) {
            (b'/', b'/' | b'*') => return None,
            (b'<', b'<') => (ShiftLeft, 2),
            (b'>', b'>') => (ShiftRight, 2),
            (b'=', b'=') => (Equal, 2),
            (b'!', b'=') | (b'<', b'>') => (NotEqual, 2),
            (b'<', b'=') => (LessOrEqual, 2),
            (b'>', b'=') => (GreaterOrEqual, 2),
            (b'&', b'&') => (LogicalAnd, 2),
            (b'|', b'|') => (LogicalOr, 2),
            (b'+', _) => (Add, 1),
            (b'-', _) => (Subtract, 1),
            (b'*', _) => (Multiply, 1),
            (b'/', _) => (Divide, 1),
            (b'%', _) => (Remainder, 1),
            (b'|', _) => (Or, 1),
            (b'&', _) => (And, 1),
            (b'^', _) => (Xor, 1),
            (b'!', _) => (OrNot, 1),
            (b'<', _) => (Less, 1),
            (b'>', _) => (Greater, 1),
            _ => return None,
        })
    }

    /// Intel syntax has words for them too.
    pub fn word_at(mut cursor: Cursor) -> Option<(Binary, usize)> {
        use Binary::*;
        let word = cursor.word();
        let operator = match Lower::new(word).get() {
            b"mod" => Remainder,
            b"shl" => ShiftLeft,
            b"shr" => ShiftRight,
            b"or" => Or,
            b"and" => And,
            b"xor" => Xor,
            b"eq" => Equal,
            b"ne" => NotEqual,
            b"lt" => Less,
            b"le" => LessOrEqual,
            b"gt" => Greater,
            b"ge" => GreaterOrEqual,
            _ => return None,
        };
        Some((operator, word.len()))
    }

    /// Higher binds tighter. These are not C's: `1 + 2 & 4` is `1 + (2 & 4)`.
    pub fn precedence(self) -> u8 {
        use Binary::*;
        match self {
            Multiply | Divide | Remainder | ShiftLeft | ShiftRight => 6,
            Or | And | Xor | OrNot => 5,
            Add | Subtract => 4,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => 3,
            LogicalAnd => 2,
            LogicalOr => 1,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == Binary::Equal.precedence()
    }

    /// A comparison that holds gives -1, so that it can serve as a mask.
    pub fn apply(self, left: i64, right: i64) -> Result<i64> {
        use Binary::*;
        Ok(match self {
            Divide | Remainder if right == 0 => return fail("division by zero"),
            ShiftLeft | ShiftRight if !(0..64).contains(&right) => 0,
            Multiply => left.wrapping_mul(right),
            Divide => left.wrapping_div(right),
            Remainder => left.wrapping_rem(right),
            ShiftLeft => left << right,
            ShiftRight => (left as u64 >> right) as i64,
            Or => left | right,
            And => left & right,
            Xor => left ^ right,
            OrNot => left | !right,
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Equal => -i64::from(left == right),
            NotEqual => -i64::from(left != right),
            Less => -i64::from(left < right),
            LessOrEqual => -i64::from(left <= right),
            Greater => -i64::from(left > right),
            GreaterOrEqual => -i64::from(left >= right),
            LogicalAnd => i64::from(left != 0 && right != 0),
            LogicalOr => i64::from(left != 0 || right != 0),
        })
    }
}

/// What follows the `@` in `printf@PLT`: it asks the linker for something other than the symbol's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RelocationOperator(u8);

struct Row {
    name: &'static str,
    /// The relocations for fields of 4 and of 8 bytes.
    kinds: [RelocationType; 2],
    /// Whether the linker subtracts the field's own address.
    is_relative: bool,
    is_thread_local: bool,
}

#[rustfmt::skip]
const ROWS: [Row; 14] = {
    use elf::*;
    const NONE: RelocationType = R_X86_64_NONE;
    const fn row(name: &'static str, short: RelocationType, long: RelocationType) -> Row {
        Row { name, kinds: [short, long], is_relative: false, is_thread_local: false }
    }
    [
        Row { is_relative: true, ..row("PLT", R_X86_64_PLT32, NONE) },
        Row { is_relative: true, ..row("GOTPCREL", R_X86_64_GOTPCREL, R_X86_64_GOTPCREL64) },
        row("GOT", R_X86_64_GOT32, R_X86_64_GOT64),
        row("GOTOFF", NONE, R_X86_64_GOTOFF64),
        row("GOTPLT", NONE, R_X86_64_GOTPLT64),
        row("PLTOFF", NONE, R_X86_64_PLTOFF64),
        row("SIZE", R_X86_64_SIZE32, R_X86_64_SIZE64),
        Row { is_thread_local: true, ..row("TPOFF", R_X86_64_TPOFF32, R_X86_64_TPOFF64) },
        Row { is_thread_local: true, ..row("DTPOFF", R_X86_64_DTPOFF32, R_X86_64_DTPOFF64) },
        Row { is_thread_local: true, is_relative: true, ..row("GOTTPOFF", R_X86_64_GOTTPOFF, NONE) },
        Row { is_thread_local: true, is_relative: true, ..row("TLSGD", R_X86_64_TLSGD, NONE) },
        Row { is_thread_local: true, is_relative: true, ..row("TLSLD", R_X86_64_TLSLD, NONE) },
        Row { is_thread_local: true, is_relative: true, ..row("TLSDESC", R_X86_64_GOTPC32_TLSDESC, NONE) },
        Row { is_thread_local: true, ..row("TLSCALL", NONE, NONE) },
    ]
};

impl RelocationOperator {
    pub const PLT: RelocationOperator = RelocationOperator(0);
    pub const GOTPCREL: RelocationOperator = RelocationOperator(1);
    /// It marks an instruction, and fills no field.
    pub const TLSCALL: RelocationOperator = RelocationOperator(13);

    pub fn named(name: &[u8]) -> Option<RelocationOperator> {
        let number = ROWS.iter().position(|row| row.name.as_bytes().eq_ignore_ascii_case(name))?;
        Some(RelocationOperator(number as u8))
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn is_relative(self) -> bool {
        self.row().is_relative
    }

    pub fn is_thread_local(self) -> bool {
        self.row().is_thread_local
    }

    pub fn relocation(self, width: u8) -> Result<RelocationType> {
        match (width, self.row().kinds) {
            (0, _) => Ok(elf::R_X86_64_TLSDESC_CALL),
            (4, [kind, _]) | (8, [_, kind]) if kind != elf::R_X86_64_NONE => Ok(kind),
            _ => fail(format!("`@{}` cannot fill a field of {} bits", self.name(), 8 * width)),
        }
    }
}
