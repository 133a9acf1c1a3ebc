//! Finds the values that no arm of a `match` takes, and the arms that no value reaches.
//!
//! The arms are the rows of a matrix. Its first column splits the values into cases that every row either takes whole
//! or not at all, and each case is a smaller matrix. Follows Maranget, "Warnings for pattern matching" (2007).

use std::collections::BTreeMap;

use super::*;
use crate::kl::program::listed;

/// The most missing cases that are looked for.
pub(super) const MOST_MISSING: usize = 7;

/// The patterns of one arm that are still to match, the next one last. `None` matches anything.
#[derive(Clone)]
pub(super) struct Row {
    pub patterns: SmallVec<[Option<PatternId>; 4]>,
    pub arm: usize,
    pub has_guard: bool,
}

/// Values that no row takes, as a pattern for each column, the first column last.
pub(super) type Missing = Vec<String>;

/// The values of the first column that some row names, with the numbers of those rows.
struct Case {
    /// The variant, or the least of a range of integers.
    key: i128,
    last: i128,
    rows: Vec<usize>,
}

pub(super) struct Search<'s, 'p> {
    pub program: &'s mut Program<'p>,
    pub tree: &'s Tree,
    is_reached: Vec<bool>,
    pub steps: usize,
    has_error: bool,
}

impl Checker<'_, '_> {
    pub(super) fn require_exhaustive(&mut self, arms: &[Arm], ty: Ty, span: Span) {
        if self.is_plainly_exhaustive(arms, ty) {
            return;
        }
        let Some((missing, is_reached)) = self.search(arms, ty, span) else { return };
        if !missing.is_empty() {
            let cases = if missing.len() < MOST_MISSING {
                listed(&missing)
            } else {
                listed(&missing[..3]).replace(" and", ",") + " and more"
            };
            let error = Diagnostic::error(span, format!("this `match` does not cover {cases}"));
            let error = if arms.iter().any(|arm| arm.guard.is_some()) {
                error.note("an arm with a guard may not be taken")
            } else {
                error
            };
            self.report(error.help(match &missing[..] {
                [only] => format!("add the arm `{only} => …`"),
                _ => "add an arm for each, or `_ => …` for them all".to_owned(),
            }));
        }
        for (arm, _) in arms.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
            let warning = Diagnostic::warning(self.tree[arm.pattern].span, "this arm is never taken");
            self.report(warning.label("the arms above take all that it matches"));
        }
    }

    /// Whether each arm is for a variant that no arm above has taken whole, and all variants are taken in the end.
    /// Most matches are like that, and need no search.
    fn is_plainly_exhaustive(&self, arms: &[Arm], ty: Ty) -> bool {
        let count = self.program.variant_count(ty);
        let mut untaken =
            if self.program.is_enum(ty) && count < u64::BITS { (1_u64 << count) - 1 } else { return false };
        for arm in arms {
            let is_irrefutable = |&field: &PatternId| self.tree.is_plainly_irrefutable(field, self.program);
            let variants = match self.tree[arm.pattern].kind {
                PatternKind::Any | PatternKind::Bind(_) => untaken,
                PatternKind::Fields(variant, fields) if self.tree[fields].iter().all(is_irrefutable) => {
                    untaken & 1 << variant
                }
                _ => 0,
            };
            if variants == 0 {
                return false;
            }
            untaken &= if arm.guard.is_some() { untaken } else { !variants };
        }
        untaken == 0
    }

    /// `context` is what has no way to handle a failure.
    #[inline]
    pub(super) fn require_irrefutable(&mut self, pattern: PatternId, context: &str) {
        let Pattern { kind, ty, span } = self.tree[pattern];
        if matches!(kind, PatternKind::Any | PatternKind::Bind(_))
            || self.tree.is_plainly_irrefutable(pattern, self.program)
        {
            return;
        }
        let arm = Arm { pattern, guard: None, body: NodeId::new(0) };
        if let Some(missing) = self.search(&[arm], ty, span).and_then(|found| found.0.into_iter().next()) {
            let error = Diagnostic::error(
                span,
                format!("{context} needs a pattern that always matches, but this one misses `{missing}`"),
            );
            self.report(error.help("write `let … = … else { return; };`, or use `if let` or `match`"));
        }
    }

    /// The missing cases, and which arms are reached; nothing after an error.
    fn search(&mut self, arms: &[Arm], ty: Ty, span: Span) -> Option<(Vec<String>, Vec<bool>)> {
        let row = |(arm, checked): (usize, &Arm)| Row {
            patterns: smallvec::smallvec![Some(checked.pattern)],
            arm,
            has_guard: checked.guard.is_some(),
        };
        let has_error = ty == Ty::ERROR || arms.iter().any(|arm| self.tree.has_error(arm.pattern));
        let mut search =
            Search { program: self.program, tree: self.tree, is_reached: vec![false; arms.len()], steps: 0, has_error };
        let missing = search.explore(arms.iter().enumerate().map(row).collect(), &[ty]);
        let Search { is_reached, steps, .. } = search;
        if steps > limits::MATCH_STEPS {
            let error = Diagnostic::error(span, "these patterns are too intricate to check");
            self.report(
                error
                    .note(format!("the check is limited to {} steps", limits::MATCH_STEPS))
                    .help("split the `match` in several"),
            );
            return None;
        }
        (!has_error).then(|| (missing.into_iter().flatten().collect(), is_reached))
    }
}

