//! Errors for text that is no token, and what the parser is given in its place so that one mistake is one error.

use super::Preprocessor;
use super::bytes::first_character;
use super::lexer::Lexer;
use super::token::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, ascii_lookalike};

impl Preprocessor<'_> {
    pub(super) fn replace_stray(&mut self, stray: Token) -> Option<Token> {
        let text = self.spelling(stray);
        let error = |message: String| Diagnostic::error(stray.span, message);
        let character = first_character(text);
        let open_quote = text.iter().take(3).copied().find(|byte| matches!(byte, b'"' | b'\'')).map(char::from);
        let (error, meant) = match (character, character.and_then(ascii_lookalike), open_quote) {
            (Some(character), Some((name, ascii)), _) => {
                let wanted = if ascii == ' ' { "an ordinary space".to_owned() } else { format!("`{ascii}`") };
                let message =
                    format!("`{character}` (U+{:04X}) is {name}, which C does not know", u32::from(character));
                (error(message).help(format!("type {wanted} instead")), Some(ascii))
            }
            (_, _, Some(quote)) => {
                let what = if quote == '"' { "string" } else { "character constant" };
                (error(format!("this {what} has no closing `{quote}` on its line")), Some(quote))
            }
            (Some(character), ..) if character.is_ascii_graphic() => (error(format!("stray `{character}`")), None),
            (Some(character), ..) => (error(format!("stray character U+{:04X}", u32::from(character))), None),
            (None, ..) => {
                let error = error(format!("stray byte 0x{:02x}", text[0]));
                (error.note("outside comments and literals, C source must be ASCII or UTF-8"), None)
            }
        };
        self.report(error);
        if meant.is_none() || open_quote.is_some() {
            // What was swallowed or left out is likely to upset the parser at the next token.
            self.reports.mute(self.file_pos(stray.span.start), self.next_pos_in_file());
        }
        let token = match meant? {
            '"' => self.make_literal(TokenKind::String, b"\"\"", stray.span),
            '\'' => self.make_literal(TokenKind::Character, b"'?'", stray.span),
            ascii => Lexer::of_text(&[ascii as u8]).next(&mut self.spellings),
        };
        (!matches!(token.kind, TokenKind::End | TokenKind::Stray)).then_some(Token { span: stray.span, ..token })
    }
}
