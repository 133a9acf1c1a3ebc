//! Tokens (C17 6.4), and the names that have a fixed number.

use crate::intern::{Interner, Name};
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

    /// What a token that has no name keeps in its place.
    pub(super) fn number(self) -> usize {
        self.name.index()
    }

    pub(super) fn has(self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub(super) fn is_name(self, name: Name) -> bool {
        self.kind == TokenKind::Identifier && self.name == name
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        /// White space comes before the token.
        const SPACE = 1;
        /// The token is the first on its line.
        const LINE_START = 1 << 1;
        /// A macro's name that was met inside that macro, and so is never expanded (C17 6.10.3.4).
        const PAINTED = 1 << 2;
        /// A punctuator in its other spelling, such as `<%` for `{`.
        const DIGRAPH = 1 << 3;
        /// In a macro's body: `##` follows.
        const PASTE = 1 << 4;
        /// In a macro's body: `#` comes before.
        const STRINGIFY = 1 << 5;
        /// In a macro's body: a parameter whose argument is used as written, not expanded first.
        const VERBATIM = 1 << 6;
        /// In a macro's body: the variadic parameter in GNU's `, ## __VA_ARGS__`.
        const ELIDES_COMMA = 1 << 7;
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

        /// Every punctuator in its usual spelling.
        pub(super) const PUNCTUATORS: &[(&str, TokenKind)] = &[$(($symbol, TokenKind::$punctuator),)*];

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
        /// Text that is no token. The parser sees neither this nor the next three kinds.
        Stray "a stray character",
        /// In a macro's body: the parameter with this token's number.
        Parameter "a macro parameter",
        /// In a macro's body: `__VA_OPT__`, whose contents are as many tokens as this one's number.
        Optional "`__VA_OPT__`",
        /// Follows the expansion of the macro with this token's number.
        ExpansionEnd "the end of a macro",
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

/// The other spellings of punctuators (C17 6.4.6).
pub(super) const DIGRAPHS: &[(&str, TokenKind)] = &[
    ("<:", TokenKind::LeftBracket),
    (":>", TokenKind::RightBracket),
    ("<%", TokenKind::LeftBrace),
    ("%>", TokenKind::RightBrace),
    ("%:", TokenKind::Hash),
    ("%:%:", TokenKind::HashHash),
];

impl TokenKind {
    pub fn is_keyword(self) -> bool {
        self >= TokenKind::Alignas
    }

    pub fn is_punctuator(self) -> bool {
        (TokenKind::LeftParen..=TokenKind::HashHash).contains(&self)
    }

    /// Whether a token of this kind may be meant for the preprocessor and not for the parser.
    #[inline(always)]
    pub(super) fn needs_attention(self) -> bool {
        matches!(self, TokenKind::End | TokenKind::Stray | TokenKind::Hash | TokenKind::ExpansionEnd)
    }

    /// Whether the token is an identifier or a keyword, and so has a name.
    pub fn is_word(self) -> bool {
        self == TokenKind::Identifier || self.is_keyword()
    }
}

/// The names that are interned right after the keywords.
const OPERATORS: [&str; 3] = ["defined", "__VA_ARGS__", "__VA_OPT__"];
pub(super) const DEFINED: Name = Name::from_usize_unchecked(KEYWORDS.len());
pub(super) const VA_ARGS: Name = Name::from_usize_unchecked(KEYWORDS.len() + 1);
pub(super) const VA_OPT: Name = Name::from_usize_unchecked(KEYWORDS.len() + 2);

/// The text of a unit's tokens.
pub(super) struct Spellings {
    pub names: Interner,
    /// Literals and strays, each after its length. They are seldom compared, so they are not interned.
    literals: Vec<u8>,
}

impl Spellings {
    pub fn new() -> Spellings {
        let mut names = Interner::with_capacity(800);
        for spelling in KEYWORDS.iter().map(|&(spelling, _)| spelling).chain(OPERATORS) {
            names.intern(spelling.as_bytes());
        }
        Spellings { names, literals: Vec::new() }
    }

    /// Keeps the text of a literal, and gives the number for its token.
    pub fn add_literal(&mut self, text: &[u8]) -> Name {
        self.add_literal_prefix(text, text.len())
    }

    /// The same for `text[..length]`. A lexer passes the rest of its file, which lets a short literal be copied at once.
    #[inline(always)]
    pub fn add_literal_prefix(&mut self, text: &[u8], length: usize) -> Name {
        let start = self.literals.len();
        self.literals.extend_from_slice(&(length as u32).to_le_bytes());
        let end = self.literals.len() + length;
        match text.first_chunk::<16>() {
            Some(chunk) if length <= chunk.len() => self.literals.extend_from_slice(chunk),
            _ => self.literals.extend_from_slice(&text[..length]),
        }
        self.literals.truncate(end);
        Name::new(start)
    }

    pub fn literal_bytes(&self) -> usize {
        self.literals.len()
    }

    #[inline]
    pub fn of(&self, token: Token) -> &[u8] {
        match token.kind {
            kind if kind.is_word() => self.names.bytes(token.name),
            TokenKind::Number | TokenKind::Character | TokenKind::String | TokenKind::Stray => {
                let (length, text) = self.literals[token.number()..].split_first_chunk().expect("a length is first");
                &text[..u32::from_le_bytes(*length) as usize]
            }
            kind if token.has(Flags::DIGRAPH)
                && let Some((text, _)) = DIGRAPHS.iter().find(|it| it.1 == kind) =>
            {
                text.as_bytes()
            }
            kind if kind.is_punctuator() => kind.text().as_bytes(),
            _ => b"",
        }
    }

    /// Appends the text of `tokens`, with one space wherever the source had any.
    pub fn join(&self, tokens: &[Token], text: &mut Vec<u8>) {
        for (index, &token) in tokens.iter().enumerate() {
            if index > 0 && token.has(Flags::SPACE) {
                text.push(b' ');
            }
            text.extend_from_slice(self.of(token));
        }
    }
}
