//! What lies between two tokens: comments and line ends.
//!
//! A comment stays between the same two tokens, commas aside. One that ends its line still does, and one that has a
//! line to itself keeps it.

use smallvec::SmallVec;

use super::Formatter;
use super::cursor::{END, without_returns};
use super::layout::{Blank, Indent, Step};
use crate::kl::syntax::comment_length;

/// A place where the layout may end a line.
#[derive(Clone, Copy)]
pub struct Line {
    pub indent: Indent,
    /// Whether a space stands here if the line goes on.
    pub is_spaced: bool,
    /// `None` keeps an empty line if the source has one.
    pub blank: Option<Blank>,
    /// Whether the groups before it need fit only up to here.
    pub ends_measure: bool,
}

impl Line {
    /// Between two statements or elements.
    pub const BETWEEN: Line = Line { indent: Indent::Inner, is_spaced: true, blank: None, ends_measure: true };
    /// Within an expression, in place of a space.
    pub const SPACE: Line = Line { blank: Some(Blank::No), ..Line::BETWEEN };
    /// Within an expression, between tokens that would touch.
    pub const SEAM: Line = Line { is_spaced: false, ..Line::SPACE };
}

#[derive(Default)]
struct Gap<'a> {
    comments: SmallVec<[Comment<'a>; 2]>,
    /// The line ends after the last comment, or in the whole gap if there is none.
    last_newlines: usize,
    /// The offset of the token after it.
    end: usize,
}

struct Comment<'a> {
    text: &'a [u8],
    newlines_before: usize,
}

impl Gap<'_> {
    fn has_comment_that_ends_line(&self) -> bool {
        !self.comments.is_empty()
            && (self.last_newlines > 0 || self.comments[1..].iter().any(|comment| comment.newlines_before > 0))
    }
}

