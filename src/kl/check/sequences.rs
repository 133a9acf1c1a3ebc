//! Exhaustiveness for patterns of lists and arrays.
//!
//! Each length is a case, in which the list is a tuple of that many elements. From some length on, the patterns look
//! only at the two ends, so that one length stands for all the greater ones.

use super::exhaustive::{MOST_MISSING, Missing, Row, Search};
use super::*;

impl Search<'_, '_> {
    /// Explores each length of the first column, whose type is `ty`.
    pub(super) fn split_by_length(&mut self, rows: &[Row], ty: Ty, rest: &[Ty]) -> Vec<Missing> {
        let (mut front, mut back, mut longest_exact) = (0, 0, None);
        for row in rows {
            match self.head(row) {
                Some(PatternKind::Elements(patterns, Some(at))) => {
                    (front, back) = (front.max(at as usize), back.max(patterns.len() - 1 - at as usize));
                }
                Some(PatternKind::Elements(patterns, None)) => longest_exact = longest_exact.max(Some(patterns.len())),
                _ => {}
            }
        }
        let open_length = (front + back).max(longest_exact.map_or(0, |length| length + 1));
        let lengths = match self.program.types.shape(ty) {
            Shape::Array(length) => open_length.min(length as usize)..=open_length.min(length as usize),
            _ => 0..=open_length,
        };
        let mut missing = Vec::new();
        for length in lengths {
            if self.steps > limits::MATCH_STEPS {
                break;
            }
            let mut types = rest.to_vec();
            types.resize(rest.len() + length, self.program.types.element(ty));
            let fitting = rows.iter().filter_map(|row| self.with_length(row, length)).collect();
            for mut values in self.explore(fitting, &types) {
                let mut elements: Vec<String> = values.drain(rest.len()..).rev().collect();
                if length == open_length {
                    elements.insert(length - back, "..".to_owned());
                }
                values.push(format!("[{}]", elements.join(", ")));
                missing.push(values);
            }
            missing.truncate(MOST_MISSING);
        }
        missing
    }

    /// The row with a pattern for each of `length` elements in place of its first, if it takes such a list.
    fn with_length(&self, row: &Row, length: usize) -> Option<Row> {
        let (front, back) = match self.head(row) {
            Some(PatternKind::Elements(patterns, Some(at))) if patterns.len() <= length + 1 => {
                (&self.tree[patterns][..at as usize], &self.tree[patterns][at as usize + 1..])
            }
            Some(PatternKind::Elements(patterns, None)) if patterns.len() == length => (&self.tree[patterns], &[][..]),
            Some(_) => return None,
            None => (&[][..], &[][..]),
        };
        let mut patterns = SmallVec::from_slice(&row.patterns[..row.patterns.len() - 1]);
        patterns.extend(back.iter().rev().copied().map(Some));
        patterns.extend(std::iter::repeat_n(None, length - front.len() - back.len()));
        patterns.extend(front.iter().rev().copied().map(Some));
        Some(Row { patterns, ..*row })
    }
}
