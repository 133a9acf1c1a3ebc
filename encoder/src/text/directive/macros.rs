//! Macros and repetitions. Both keep their body as text, put the arguments into it, and read the result.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::text::Reader;
use crate::text::cursor::{Cursor, Lower, is_in_name};
use crate::text::message::{Result, fail, quoted};
use crate::text::statement::{Origin, Stop};

#[derive(Default)]
pub struct Macros {
    /// By their names in lower case.
    defined: FxHashMap<Vec<u8>, Rc<Macro>>,
    /// How many have been expanded, which is the value of `\@`.
    expansions: u64,
    /// How many are being read.
    active: u32,
}

pub struct Macro {
    name: String,
    parameters: Vec<Parameter>,
    body: Vec<u8>,
}

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_the_rest: bool,
}

/// The directives that open a body, and the one that closes it.
struct Brackets {
    opening: &'static [&'static str],
    closing: &'static str,
}

const MACRO: Brackets = Brackets { opening: &[".macro"], closing: ".endm" };
const REPETITION: Brackets = Brackets { opening: &[".rept", ".rep", ".irp", ".irpc"], closing: ".endr" };

impl Macros {
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<Rc<Macro>> {
        if self.defined.is_empty() { None } else { self.defined.get(&name.to_ascii_lowercase()).cloned() }
    }
}

impl Reader<'_> {
    /// `.macro name a, b=1, c:req, rest:vararg`
    pub(super) fn define_macro(&mut self, cursor: &mut Cursor) -> Result {
        let name = cursor.name()?;
        let mut parameters = Vec::new();
        cursor.take(b',');
        while !cursor.is_at_end() {
            parameters.push(parameter(cursor)?);
            cursor.take(b',');
        }
        let (_, body) = body(cursor, &MACRO)?;
        let definition = Macro { name: quoted(name), parameters, body: body.to_vec() };
        match self.macros.defined.insert(name.to_ascii_lowercase(), Rc::new(definition)) {
            Some(_) => fail(format!("the macro {} is defined twice", quoted(name))),
            None => Ok(()),
        }
    }

    pub(super) fn forget_macro(&mut self, cursor: &mut Cursor) -> Result {
        self.list(cursor, |reader, cursor| {
            reader.macros.defined.remove(&cursor.name()?.to_ascii_lowercase());
            Ok(())
        })
    }

    pub(super) fn exit_macro(&mut self) -> Result {
        if self.macros.active == 0 {
            return fail("`.exitm` is not in a macro");
        }
        self.stop = Some(Stop::ExitMacro);
        Ok(())
    }

    pub(in crate::text) fn expand(&mut self, definition: &Macro, cursor: &mut Cursor) -> Result {
        let arguments = arguments(definition, cursor)?;
        let names = definition.parameters.iter().map(|parameter| &parameter.name[..]);
        let text = self.substitute(&definition.body, &names.zip(arguments).collect::<Vec<_>>())?;
        self.macros.expansions += 1;

        let open_conditionals = self.conditionals.len();
        self.macros.active += 1;
        let result = self.read_nested(&text, Origin::Expansion(self.position));
        self.macros.active -= 1;
        if self.stop == Some(Stop::ExitMacro) {
            self.stop = None;
            self.conditionals.truncate(open_conditionals);
        }
        result
    }

    /// `.rept count`
    pub(super) fn repeat(&mut self, cursor: &mut Cursor, origin: Origin) -> Result {
        let count = self.constant_up_to(cursor, i64::MAX as u64, "the count");
        let (start, body) = body(cursor, &REPETITION)?;
        let count = count?;
        // Too many are refused at once, and not when the budget runs out.
        let total = count.saturating_mul(body.len() as u64 + 1);
        if total > self.budget {
            return self.spend(total);
        }
        for _ in 0..count {
            if self.stop.is_some() {
                break;
            }
            self.read_nested(body, origin.plus(start))?;
        }
        Ok(())
    }

    /// `.irp name, a, b, c` for each argument, or `.irpc name, abc` for each character.
    pub(super) fn repeat_for_each(&mut self, directive: &[u8], cursor: &mut Cursor) -> Result {
        let name = cursor.name()?;
        cursor.take(b',');
        let mut values = Vec::new();
        while !cursor.is_at_end() {
            let value = argument(cursor);
            if directive == b".irpc" {
                values.extend(value.chunks(1))
            } else {
                values.push(value)
            }
            cursor.take(b',');
        }
        if values.is_empty() {
            values.push(b"");
        }
        let (_, body) = body(cursor, &REPETITION)?;
        for value in values {
            if self.stop.is_some() {
                break;
            }
            let text = self.substitute(body, &[(name, value)])?;
            self.read_nested(&text, Origin::Expansion(self.position))?;
        }
        Ok(())
    }

    /// Replaces each `\name`. `\()` only ends a name, and `\@` counts the expansions.
    fn substitute(&mut self, body: &[u8], values: &[(&[u8], &[u8])]) -> Result<Vec<u8>> {
        let (mut text, mut rest) = (Vec::with_capacity(body.len()), body);
        while let Some(backslash) = memchr::memchr(b'\\', rest) {
            text.extend_from_slice(&rest[..backslash]);
            rest = &rest[backslash + 1..];
            let name = &rest[..rest.iter().take_while(|&&byte| is_in_name(byte)).count()];
            if let Some((_, value)) = values.iter().find(|(known, _)| *known == name) {
                self.spend(value.len() as u64)?;
                text.extend_from_slice(value);
                rest = &rest[name.len()..];
            } else if let Some(after) = rest.strip_prefix(b"()") {
                rest = after;
            } else if let Some(after) = rest.strip_prefix(b"@") {
                text.extend_from_slice(self.macros.expansions.to_string().as_bytes());
                rest = after;
            } else {
                text.push(b'\\');
            }
        }
        text.extend_from_slice(rest);
        Ok(text)
    }
}

