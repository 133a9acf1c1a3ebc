//! Tokens (C17 6.4), and the names that have a fixed number.

use crate::intern::Name;
use crate::source::Span;

/// A token. Its text is [`super::Preprocessor::spelling`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub(super) flags: Flags,
    /// For an identifier or a keyword, its name. The preprocessor keeps its own numbers here for other kinds.
    pub name: Name,
    /// Where the token stands. Inside a macro's expansion this is no place in a file: pass it through
    /// [`super::Preprocessor::file_span`] before it leaves the front end.
    pub span: Span,
}

impl Token {
    /// A stand-in for a token that has not been read yet.
    pub const NONE: Token =
        Token { kind: TokenKind::End, flags: Flags::empty(), name: Name::from_raw_unchecked(0), span: Span::NONE };
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u32 {
        /// White space comes before the token.
        const SPACE = 1;
    }
}

macro_rules! token_kinds {
    (
        other { $($(#[$doc:meta])* $other:ident $description:literal,)* }
        punctuators { $($punctuator:ident $symbol:literal,)* }
        keywords { $($keyword:ident $spelling:literal $(| $alias:literal)*,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum TokenKind {
            $($(#[$doc])* $other,)*
            $(#[doc = concat!("`", $symbol, "`")] $punctuator,)*
            $(#[doc = concat!("`", $spelling, "`")] $keyword,)*
        }

        impl TokenKind {
            /// The usual spelling of a punctuator or keyword; for other kinds, a description.
            pub fn text(self) -> &'static str {
                match self {
                    $(TokenKind::$other => $description,)*
                    $(TokenKind::$punctuator => $symbol,)*
                    $(TokenKind::$keyword => $spelling,)*
                }
            }
        }

        /// Every spelling of every keyword. They are interned first, so a keyword's name is its index here.
        pub(super) const KEYWORDS: &[(&str, TokenKind)] =
            &[$(($spelling, TokenKind::$keyword), $(($alias, TokenKind::$keyword),)*)*];
    };
}

token_kinds! {
    other {
        /// The end of the input, which repeats for ever.
        End "the end of the file",
        /// An integer or floating constant: see [`super::Preprocessor::number`].
        Number "a number",
        Character "a character constant",
        String "a string",
        /// A character that is no part of any token. The parser never sees one.
        Stray "a stray character",
        /// Marks a place in a macro's body or expansion. The parser never sees one.
        Marker "a marker",
        Identifier "a name",
    }
    punctuators {
        LeftParen "(", RightParen ")", LeftBracket "[", RightBracket "]", LeftBrace "{", RightBrace "}",
        Dot ".", Arrow "->", Ellipsis "...", Comma ",", Semicolon ";", Colon ":", Question "?",
        PlusPlus "++", MinusMinus "--", Tilde "~", Bang "!",
        Star "*", Slash "/", Percent "%", Plus "+", Minus "-", ShiftLeft "<<", ShiftRight ">>",
        Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", EqualEqual "==", BangEqual "!=",
        Amp "&", Caret "^", Pipe "|", AmpAmp "&&", PipePipe "||",
        Equal "=", StarEqual "*=", SlashEqual "/=", PercentEqual "%=", PlusEqual "+=", MinusEqual "-=",
        ShiftLeftEqual "<<=", ShiftRightEqual ">>=", AmpEqual "&=", CaretEqual "^=", PipeEqual "|=",
        Hash "#", HashHash "##",
    }
    keywords {
        Alignas "_Alignas" | "alignas",
        Alignof "_Alignof" | "alignof" | "__alignof" | "__alignof__",
        Asm "asm" | "__asm" | "__asm__",
        Atomic "_Atomic",
        Attribute "__attribute__" | "__attribute",
        Auto "auto",
        AutoType "__auto_type",
        BitInt "_BitInt",
        Bool "_Bool" | "bool",
        Break "break",
        Case "case",
        Char "char",
        Complex "_Complex" | "__complex" | "__complex__" | "_Imaginary",
        Const "const" | "__const" | "__const__",
        Constexpr "constexpr",
        Continue "continue",
        Default "default",
        Do "do",
        Double "double",
        Else "else",
        Enum "enum",
        Extension "__extension__",
        Extern "extern",
        False "false",
        Float "float",
        For "for",
        Generic "_Generic",
        Goto "goto",
        If "if",
        Imag "__imag__" | "__imag",
        Inline "inline" | "__inline" | "__inline__",
        Int "int",
        Int128 "__int128" | "__int128__",
        Label "__label__",
        Long "long",
        Noreturn "_Noreturn",
        Nullptr "nullptr",
        Real "__real__" | "__real",
        Register "register",
        Restrict "restrict" | "__restrict" | "__restrict__",
        Return "return",
        Short "short",
        Signed "signed" | "__signed" | "__signed__",
        Sizeof "sizeof",
        Static "static",
        StaticAssert "_Static_assert" | "static_assert",
        Struct "struct",
        Switch "switch",
        ThreadLocal "_Thread_local" | "thread_local" | "__thread",
        True "true",
        Typedef "typedef",
        Typeof "typeof" | "__typeof" | "__typeof__",
        TypeofUnqual "typeof_unqual" | "__typeof_unqual" | "__typeof_unqual__",
        Union "union",
        Unsigned "unsigned",
        Void "void",
        Volatile "volatile" | "__volatile" | "__volatile__",
        While "while",
    }
}

impl TokenKind {
    pub fn is_keyword(self) -> bool {
        self >= TokenKind::Alignas
    }

    pub fn is_punctuator(self) -> bool {
        (TokenKind::LeftParen..=TokenKind::HashHash).contains(&self)
    }

    /// Whether the token is an identifier or a keyword, and so has a name.
    pub fn is_word(self) -> bool {
        self == TokenKind::Identifier || self.is_keyword()
    }
}