impl Tree {
    fn has_error(&self, pattern: PatternId) -> bool {
        match self[pattern].kind {
            PatternKind::Fields(_, parts) | PatternKind::Elements(parts, _) | PatternKind::Alternatives(parts) => {
                self[parts].iter().any(|&part| self.has_error(part))
            }
            kind => matches!(kind, PatternKind::Error),
        }
    }

    /// Whether a pattern is nothing but names, tuples and structs.
    fn is_plainly_irrefutable(&self, pattern: PatternId, program: &Program) -> bool {
        match self[pattern].kind {
            PatternKind::Fields(_, fields) if !program.is_enum(self[pattern].ty) => {
                self[fields].iter().all(|&field| self.is_plainly_irrefutable(field, program))
            }
            kind => matches!(kind, PatternKind::Any | PatternKind::Bind(_)),
        }
    }
}

impl Search<'_, '_> {
    fn is_wild(&self, pattern: Option<PatternId>) -> bool {
        pattern.is_none_or(|pattern| matches!(self.tree[pattern].kind, PatternKind::Any | PatternKind::Bind(_)))
    }

    /// `types` are those of the columns, the first last.
    pub(super) fn explore(&mut self, rows: Vec<Row>, types: &[Ty]) -> Vec<Missing> {
        self.steps += (1 + rows.len()) * (1 + types.len());
        if self.steps > limits::MATCH_STEPS || self.has_error {
            return Vec::new();
        }
        // Rows at the top that match anything settle the matter, unless they have guards.
        let mut settled = 0;
        while let Some(row) = rows.get(settled).filter(|row| row.patterns.iter().all(|&pattern| self.is_wild(pattern)))
        {
            self.is_reached[row.arm] = true;
            if !row.has_guard {
                return Vec::new();
            }
            settled += 1;
        }
        let Some((&ty, rest)) = types.split_last() else { return vec![Vec::new()] };
        let mut expanded = Vec::with_capacity(rows.len());
        rows.into_iter().skip(settled).for_each(|row| self.expand_alternatives(row, &mut expanded));
        if self.tree.has_list_patterns
            && expanded.iter().any(|row| matches!(self.head(row), Some(PatternKind::Elements(..))))
        {
            return self.split_by_length(&expanded, ty, rest);
        }
        self.split(&expanded, ty, rest)
    }

