//! Cuts a [layout](super::layout)'s endless line into real ones.

use index_vec::IndexVec;

use super::layout::{Blank, Group, GroupId, Indent, Mark, Rule, Step};

const WIDTH: usize = 120;
const LEVEL: usize = 4;

#[derive(Default)]
pub struct Page {
    text: Vec<u8>,
    /// The spaces at the start of the last line.
    indentation: usize,
    /// The layout's column at the first character after them.
    first_column: usize,
    /// The groups being printed, the innermost last.
    open: Vec<OpenGroup>,
    /// Where an empty line belongs if the next group, which is an item's, is broken.
    item_start: Option<usize>,
    /// The offset of each `//` comment that follows code.
    trailing_comments: Vec<usize>,
}

#[derive(Clone, Copy)]
struct OpenGroup {
    is_broken: bool,
    /// That of the line on which it began.
    indentation: usize,
}

impl Page {
    pub fn print(&mut self, text: &[u8], marks: &[Mark], groups: &IndexVec<GroupId, Group>) {
        let (mut printed, mut next) = (0, 0);
        self.first_column = 0;
        while let Some(mark) = marks.get(next) {
            next += 1;
            match mark.step {
                Step::Begin(id) => {
                    let group = &groups[id];
                    let is_broken = self.must_break(group);
                    if let Some(offset) = self.item_start.take()
                        && is_broken
                    {
                        self.insert_empty_line(offset);
                    }
                    if group.rule == Rule::IfTooLong && !is_broken {
                        // It fits, and so does all that is in it.
                        next = group.last_step + 1;
                    } else {
                        self.open.push(OpenGroup { is_broken, indentation: self.indentation });
                    }
                }
                Step::End => _ = self.open.pop(),
                _ => {
                    self.text.extend_from_slice(&text[printed..mark.offset]);
                    printed = mark.offset;
                    self.obey(mark);
                }
            }
        }
        self.text.extend_from_slice(&text[printed..]);
    }

    fn must_break(&self, group: &Group) -> bool {
        let is_too_long = || self.indentation + group.end_column - self.first_column > WIDTH;
        match group.rule {
            Rule::IfTooLong | Rule::IfHeadTooLong => is_too_long(),
            Rule::IfThatHelps => {
                is_too_long() && self.indentation + LEVEL + group.end_column - group.start.column <= WIDTH
            }
            Rule::Always => true,
            Rule::Never => false,
        }
    }

    fn obey(&mut self, mark: &Mark) {
        match (mark.step, self.open.last().copied()) {
            (Step::Break(_, blank), None) => self.start_line(mark, 0, blank),
            (Step::Break(indent, blank), Some(group)) if group.is_broken => {
                let indentation = match indent {
                    Indent::Inner => group.indentation + LEVEL,
                    Indent::Outer => group.indentation,
                    Indent::Sibling => self.open[self.open.len() - 2].indentation + LEVEL,
                };
                self.start_line(mark, indentation, blank);
            }
            (Step::BreakAfterContinuation, Some(group)) if self.indentation > group.indentation => {
                self.start_line(mark, group.indentation, Blank::No);
            }
            (Step::Newline(levels), _) => self.start_line(mark, self.indentation + levels * LEVEL, Blank::No),
            (Step::Comma, Some(group)) if group.is_broken => self.text.push(b','),
            (Step::TrailingComment, _) => self.trailing_comments.push(self.text.len()),
            _ => {}
        }
    }

    fn start_line(&mut self, mark: &Mark, indentation: usize, blank: Blank) {
        while self.text.pop_if(|last| *last == b' ').is_some() {}
        if self.text.last().is_some_and(|&last| last != b'\n') {
            let ends_item = || self.line_before(self.text.len()).trim_ascii_start().starts_with(b"}");
            match blank {
                Blank::Yes => self.text.push(b'\n'),
                Blank::BesideLongItem { follows_item: true, .. } if ends_item() => self.text.push(b'\n'),
                Blank::BesideLongItem { precedes_item: true, .. } => self.item_start = Some(self.text.len()),
                _ => {}
            }
            self.text.push(b'\n');
        }
        self.text.resize(self.text.len() + indentation, b' ');
        (self.indentation, self.first_column) = (indentation, mark.column);
    }

    fn insert_empty_line(&mut self, offset: usize) {
        self.text.insert(offset, b'\n');
        for comment in self.trailing_comments.iter_mut().rev().take_while(|comment| **comment > offset) {
            *comment += 1;
        }
    }

    /// The text from the start of a line up to `offset`.
    fn line_before(&self, offset: usize) -> &[u8] {
        let start = memchr::memrchr(b'\n', &self.text[..offset]).map_or(0, |newline| newline + 1);
        &self.text[start..offset]
    }

    pub fn finish(self) -> String {
        let text = if self.trailing_comments.is_empty() { self.text } else { self.with_comments_aligned() };
        String::from_utf8(text).expect("the source is UTF-8, and is cut only between tokens")
    }

    /// Comments at the ends of neighbouring lines start in one column, if they all fit then.
    fn with_comments_aligned(&self) -> Vec<u8> {
        let comments: Vec<Trailing> = self.trailing_comments.iter().map(|&offset| self.trailing(offset)).collect();
        let are_neighbours =
            |above: &Trailing, below: &Trailing| above.line_end + 1 == below.line_start && above.indent == below.indent;
        let (mut aligned, mut copied) = (Vec::with_capacity(self.text.len()), 0);
        for run in comments.chunk_by(are_neighbours) {
            let column = run.iter().map(|comment| comment.column).max().unwrap_or(0);
            if run.iter().any(|comment| column + comment.width > WIDTH) {
                continue;
            }
            for comment in run {
                aligned.extend_from_slice(&self.text[copied..comment.offset]);
                aligned.resize(aligned.len() + column - comment.column, b' ');
                copied = comment.offset;
            }
        }
        aligned.extend_from_slice(&self.text[copied..]);
        aligned
    }

    fn trailing(&self, offset: usize) -> Trailing {
        let code = self.line_before(offset);
        let line_end = memchr::memchr(b'\n', &self.text[offset..]).map_or(self.text.len(), |length| offset + length);
        Trailing {
            offset,
            line_start: offset - code.len(),
            line_end,
            indent: code.len() - code.trim_ascii_start().len(),
            column: width(code),
            width: width(&self.text[offset..line_end]),
        }
    }
}

/// A comment at the end of a line.
struct Trailing {
    offset: usize,
    line_start: usize,
    line_end: usize,
    indent: usize,
    column: usize,
    width: usize,
}

/// The number of characters in UTF-8 text: of the bytes that do not continue one.
pub fn width(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}
