//! Holds each `extern fn` of a KL program to the C function that it names, if that is compiled here or is the library's.
//!
//! Both are compared as the calling convention sees them, so this finds what would pass or return the wrong bits. It
//! does not tell a pointer from an `i64`, nor a signed integer from an unsigned one.

use super::LIBRARY;
use crate::diagnostic::Diagnostic;
use crate::ir::{Linkage, Type};
use crate::outline::{Compiled, Extern, Passing};
use crate::source::Span;

/// The errors for the `extern fn`s of `units`. The library counts only if it is known to be what defines the rest.
pub fn contradictions(units: &[Compiled], has_all_definitions: bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for declared in units.iter().flat_map(|unit| &unit.externs) {
        if let Some((passing, span)) = definition_in(units, &declared.name) {
            let error = contradiction(declared, passing, "its definition in C");
            errors.extend(error.map(|error| error.related(span, "it is defined here")));
        } else if has_all_definitions && let Some((function, name_count)) = LIBRARY.function(&declared.name) {
            let mut passing = Passing::of(&function);
            // The library gives one body several names, and some of those have parameters that it need not look at.
            if !declared.takes_str && declared.passing.parameters.starts_with(&passing.parameters) && name_count > 1 {
                passing.parameters.clone_from(&declared.passing.parameters);
            }
            errors.extend(contradiction(declared, &passing, "the C library's"));
        }
    }
    errors
}

fn definition_in<'u>(units: &'u [Compiled], name: &str) -> Option<(&'u Passing, Span)> {
    for Compiled { unit, definitions, .. } in units {
        for (symbol, passing) in definitions {
            let symbol = &unit.symbols[*symbol];
            if *symbol.name == *name && symbol.linkage != Linkage::Local {
                return Some((passing, Span::new(symbol.pos, name.len() as u32)));
            }
        }
    }
    None
}

fn contradiction(declared: &Extern, defined: &Passing, other: &str) -> Option<Diagnostic> {
    let own = &declared.passing;
    let note = if own.is_variadic != defined.is_variadic {
        format!("in C its parameters {} with `...`", if defined.is_variadic { "end" } else { "do not end" })
    } else if own.parameters != defined.parameters {
        format!("in C it takes {}, but this passes {}", listed(&defined.parameters), listed(&own.parameters))
    } else if own.stack_bytes != defined.stack_bytes {
        format!("in C its large structs take {} bytes, but these take {}", defined.stack_bytes, own.stack_bytes)
    } else {
        // A result may be ignored, and a function that never returns may be said to give anything.
        let (own, defined) = (own.results.as_ref()?, defined.results.as_ref()?);
        if own.is_empty() || own == defined {
            return None;
        }
        format!("in C it returns {}, but this expects {}", listed(defined), listed(own))
    };
    let error = Diagnostic::error(declared.span, format!("this `{}` contradicts {other}", declared.name)).note(note);
    let error = error.note("as they are passed, a pointer is an `i64`, and a narrow integer an `i32`");
    if declared.takes_str && own.parameters.len() > defined.parameters.len() {
        return Some(
            error.help("a `str` is a pointer and a length, with no zero at its end: take `*u8`, and pass `.to_c()`"),
        );
    }
    Some(error)
}

fn listed(types: &[Type]) -> String {
    let names: Vec<&str> = types.iter().map(|ty| ty.name()).collect();
    match names[..] {
        [] => "nothing".to_owned(),
        [only] => format!("`{only}`"),
        _ => format!("`({})`", names.join(", ")),
    }
}