    fn expand_alternatives(&self, mut row: Row, rows: &mut Vec<Row>) {
        let Some(PatternKind::Alternatives(alternatives)) = self.head(&row) else { return rows.push(row) };
        for &alternative in &self.tree[alternatives] {
            row.patterns.pop();
            row.patterns.push(Some(alternative));
            self.expand_alternatives(row.clone(), rows);
        }
    }

    /// The row's pattern in the first column, unless it matches anything.
    pub(super) fn head(&self, row: &Row) -> Option<PatternKind> {
        row.patterns.last().copied().filter(|&head| !self.is_wild(head))?.map(|head| self.tree[head].kind)
    }

    /// Explores each case of the first column, whose type is `ty`.
    fn split(&mut self, rows: &[Row], ty: Ty, rest: &[Ty]) -> Vec<Missing> {
        let wild: Vec<usize> = (0..rows.len()).filter(|&index| self.head(&rows[index]).is_none()).collect();
        let cases = self.cases(rows, ty);
        let unnamed = self.unnamed(&cases, ty, rest.is_empty());
        let mut missing = Vec::new();
        for mut case in cases {
            // If some values have no case, they show all that there is to know about the wild rows below this one's.
            let last = case.rows.last().copied().filter(|_| !unnamed.is_empty()).unwrap_or(usize::MAX);
            case.rows.extend(wild.iter().take_while(|&&index| index < last));
            case.rows.sort_unstable();
            let found = self.explore_case(rows, &case, ty, rest);
            missing.extend(found.into_iter().filter(|_| unnamed.is_empty()));
            missing.truncate(MOST_MISSING);
        }
        if unnamed.is_empty() {
            return missing;
        }
        let tail = |&index: &usize| Row { patterns: rows[index].patterns[..rest.len()].into(), ..rows[index] };
        let Some(others) = self.explore(wild.iter().map(tail).collect(), rest).into_iter().next() else {
            return Vec::new();
        };
        unnamed.into_iter().map(|name| others.iter().cloned().chain([name]).collect()).collect()
    }

    fn explore_case(&mut self, rows: &[Row], case: &Case, ty: Ty, rest: &[Ty]) -> Vec<Missing> {
        let has_fields = ty > Ty::STR;
        let fields = if has_fields { self.program.field_types(ty, case.key as u32) } else { Default::default() };
        let specialise = |&index: &usize| {
            let mut patterns = SmallVec::from_slice(&rows[index].patterns[..rest.len()]);
            match self.head(&rows[index]) {
                Some(PatternKind::Fields(_, parts)) => {
                    patterns.extend(self.tree[parts].iter().rev().map(|&part| Some(part)))
                }
                _ => patterns.extend(fields.iter().map(|_| None)),
            }
            Row { patterns, ..rows[index] }
        };
        let types: SmallVec<[Ty; 8]> = rest.iter().chain(fields.iter().rev()).copied().collect();
        let mut missing = self.explore(case.rows.iter().map(specialise).collect(), &types);
        for values in &mut missing {
            let parts: Vec<String> = values.drain(rest.len()..).rev().collect();
            values.push(if has_fields {
                self.record(ty, case.key as u32, &parts)
            } else {
                range(ty, case.key, case.last)
            });
        }
        missing
    }