/// Moves past the directive that closes a body, and gives the body with its offset.
fn body<'t>(cursor: &mut Cursor<'t>, brackets: &Brackets) -> Result<(usize, &'t [u8])> {
    cursor.rest();
    cursor.next_statement();
    let (start, mut depth) = (cursor.at, 0);
    while cursor.at < cursor.text.len() {
        let end = cursor.at;
        let word = Lower::new(cursor.word());
        if cursor.take(b':') {
            continue;
        }
        if word.get() == brackets.closing.as_bytes() {
            if depth == 0 {
                return Ok((start, &cursor.text[start..end]));
            }
            depth -= 1;
        }
        depth += usize::from(brackets.opening.iter().any(|opening| opening.as_bytes() == word.get()));
        cursor.rest();
        cursor.next_statement();
    }
    fail(format!("this has no `{}`", brackets.closing))
}

fn parameter(cursor: &mut Cursor) -> Result<Parameter> {
    let name = cursor.name()?.to_vec();
    let (mut is_required, mut takes_the_rest) = (false, false);
    if cursor.take(b':') {
        is_required = cursor.take_word("req");
        takes_the_rest = !is_required && cursor.take_word("vararg");
        if !is_required && !takes_the_rest {
            return Err(cursor.expected("`req` or `vararg`"));
        }
    }
    let default = if cursor.take(b'=') { argument(cursor).to_vec() } else { Vec::new() };
    Ok(Parameter { name, default, is_required, takes_the_rest })
}

/// The text for each parameter. Arguments are given in order, or as `name=text`.
fn arguments<'m, 't: 'm>(definition: &'m Macro, cursor: &mut Cursor<'t>) -> Result<Vec<&'m [u8]>> {
    let parameters = &definition.parameters;
    let mut values: Vec<&[u8]> = vec![b""; parameters.len()];
    let mut next = 0;
    while !cursor.is_at_end() {
        let mut after = *cursor;
        let word = after.word();
        if after.take(b'=')
            && after.ahead(0) != b'='
            && let Some(named) = parameters.iter().position(|parameter| parameter.name == word)
        {
            (*cursor, next) = (after, named);
        }
        let Some(parameter) = parameters.get(next) else {
            return fail(format!("too many arguments: the macro {} takes {}", definition.name, parameters.len()));
        };
        values[next] = if parameter.takes_the_rest { cursor.rest() } else { argument(cursor) };
        next += 1;
        cursor.take(b',');
    }
    for (value, parameter) in values.iter_mut().zip(parameters) {
        if value.is_empty() && parameter.is_required {
            return fail(format!("the macro {} needs a value for {}", definition.name, quoted(&parameter.name)));
        }
        if value.is_empty() {
            *value = &parameter.default;
        }
    }
    Ok(values)
}

/// One argument, without its quotes. It ends at a comma, or at a blank between two operands: `a + 1` is one argument,
/// and `a -1` is two.
fn argument<'t>(cursor: &mut Cursor<'t>) -> &'t [u8] {
    let start = cursor.start();
    let (mut end, mut depth) = (start, 0);
    while !cursor.is_at_end() {
        let byte = cursor.ahead(0);
        let ends_operand = |byte| is_in_name(byte) || b")]\"'".contains(&byte);
        let starts_operand = is_in_name(byte)
            || b"([\"'".contains(&byte)
            || b"%-*~".contains(&byte) && !cursor.ahead(1).is_ascii_whitespace();
        if depth == 0 && (byte == b',' || cursor.at > end && ends_operand(cursor.text[end - 1]) && starts_operand) {
            break;
        }
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => depth -= 1,
            _ => {}
        }
        cursor.skip_piece();
        end = cursor.at;
    }
    match &cursor.text[start..end] {
        [b'"', inside @ .., b'"'] => inside,
        text => text,
    }
}
