//! Collecting diagnostics.

use super::{InstanceId, Program};
use crate::diagnostic::{Diagnostic, Remark};
use crate::kl::types::Ty;
use crate::source::Span;

/// The most steps of a chain of instantiations that one error shows.
const SHOWN_INSTANTIATIONS: usize = 4;

const MOST_ADVISED_ERRORS: usize = 100;

impl Program<'_> {
    /// Records a diagnostic, unless its place has one already.
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.is_error() {
            self.error_count += 1;
        }
        let chain = self.instantiation_chain();
        let mut chain = &chain[..];
        let is_in_library = self.is_in_library(diagnostic.span);
        let distinction = if chain.is_empty() || is_in_library { String::new() } else { diagnostic.message.clone() };
        if is_in_library {
            // The library's source means nothing to the user, so the fault lies with the call that led there.
            if let Some(entry) = chain.iter().position(|step| !self.is_in_library(step.1)) {
                let label = format!("needed by `{}`", self.instance_name(chain[entry].0));
                diagnostic = Diagnostic { span: chain[entry].1, ..diagnostic };
                diagnostic.remarks.retain(|remark| matches!(remark, Remark::Note(_)));
                diagnostic = diagnostic.label(label);
                chain = &chain[entry + 1..];
            }
        }
        if diagnostic.is_error() {
            diagnostic = self.with_chain(diagnostic, chain);
        }
        if self.reported.insert((diagnostic.span, distinction)) || diagnostic.is_error() && self.error_count == 1 {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether it is still worth searching the whole program for what a name was meant to be.
    pub fn gives_advice(&self) -> bool {
        self.error_count < MOST_ADVISED_ERRORS
    }

    pub(super) fn report_syntax(&mut self, diagnostics: Vec<Diagnostic>) {
        self.error_count += diagnostics.len();
        self.diagnostics.extend(diagnostics);
    }

    pub(super) fn is_in_library(&self, span: Span) -> bool {
        self.sources.file_of(span.start).is_some_and(|file| file.is_library)
    }

    /// The generic instances that led to the current one, itself first, each with the place that asked for it.
    fn instantiation_chain(&self) -> Vec<(InstanceId, Span)> {
        let ancestors = std::iter::successors(self.current, |&instance| self.instances[instance].parent);
        let generic = ancestors
            .take_while(|&instance| self.instances[instance].arguments != Ty::UNIT && !self.is_abstract(instance));
        generic.map(|instance| (instance, self.instances[instance].first_use)).collect()
    }

    fn with_chain(&self, mut diagnostic: Diagnostic, chain: &[(InstanceId, Span)]) -> Diagnostic {
        let (near, far) = chain.split_at(chain.len().min(SHOWN_INSTANTIATIONS - 1));
        let mut shown = vec![diagnostic.span];
        for &(instance, span) in near.iter().chain(far.last()) {
            if !shown.contains(&span) && !self.is_in_library(span) {
                diagnostic = diagnostic.related(span, format!("in `{}`, used here", self.instance_name(instance)));
                shown.push(span);
            }
        }
        if chain.len() > SHOWN_INSTANTIATIONS {
            diagnostic.note(format!("the chain has {} instantiations in all", chain.len()))
        } else {
            diagnostic
        }
    }

    /// The diagnostics, by file and place. Warnings wait until the errors are fixed, as many would follow from them.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        diagnostics.retain(|diagnostic| diagnostic.is_error() || self.error_count == 0);
        diagnostics.sort_by_cached_key(|diagnostic| {
            let file = self.sources.file_of(diagnostic.span.start);
            let module =
                self.modules.iter().position(|module| file.is_some_and(|file| std::ptr::eq(file, module.file)));
            (module, diagnostic.span.start)
        });
        diagnostics
    }
}