    /// The cases that the rows name in the first column, in ascending order.
    fn cases(&mut self, rows: &[Row], ty: Ty) -> Vec<Case> {
        let keys = |row: &Row| {
            let only = |key: i128| (key, key);
            Some(match self.head(row)? {
                PatternKind::Range(least, greatest) => (ty.wrap(least.into()), ty.wrap(greatest.into())),
                PatternKind::Fields(variant, _) => only(variant.into()),
                PatternKind::Float(value) => only((value + 0.0).to_bits().into()),
                // Wide integers are never all covered, and their patterns are not compared with each other.
                PatternKind::WideRange(least, _) => only(least.raw().into()),
                PatternKind::Str(text) => only(text.raw().into()),
                _ => return None,
            })
        };
        let ranges: Vec<(usize, (i128, i128))> =
            rows.iter().enumerate().filter_map(|(index, row)| Some((index, keys(row)?))).collect();
        let mut segments: BTreeMap<i128, Vec<usize>> = ranges
            .iter()
            .flat_map(|&(_, (least, greatest))| [least, greatest + 1])
            .map(|key| (key, Vec::new()))
            .collect();
        for (index, (least, greatest)) in ranges {
            for (_, rows) in segments.range_mut(least..=greatest).take(limits::MATCH_STEPS.saturating_sub(self.steps)) {
                rows.push(index);
                self.steps += 1;
            }
        }
        let ends: Vec<i128> = segments.keys().skip(1).copied().collect();
        let cases = segments.into_iter().zip(ends).map(|((key, rows), end)| Case { key, last: end - 1, rows });
        cases.filter(|case| !case.rows.is_empty()).collect()
    }

    /// Patterns for some of the values of `ty` that no case has. With no cases, they are spelt out only if `is_alone`.
    fn unnamed(&mut self, cases: &[Case], ty: Ty, is_alone: bool) -> Vec<String> {
        let is_finite = ty <= Ty::U64 || matches!(self.program.types.shape(ty), Shape::Tuple | Shape::Defined(_));
        if !is_finite || cases.is_empty() && !(is_alone && self.program.is_enum(ty)) {
            return vec!["_".to_owned()];
        }
        let all = if ty <= Ty::U64 { ty.range() } else { 0..=i128::from(self.program.variant_count(ty)) - 1 };
        let starts = [*all.start()].into_iter().chain(cases.iter().map(|case| case.last + 1));
        let gaps = starts
            .zip(cases.iter().map(|case| case.key - 1).chain([*all.end()]))
            .filter(|(least, greatest)| least <= greatest);
        if ty <= Ty::U64 {
            return gaps.take(MOST_MISSING).map(|(least, greatest)| range(ty, least, greatest)).collect();
        }
        let variants = gaps.flat_map(|(least, greatest)| least as u32..=greatest as u32).take(MOST_MISSING);
        let written = |variant| {
            let fields = vec!["_".to_owned(); self.program.field_types(ty, variant).len()];
            self.record(ty, variant, &fields)
        };
        variants.map(written).collect()
    }

    /// A tuple, a struct or a variant, written as a pattern.
    fn record(&self, ty: Ty, variant: u32, fields: &[String]) -> String {
        let program = &*self.program;
        let name = match program.types.definition(ty) {
            None => return format!("({})", fields.join(", ")),
            Some(_) if program.is_enum(ty) => program.variant_name(ty, variant),
            Some(definition) => program.names.text(program.definitions[definition].item.ident.name).to_owned(),
        };
        match program.field_names(ty, variant) {
            None if fields.is_empty() => name,
            None => format!("{name}({})", fields.join(", ")),
            Some(_) if fields.iter().all(|field| field == "_") => format!("{name} {{ .. }}"),
            Some(names) => {
                let named = |(&name, pattern)| format!("{}: {pattern}", program.names.text(name));
                format!("{name} {{ {} }}", names.iter().zip(fields).map(named).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Integers or a `bool`, written as a pattern.
fn range(ty: Ty, least: i128, greatest: i128) -> String {
    let name = ty.primitive_name().unwrap_or_default();
    let number = |value: i128| match value {
        _ if ty == Ty::BOOL => (value != 0).to_string(),
        _ if ty > Ty::U64 => "_".to_owned(),
        ..-128 if value == *ty.range().start() => format!("{name}.MIN"),
        256.. if value == *ty.range().end() => format!("{name}.MAX"),
        _ => value.to_string(),
    };
    if least == greatest { number(least) } else { format!("{}..={}", number(least), number(greatest)) }
}
