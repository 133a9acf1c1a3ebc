//! What to say of a name that means nothing: the header that declares it, a near spelling, or that it is C++.

use super::*;
use crate::c::scope::{Meaning, Space};

/// Where to look for a name that the program forgot to include, the likeliest first.
const HEADERS: &str = "stddef.h stdarg.h stdint.h stdio.h stdlib.h string.h math.h ctype.h assert.h errno.h limits.h \
    float.h time.h setjmp.h signal.h inttypes.h locale.h wchar.h wctype.h uchar.h fenv.h stdatomic.h strings.h \
    unistd.h fcntl.h sys/types.h sys/stat.h sys/time.h sys/mman.h sys/wait.h sys/resource.h sys/ioctl.h dirent.h \
    getopt.h libgen.h poll.h termios.h pwd.h regex.h glob.h fnmatch.h dlfcn.h pthread.h";

/// Names that several headers need, each with the header that is known for it.
const SHARED_NAMES: [(&str, &str); 7] = [
    ("NULL", "stddef.h"),
    ("size_t", "stddef.h"),
    ("wchar_t", "stddef.h"),
    ("ssize_t", "sys/types.h"),
    ("off_t", "sys/types.h"),
    ("pid_t", "sys/types.h"),
    ("time_t", "time.h"),
];

/// Words that are at home in C++, and that a C program would have had to declare.
const CPP_DECLARERS: [&str; 6] = ["class", "namespace", "using", "template", "typename", "virtual"];
const CPP_VALUES: [&str; 6] = ["cout", "cerr", "cin", "endl", "static_cast", "reinterpret_cast"];

/// The keywords that a misspelt name may have been meant for.
const KEYWORDS: &str = "return while switch break continue sizeof struct union typedef static extern const unsigned \
    signed double float short long char void int else";

/// Advice takes a search through every name, and nobody reads further than this.
const MAX_ADVISED: usize = 50;

/// Types that other compilers have.
const UNSUPPORTED_TYPES: [&str; 6] = ["_Float16", "__fp16", "__bf16", "_Decimal32", "_Decimal64", "_Decimal128"];

impl Checker<'_> {
    pub(super) fn undeclared(&mut self, name: Name, span: Span, is_called: bool) {
        let text = self.text(name);
        if CPP_VALUES.contains(&text) {
            return self.refuse_cpp(span, &format!("`{text}`"));
        }
        if is_called && let Some(error) = self.unknown_intrinsic(text, span) {
            self.report(error);
            return self.scopes.bind_outermost(name, Meaning::Unknown);
        }
        let message = match is_called {
            true if text.starts_with("__builtin_") => format!("the built-in function `{text}` is not supported"),
            true => format!("the function `{text}` has not been declared"),
            false => format!("`{text}` has not been declared"),
        };
        let is_value = |meaning| !matches!(meaning, Meaning::Typedef(_));
        let mut error = self.with_advice(Diagnostic::error(span, message), name, is_value);
        if is_called && error.remarks.is_empty() && !text.starts_with("__builtin_") {
            error = error.help("declare or define a function above its first call");
        }
        self.report(error);
        self.scopes.bind_outermost(name, Meaning::Unknown);
        if !is_called {
            self.function.unknown_names.push(name);
        }
    }

    /// Reports a name that stands where only a type can, and lets it be one from now on.
    #[cold]
    pub fn unknown_type(&mut self, name: Name, span: Span) {
        if self.meaning(name) != Meaning::Unknown && !self.refuse_foreign_type(name, span) {
            let text = self.text(name);
            let error = Diagnostic::error(span, format!("unknown type `{text}`"));
            let error = match self.scopes.meaning(Space::Tag, name) {
                Meaning::Tag(ty) => error.help(format!("write {}, or declare a `typedef`", self.show(ty))),
                _ if text == "string" => error.help("C has no string type: use `char *`, or an array of `char`"),
                _ => self.with_advice(error, name, |meaning| matches!(meaning, Meaning::Typedef(_))),
            };
            self.report(error);
        }
        let id = self.declared.push(Declared { ty: Ty::ERROR, value: 0, span });
        self.scopes.bind_outermost(name, Meaning::Typedef(id));
    }

    /// Whether an undeclared name that starts a declaration belongs to another language or compiler; if so, says that.
    pub fn refuse_foreign_type(&mut self, name: Name, span: Span) -> bool {
        let text = self.text(name).to_owned();
        if CPP_DECLARERS.contains(&text.as_str()) {
            self.refuse_cpp(span, &format!("`{text}`"));
        } else if text == "_Float128" || text == "__float128" {
            self.error(span, format!("the type `{text}` is only supported with `--system`"));
        } else if UNSUPPORTED_TYPES.contains(&text.as_str()) {
            self.error(span, format!("the type `{text}` is not supported"));
        } else {
            return false;
        }
        true
    }

    /// Ends the compilation, since every further error would have the same cause.
    #[cold]
    pub fn refuse_cpp(&mut self, span: Span, what: &str) {
        if !self.is_muted {
            let error =
                Diagnostic::error(span, "this is C++, and klc compiles C").label(format!("{what} belongs to C++"));
            self.input.stop(error.help("use a C++ compiler, such as g++ or clang++"));
        }
    }

    /// Adds the header that declares `name` or else, among keywords and the names that `suits` picks, a near one.
    pub(super) fn with_advice(
        &self,
        diagnostic: Diagnostic,
        name: Name,
        suits: impl Fn(Meaning) -> bool,
    ) -> Diagnostic {
        if self.reports > MAX_ADVISED {
            return diagnostic;
        }

        let text = self.text(name);
        let shared = SHARED_NAMES.iter().find(|&&(shared, _)| shared == text).map(|&(_, header)| header);
        if let Some(header) = shared.or_else(|| self.find_header(|line| declares(line, text))) {
            return diagnostic.help(format!("add `#include <{header}>`, which declares it"));
        }
        let visible = self.scopes.visible(Space::Ordinary).filter(|&(_, meaning)| suits(meaning));
        let names = visible.map(|(name, _)| self.text(name));
        diagnostic.suggest(text, names.chain(KEYWORDS.split(' ').filter(|_| text.len() > 2)))
    }

    /// The first built-in header with a line that `matches`.
    pub(super) fn find_header(&self, matches: impl Fn(&str) -> bool) -> Option<&'static str> {
        HEADERS.split(' ').find(|header| {
            let text = (self.options.library)(&format!("c/include/{header}")).unwrap_or_default();
            String::from_utf8_lossy(text).lines().any(&matches)
        })
    }
}

/// Whether a line of a built-in header declares `name`. Those headers indent members, and name no parameters.
fn declares(line: &str, name: &str) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    if let Some(definition) = line.strip_prefix("#define ") {
        return definition.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word));
    }
    let is_declarator = |(start, _): (usize, &str)| {
        let (before, after) = (&line[..start], &line[start + name.len()..]);
        let is_in_parameters = before.matches('(').count() > before.matches(')').count();
        before.ends_with([' ', '*'])
            && !before.ends_with("struct ")
            && !is_in_parameters
            && after.starts_with(['(', ';', ',', '['])
    };
    line.starts_with(|first| is_word(first) || first == '}') && line.match_indices(name).any(is_declarator)
}