impl<'a> Formatter<'a> {
    /// The gap at the cursor. The `separators` in it are passed over, for the caller has written any that is needed.
    #[inline]
    fn gap(&self, separators: &[u8]) -> Gap<'a> {
        let mut gap = Gap { end: self.at, ..Gap::default() };
        // The start of the file starts a line.
        gap.last_newlines = usize::from(self.at == 0);
        // These are counted anew after a separator, which does not leave an empty line behind.
        let mut newlines = 0;
        while let Some(&byte) = self.source.get(gap.end) {
            match byte {
                b'\n' => {
                    newlines += 1;
                    gap.last_newlines = gap.last_newlines.max(newlines);
                }
                _ if byte.is_ascii_whitespace() => {}
                b',' | b';' if separators.contains(&byte) => newlines = 0,
                b'/' if let Some(length) = comment_length(&self.source[gap.end..]) => {
                    let text = &self.source[gap.end..gap.end + length];
                    gap.comments.push(Comment { text, newlines_before: gap.last_newlines });
                    (gap.end, gap.last_newlines, newlines) = (gap.end + length, 0, 0);
                    continue;
                }
                _ => return gap,
            }
            gap.end += 1;
        }
        // The end of the file ends a line.
        gap.last_newlines += 1;
        gap
    }

    /// Lets a line end here, and goes to the next token. No `,` or `;` that matters starts a line, so any is passed.
    pub(super) fn line(&mut self, line: Line) {
        let gap = self.gap(b",;");
        self.at = gap.end;
        let is_closing = matches!(self.byte_at(gap.end), b')' | b']' | b'}' | END);
        let mut line = line;
        if !gap.comments.is_empty() {
            line = self.comments_at_line(&gap, line, is_closing);
            if gap.last_newlines == 0 && !is_closing {
                return self.layout.write(b" ", 0);
            }
        }
        if is_closing {
            line.blank = Some(Blank::No);
        }
        self.add_break(line, gap.last_newlines);
    }

    /// Writes the comments where `line` is. Gives the kind of line that is left to follow them.
    fn comments_at_line(&mut self, gap: &Gap, mut line: Line, is_closing: bool) -> Line {
        // Comments on the line of the next token go with it, unless it only closes a bracket.
        let are_leading = !is_closing && !gap.has_comment_that_ends_line();
        if gap.has_comment_that_ends_line() || is_closing && gap.comments[0].newlines_before > 0 {
            self.layout.force();
        }
        for (index, comment) in gap.comments.iter().enumerate() {
            if comment.newlines_before > 0 || are_leading && index == 0 {
                let indent = if is_closing { Indent::Inner } else { line.indent };
                self.add_break(Line { indent, ..line }, comment.newlines_before);
                line.blank = None;
                self.comment(comment);
            } else {
                self.comment_after_code(comment);
            }
        }
        line
    }

    #[inline]
    fn add_break(&mut self, line: Line, newlines: usize) {
        if line.ends_measure {
            self.layout.end_measure(0);
        }
        if line.is_spaced {
            self.layout.space();
        }
        let blank = match line.blank {
            None | Some(Blank::BesideLongItem { .. }) if newlines > 1 => Blank::Yes,
            blank => blank.unwrap_or(Blank::No),
        };
        self.layout.add(Step::Break(line.indent, blank));
    }

    /// The space before a `{` or an `else`, which belongs to the group of its statement.
    pub(super) fn space_before_block(&mut self) {
        if !self.line_after_comment() {
            self.layout.space();
            self.layout.add(Step::BreakAfterContinuation);
        }
    }

    /// If a comment ends the line here, starts the next under the start of the group. Says whether it did.
    pub(super) fn line_after_comment(&mut self) -> bool {
        if !self.gap(b"").has_comment_that_ends_line() {
            return false;
        }
        self.line(Line { indent: Indent::Outer, ..Line::SPACE });
        true
    }

    /// Copies the comments between an element and its comma or bracket, if all are on one line.
    pub(super) fn comments_before_comma(&mut self) {
        if self.byte_at(self.at) == b',' {
            return;
        }
        let gap = self.gap(b"");
        let is_one_line = gap.last_newlines == 0 && gap.comments.iter().all(|comment| comment.newlines_before == 0);
        if is_one_line && matches!(self.byte_at(gap.end), b',' | b')' | b']' | b'}') {
            for comment in &gap.comments {
                self.comment_after_code(comment);
            }
            self.at = gap.end;
        }
    }

    #[cold]
    pub(super) fn comments_before_token(&mut self) {
        self.comments_within_line(self.gap(b""));
    }

    /// Goes to the bracket that ends a list that is never broken, and so has no use for a last comma.
    pub(super) fn pass_last_comma(&mut self) {
        self.comments_within_line(self.gap(b","));
    }

    /// Copies comments where the style has no break. If they end the line, the code goes on one level further in.
    fn comments_within_line(&mut self, gap: Gap) {
        self.at = gap.end;
        if gap.comments.is_empty() {
            return;
        }
        let mut levels = 1;
        for comment in &gap.comments {
            if comment.newlines_before > 0 && gap.has_comment_that_ends_line() {
                self.layout.newline(std::mem::take(&mut levels));
                self.comment(comment);
            } else {
                self.comment_after_code(comment);
            }
        }
        if gap.last_newlines > 0 {
            self.layout.newline(levels);
        } else if !matches!(self.byte_at(gap.end), b',' | b';' | b')' | b']') {
            self.layout.write(b" ", 0);
        }
    }

    fn comment_after_code(&mut self, comment: &Comment) {
        let is_line_comment = comment.text.starts_with(b"//");
        let follows_bracket = self.layout.ends_with("(") || self.layout.ends_with("[");
        if !self.layout.ends_with(" ") && (is_line_comment || !follows_bracket) {
            self.layout.write(b" ", 0);
        }
        if is_line_comment {
            self.layout.add(Step::TrailingComment);
        }
        self.comment(comment);
    }

    fn comment(&mut self, comment: &Comment) {
        if comment.text.starts_with(b"//") {
            self.layout.write(comment.text.trim_ascii_end(), 0);
        } else {
            self.layout.write(&without_returns(comment.text), 0);
        }
    }
}
