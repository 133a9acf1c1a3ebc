//! Text on one endless line, with marks where it may be broken: Oppen's "Prettyprinting" (1980).
//!
//! The marks belong to nested *groups*. A group is *broken* if it does not fit in what is left of its line, and then
//! all its own marks end a line. The groups inside it decide for themselves. A group's size includes what follows it
//! up to the next mark, since that must fit on the same line.

use index_vec::IndexVec;

use super::page::Page;
use crate::kl::pool::ids;

ids! { GroupId; }

/// A place in the endless line.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The characters before it. Comments count for nothing, so that none moves any code.
    pub column: usize,
    /// How often a group was made to break before it.
    forced: usize,
}

/// When a group is broken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    IfTooLong,
    /// If it is too long up to a bracket in its last part. That bracket then breaks instead: the group *hugs* it.
    IfHeadTooLong,
    /// If it is too long here, but fits on a line of its own.
    IfThatHelps,
    Always,
    Never,
}

pub struct Group {
    pub rule: Rule,
    pub start: Place,
    /// The column up to which it must fit.
    pub end_column: usize,
    /// The index of its [`Step::End`].
    pub last_step: usize,
}

/// Where the line after a break starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indent {
    /// One level further in than the line on which the group began.
    Inner,
    /// Under the start of that line.
    Outer,
    /// Where an inner break of the group around would start it.
    Sibling,
}

/// Whether an empty line comes with a break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blank {
    No,
    Yes,
    /// If the item on either side, where there is one, takes several lines.
    BesideLongItem {
        follows_item: bool,
        precedes_item: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Step {
    Begin(GroupId),
    End,
    /// Ends the line if its group is broken.
    Break(Indent, Blank),
    /// Ends the line if that is a continuation, so that a `{` after a long condition stands clear of the body.
    BreakAfterContinuation,
    /// Ends the line in any case, and goes in by so many levels.
    Newline(usize),
    /// A comma, if its group is broken.
    Comma,
    /// A `//` comment starts here, after code.
    TrailingComment,
}

/// A step, and where it stands in the text.
pub struct Mark {
    pub step: Step,
    pub offset: usize,
    pub column: usize,
}

#[derive(Default)]
pub struct Layout {
    text: Vec<u8>,
    here: Place,
    marks: Vec<Mark>,
    groups: IndexVec<GroupId, Group>,
    /// The groups that have begun and not ended, the innermost last. Outside them all, every break ends a line.
    open: Vec<GroupId>,
    /// The groups that have ended since the last break.
    unmeasured: Vec<GroupId>,
    page: Page,
}

impl Layout {
    pub fn here(&self) -> Place {
        self.here
    }

    #[inline]
    pub fn write(&mut self, text: &[u8], width: usize) {
        self.text.extend_from_slice(text);
        self.here.column += width;
    }

    pub fn ends_with(&self, text: &str) -> bool {
        self.text.ends_with(text.as_bytes())
    }

    #[inline]
    pub fn space(&mut self) {
        if self.text.last() != Some(&b' ') {
            self.write(b" ", 1);
        }
    }

    #[inline]
    pub fn add(&mut self, step: Step) {
        self.marks.push(Mark { step, offset: self.text.len(), column: self.here.column });
    }

    /// A line may end here, after `extra` more characters. So the groups before need fit no further.
    #[inline]
    pub fn end_measure(&mut self, extra: usize) {
        while let Some(id) = self.unmeasured.pop() {
            self.groups[id].end_column = self.here.column + extra;
        }
    }

    pub fn newline(&mut self, levels: usize) {
        self.end_measure(0);
        self.force();
        self.space();
        self.add(Step::Newline(levels));
    }

    pub fn begin(&mut self, rule: Rule) {
        let id = self.groups.push(Group { rule, start: self.here, end_column: 0, last_step: 0 });
        self.open.push(id);
        self.add(Step::Begin(id));
    }

    /// Breaks the innermost group whatever its size, and with it those around.
    pub fn force(&mut self) {
        self.here.forced += 1;
        if let Some(&id) = self.open.last() {
            self.groups[id].rule = Rule::Always;
        }
    }

    pub fn end(&mut self) {
        let id = self.close();
        let group = &mut self.groups[id];
        if self.here.forced != group.start.forced {
            group.rule = if group.rule == Rule::IfThatHelps { Rule::Never } else { Rule::Always };
        }
        self.unmeasured.push(id);
    }

    /// Ends a group that hugs the bracket at `head`, if there is one.
    pub fn end_hugging(&mut self, head: Option<Place>) {
        let Some(head) = head else { return self.end() };
        let id = self.close();
        let group = &mut self.groups[id];
        let is_forced = group.rule == Rule::Always || head.forced != group.start.forced;
        group.rule = if is_forced { Rule::Always } else { Rule::IfHeadTooLong };
        group.end_column = head.column;
    }

    fn close(&mut self) -> GroupId {
        let id = self.open.pop().expect("a group has begun");
        self.groups[id].last_step = self.marks.len();
        self.add(Step::End);
        id
    }

    /// Prints all there is, which ends with a break outside every group. That keeps the buffers small.
    pub fn flush(&mut self) {
        self.end_measure(0);
        self.page.print(&self.text, &self.marks, &self.groups);
        self.text.clear();
        self.marks.clear();
        self.groups.clear();
        self.here = Place::default();
    }

    pub fn finish(mut self) -> String {
        self.flush();
        self.page.finish()
    }
}
