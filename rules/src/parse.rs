//! Reads rules by recursive descent.
//!
//! ```text
//! family   = "family" NAME "where" RUST ";" rule*
//! rule     = COMMENT+ pattern ["if" RUST] "=>" template ["with" RUST] ";"
//! pattern  = NAME | NAME "@" pattern | NUMBER | "[" NAME [":" "f64"] "]"
//!          | "(" [NAME ":"] OP ("|" OP)* pattern+ ")" | "(" VIEW pattern ")"
//! template = NAME | NUMBER | "[" RUST "]" | "{" RUST "}" | "(" (OP | NAME | "{" RUST "}") ["<" RUST ">"] template+ ")"
//! ```

use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

pub struct Family {
    pub name: Ident,
    /// A condition on `ty`, the type of the quad.
    pub condition: TokenStream,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    /// The first line of the comment above it.
    pub identity: Literal,
    pub pattern: QuadPattern,
    pub guard: Option<TokenStream>,
    pub result: Template,
    pub flags: Option<TokenStream>,
}

pub enum Pattern {
    Value(Ident),
    Integer(Ident),
    Float(Ident),
    Number(TokenStream),
    Named(Ident, Box<Pattern>),
    View(Ident, Box<Pattern>),
    Quad(QuadPattern),
}

pub struct QuadPattern {
    /// What the rule calls the op that was found.
    pub op_name: Option<Ident>,
    pub ops: Ops,
    pub operands: Vec<Pattern>,
}

pub enum Ops {
    Listed(Vec<Ident>),
    /// A constant that lists them, such as `COMPARISONS`.
    Class(Ident),
}

pub enum Template {
    /// Rust that gives a value.
    Value(TokenStream),
    /// Rust that gives an `i64`.
    Integer(TokenStream),
    Quad {
        op: TokenStream,
        converts_to: Option<TokenStream>,
        operands: Vec<Template>,
    },
}

pub struct Error {
    pub span: Span,
    pub message: String,
}

pub fn family(input: TokenStream) -> Result<Family, Error> {
    let mut parser = Parser::new(input, Span::call_site());
    parser.expect("family")?;
    let name = parser.name()?;
    parser.expect("where")?;
    let condition = parser.rust_until(";")?;
    let mut rules = Vec::new();
    while !parser.is_done() {
        rules.push(parser.rule()?);
    }
    Ok(Family { name, condition, rules })
}

struct Parser {
    tokens: Vec<TokenTree>,
    next: usize,
    /// Where to report that the tokens ran out.
    end: Span,
}

impl Parser {
    fn new(tokens: TokenStream, end: Span) -> Parser {
        Parser { tokens: tokens.into_iter().collect(), next: 0, end }
    }

    fn inside(group: &Group) -> Parser {
        Parser::new(group.stream(), group.span_close())
    }

    fn rule(&mut self) -> Result<Rule, Error> {
        let Some(identity) = self.comment() else { return self.fail("a `///` comment that gives the identity") };
        while self.comment().is_some() {}
        let Some(root) = self.group(Delimiter::Parenthesis) else { return self.fail("the pattern of a quad") };
        let pattern = Parser::inside(&root).quad_pattern()?;
        let guard = if self.eat("if") {
            Some(self.rust_until("=>")?)
        } else {
            self.expect("=>")?;
            None
        };
        let result = self.template()?;
        let flags = if matches!(result, Template::Quad { .. }) && self.eat("with") {
            Some(self.rust_until(";")?)
        } else {
            self.expect(";")?;
            None
        };
        Ok(Rule { identity, pattern, guard, result, flags })
    }

    /// A line of `///` comment, which reaches a macro as `#[doc = "text"]`.
    fn comment(&mut self) -> Option<Literal> {
        if !self.eat("#") {
            return None;
        }
        match self.group(Delimiter::Bracket)?.stream().into_iter().last()? {
            TokenTree::Literal(text) => Some(text),
            _ => None,
        }
    }

    fn pattern(&mut self) -> Result<Pattern, Error> {
        if let Some(group) = self.group(Delimiter::Parenthesis) {
            return Parser::inside(&group).quad_or_view();
        }
        if let Some(group) = self.group(Delimiter::Bracket) {
            let mut inner = Parser::inside(&group);
            let name = inner.name()?;
            if inner.is_done() {
                return Ok(Pattern::Integer(name));
            }
            inner.expect(":")?;
            inner.expect("f64")?;
            return Ok(Pattern::Float(name));
        }
        if let Some(number) = self.number() {
            return Ok(Pattern::Number(number));
        }
        let name = self.name()?;
        Ok(if self.eat("@") { Pattern::Named(name, Box::new(self.pattern()?)) } else { Pattern::Value(name) })
    }

