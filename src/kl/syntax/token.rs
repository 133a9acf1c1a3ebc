//! The words of KL.

use crate::intern::Name;
use crate::source::Span;

macro_rules! token_kinds {
    (
        keywords { $($keyword:ident $word:literal)* }
        punctuation { $($mark:ident $spelling:literal)* }
        others { $($(#[$doc:meta])* $other:ident $description:literal)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            $($keyword,)*
            $($mark,)*
            $($(#[$doc])* $other,)*
        }

        /// In the order in which they are interned, so that a name's number tells whether it is one.
        pub const KEYWORDS: &[(&str, TokenKind)] = &[$(($word, TokenKind::$keyword)),*];

        impl TokenKind {
            /// How a message names this kind of token.
            pub fn description(self) -> &'static str {
                match self {
                    $(TokenKind::$keyword => concat!("`", $word, "`"),)*
                    $(TokenKind::$mark => concat!("`", $spelling, "`"),)*
                    $(TokenKind::$other => $description,)*
                }
            }
        }
    };
}

token_kinds! {
    keywords {
        As "as" Break "break" Const "const" Continue "continue" Else "else" Enum "enum" Export "export" Extern "extern"
        False "false" Fn "fn" For "for" If "if" Impl "impl" Import "import" In "in" Inout "inout" Let "let" Loop "loop"
        Match "match" New "new" Pub "pub" Return "return" SelfValue "self" Static "static" Struct "struct" True "true"
        Type "type" Unsafe "unsafe" Var "var" While "while"
    }
    punctuation {
        OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
        Comma "," Semicolon ";" Colon ":" Dot "." DotDot ".." DotDotEqual "..=" Ellipsis "..." Question "?"
        Arrow "->" FatArrow "=>" Bang "!" Tilde "~" Equal "="
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPercent "+%" MinusPercent "-%" StarPercent "*%"
        ShiftLeft "<<" ShiftRight ">>" Ampersand "&" Caret "^" Bar "|" AndAnd "&&" BarBar "||"
        EqualEqual "==" BangEqual "!=" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
        PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
        PlusPercentEqual "+%=" MinusPercentEqual "-%=" StarPercentEqual "*%="
        ShiftLeftEqual "<<=" ShiftRightEqual ">>=" AmpersandEqual "&=" CaretEqual "^=" BarEqual "|="
        ColonColon "::" ColonEqual ":=" Mark "#["
    }
    others {
        Identifier "a name"
        Integer "a number"
        Character "a character"
        Float "a number"
        String "a string"
        FormatStart "a format string"
        /// Text in a format string, or in the spec of one of its holes.
        FormatText "text"
        HoleStart "`{`"
        HoleEnd "`}`"
        FormatEnd "the end of the format string"
        /// A function's body, braces included, that is left to read later.
        SkippedBody "a body"
        /// Text that the lexer has reported.
        Error "an error"
        End "the end of the file"
    }
}

impl TokenKind {
    pub fn is_keyword(self) -> bool {
        (self as usize) < KEYWORDS.len()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The number of a word's or string's [`Name`], or an index into [`Tokens::integers`].
    pub value: u32,
}

impl Token {
    pub fn name(self) -> Name {
        Name::from_raw_unchecked(self.value)
    }
}

/// The tokens of a file or of one body. The last is `End`.
#[derive(Debug, Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    pub integers: Vec<u128>,
}
