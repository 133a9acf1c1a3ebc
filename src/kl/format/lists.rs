//! Brackets, and the lists in them.

use super::Formatter;
use super::comments::Line;
use super::layout::{Indent, Place, Rule, Step};

/// The bracket with which an expression ends, if that may be broken while what leads up to it stays on one line.
#[derive(Clone, Copy)]
pub enum Opening {
    None,
    /// Arguments or a tuple, which are hugged only as the one argument of a call.
    Parenthesis(Place),
    /// A block, a `match`, or a struct or list literal.
    Body(Place),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    /// In parentheses. They hug the last, if they can.
    Arguments,
    /// The same, for one argument that is a string. It is not worth a line of its own unless it then fits.
    Message,
    /// In parentheses.
    Parameters,
    /// The same, ending with `...`, which no comma may follow.
    VariadicParameters,
    Tuple,
    /// In braces, with a line for each if they are broken.
    Fields,
    /// In braces or square brackets. If the source has them broken, it also decides which share a line.
    Rows,
    /// The same, for elements so short that as many as fit otherwise share one.
    Table,
}

/// A pair of brackets, of which the first has been copied.
#[derive(Clone, Copy)]
pub struct Brackets {
    close: &'static str,
    is_padded: bool,
    /// The source has a line end after the first, so they stay broken.
    is_open: bool,
    /// Just after the first.
    pub start: Place,
}

impl Formatter<'_> {
    /// Copies the next token, an opening bracket. The caller has begun the group that it belongs to.
    pub(super) fn open(&mut self, open: &'static str) -> Brackets {
        self.put(open);
        let (close, is_padded) = match open {
            "(" => (")", false),
            "[" => ("]", false),
            _ if self.layout.ends_with(".{") => ("}", false),
            _ => ("}", true),
        };
        Brackets { close, is_padded, is_open: open != "(" && self.is_at_line_end(), start: self.layout.here() }
    }

    pub(super) fn before_first(&mut self, brackets: Brackets) {
        if brackets.is_open {
            self.layout.force();
        }
        self.line(Line { is_spaced: brackets.is_padded, ..Line::SPACE });
    }

    pub(super) fn close(&mut self, brackets: Brackets) {
        self.line(closing_line(brackets));
        self.put(brackets.close);
    }

    /// Closes brackets with nothing in them but comments and empty statements.
    pub(super) fn close_empty(&mut self, brackets: Brackets) {
        let mut close = self.at;
        while self.byte_at(close).is_ascii_whitespace() || self.byte_at(close) == b';' {
            close += 1;
        }
        if self.byte_at(close) == b'/' {
            self.line(Line { blank: Line::SPACE.blank, ..closing_line(brackets) });
        } else {
            self.at = close;
        }
        self.put(brackets.close);
    }

    /// Whether the list has no more elements.
    pub(super) fn is_at_close(&self) -> bool {
        matches!(self.byte_at(self.token_after_comma()), b')' | b']' | b'}')
    }

    /// A list that may be broken. `element` copies the one whose index it is given.
    pub(super) fn list(
        &mut self,
        open: &'static str,
        list: List,
        mut element: impl FnMut(&mut Self, usize) -> Opening,
    ) -> ListEnd {
        self.reach_token();
        self.layout.begin(if list == List::Message { Rule::IfThatHelps } else { Rule::IfTooLong });
        let brackets = self.open(open);
        if self.is_at_close() {
            self.close_empty(brackets);
            self.layout.end();
            return ListEnd::NONE;
        }
        self.before_first(brackets);
        let (mut last, mut count) = (element(self, 0), 1);
        self.comments_before_comma();
        while !self.is_at_close() {
            self.layout.write(b",", 1);
            // In a group of its own, a break ends the line only if the element after it does not fit.
            let may_share_line = self.may_share_line(list, brackets);
            if may_share_line {
                self.layout.end_measure(0);
                self.layout.begin(Rule::IfTooLong);
            }
            self.line(if may_share_line { Line { indent: Indent::Sibling, ..Line::SPACE } } else { Line::BETWEEN });
            (last, count) = (element(self, count), count + 1);
            if may_share_line {
                self.layout.end();
            }
            self.comments_before_comma();
        }
        let hugged = match last {
            Opening::Body(_) if list == List::Arguments => last,
            Opening::Parenthesis(_) if list == List::Arguments && count == 1 => last,
            _ => Opening::None,
        };
        if list == List::Tuple && count == 1 {
            self.layout.write(b",", 1);
        } else if list != List::VariadicParameters {
            self.layout.add(Step::Comma);
        }
        self.close_list(brackets, hugged.place());
        let own = if open == "(" { Opening::Parenthesis(brackets.start) } else { Opening::Body(brackets.start) };
        ListEnd { own, hugged }
    }

    fn may_share_line(&self, list: List, brackets: Brackets) -> bool {
        match list {
            List::Rows | List::Table if brackets.is_open => !self.is_at_line_end(),
            List::Table => !self.source[self.at..self.token_after_comma()].contains(&b'/'),
            _ => false,
        }
    }

    /// Ends a list and its group, after its last comma.
    fn close_list(&mut self, brackets: Brackets, hugged: Option<Place>) {
        // What is hugged shares its last line with the closing bracket.
        if hugged.is_none() {
            self.layout.end_measure(",".len());
        }
        self.line(Line { ends_measure: false, ..closing_line(brackets) });
        self.put(brackets.close);
        self.layout.end_hugging(hugged);
    }

    /// The elements of a list that is never broken, up to its closing token.
    pub(super) fn plain_list<T: Copy>(&mut self, elements: &[T], mut element: impl FnMut(&mut Self, T)) {
        for (index, &each) in elements.iter().enumerate() {
            if index > 0 {
                self.put_before(",");
            }
            element(self, each);
        }
    }

    pub(super) fn close_plain_list(&mut self, close: &str) {
        self.pass_last_comma();
        self.put(close);
    }
}

fn closing_line(brackets: Brackets) -> Line {
    Line { indent: Indent::Outer, is_spaced: brackets.is_padded, ..Line::BETWEEN }
}

/// The brackets with which a list ends.
pub struct ListEnd {
    pub own: Opening,
    /// That of its last element, if it hugs that.
    pub hugged: Opening,
}

impl ListEnd {
    pub const NONE: ListEnd = ListEnd { own: Opening::None, hugged: Opening::None };
}

impl Opening {
    pub fn body(self) -> Option<Place> {
        if let Opening::Body(place) = self { Some(place) } else { None }
    }

    pub fn place(self) -> Option<Place> {
        match self {
            Opening::None => None,
            Opening::Parenthesis(place) | Opening::Body(place) => Some(place),
        }
    }
}