    fn quad_or_view(&mut self) -> Result<Pattern, Error> {
        let head = self.name()?;
        if !is_capitalised(&head) && !self.eat(":") {
            return Ok(Pattern::View(head, Box::new(self.pattern()?)));
        }
        self.next = 0;
        Ok(Pattern::Quad(self.quad_pattern()?))
    }

    fn quad_pattern(&mut self) -> Result<QuadPattern, Error> {
        let mut first = self.name()?;
        let mut op_name = None;
        if self.eat(":") {
            op_name = Some(first);
            first = self.name()?;
        }
        let ops = if first.to_string().contains(char::is_lowercase) {
            let mut listed = vec![first];
            while self.eat("|") {
                listed.push(self.name()?);
            }
            Ops::Listed(listed)
        } else {
            Ops::Class(first)
        };
        let mut operands = vec![self.pattern()?];
        while !self.is_done() {
            operands.push(self.pattern()?);
        }
        Ok(QuadPattern { op_name, ops, operands })
    }

    fn template(&mut self) -> Result<Template, Error> {
        if let Some(group) = self.group(Delimiter::Parenthesis) {
            return Parser::inside(&group).quad_template();
        }
        if let Some(group) = self.group(Delimiter::Bracket) {
            return Ok(Template::Integer(group.stream()));
        }
        if let Some(group) = self.group(Delimiter::Brace) {
            return Ok(Template::Value(group.stream()));
        }
        if let Some(number) = self.number() {
            return Ok(Template::Integer(number));
        }
        let name = self.name()?;
        Ok(Template::Value(quote!(#name)))
    }

    fn quad_template(&mut self) -> Result<Template, Error> {
        let op = match self.group(Delimiter::Brace) {
            Some(group) => group.stream(),
            None => {
                let name = self.name()?;
                if is_capitalised(&name) { quote!(Op::#name) } else { quote!(#name) }
            }
        };
        let converts_to = if self.eat("<") { Some(self.rust_until(">")?) } else { None };
        let mut operands = vec![self.template()?];
        while !self.is_done() {
            operands.push(self.template()?);
        }
        Ok(Template::Quad { op, converts_to, operands })
    }

    fn is_done(&self) -> bool {
        self.next == self.tokens.len()
    }

    fn fail<T>(&self, expected: &str) -> Result<T, Error> {
        let span = self.tokens.get(self.next).map_or(self.end, TokenTree::span);
        Err(Error { span, message: format!("expected {expected}") })
    }

    /// Steps over a word or a symbol, if it comes next.
    fn eat(&mut self, text: &str) -> bool {
        let (found, count) = match &self.tokens[self.next..] {
            [TokenTree::Punct(first), TokenTree::Punct(second), ..]
                if text.len() == 2 && first.spacing() == Spacing::Joint =>
            {
                (format!("{first}{second}"), 2)
            }
            [TokenTree::Punct(symbol), ..] => (symbol.to_string(), 1),
            [TokenTree::Ident(word), ..] => (word.to_string(), 1),
            _ => return false,
        };
        if found == text {
            self.next += count;
        }
        found == text
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.eat(text) { Ok(()) } else { self.fail(&format!("`{text}`")) }
    }

    fn name(&mut self) -> Result<Ident, Error> {
        let Some(TokenTree::Ident(name)) = self.tokens.get(self.next).cloned() else { return self.fail("a name") };
        self.next += 1;
        Ok(name)
    }

    fn number(&mut self) -> Option<TokenStream> {
        let count = match &self.tokens[self.next..] {
            [TokenTree::Literal(_), ..] => 1,
            [TokenTree::Punct(sign), TokenTree::Literal(_), ..] if sign.as_char() == '-' => 2,
            _ => return None,
        };
        self.next += count;
        Some(self.tokens[self.next - count..self.next].iter().cloned().collect())
    }

    fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        match self.tokens.get(self.next).cloned() {
            Some(TokenTree::Group(group)) if group.delimiter() == delimiter => {
                self.next += 1;
                Some(group)
            }
            _ => None,
        }
    }

    /// The tokens before `end`, which is stepped over too.
    fn rust_until(&mut self, end: &str) -> Result<TokenStream, Error> {
        let mut rust = TokenStream::new();
        while !self.eat(end) {
            if self.is_done() {
                return self.fail(&format!("`{end}`"));
            }
            rust.extend([self.tokens[self.next].clone()]);
            self.next += 1;
        }
        Ok(rust)
    }
}

fn is_capitalised(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}
