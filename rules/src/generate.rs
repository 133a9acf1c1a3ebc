//! Writes each rule twice: as code that applies it, and as data for the index and for the test.
//!
//! The code for `(Sub (Add x y) x) => y` is, but for its names:
//!
//! ```text
//! let [v1, v2] = rewriter.operands(quad);
//! let q3 = rewriter.def(v1);
//! if matches!(q3.op, Op::Add) {
//!     for [v4, v5] in rewriter.operands_each_way(&q3) {
//!         let x = v4;
//!         let y = v5;
//!         if x == v2 {
//!             return Some(y);
//! ```

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::parse::{Family, Ops, Pattern, QuadPattern, Rule, Template};

pub fn family(family: &Family) -> TokenStream {
    let Family { name, condition, rules } = family;
    let descriptions = rules.iter().map(describe_rule);
    let (numbers, bodies) = (0..rules.len(), rules.iter().map(rule));
    quote! {
        pub(super) struct #name;

        impl Family for #name {
            const RULES: &'static [Rule] = &[#(#descriptions),*];

            #[inline]
            fn works_on(ty: Type) -> bool {
                #condition
            }

            #[inline(always)]
            fn try_rule<C: Code>(number: u32, rewriter: &mut Rewriter<C>, quad: &Quad, to: Type) -> Option<Value> {
                let ty = quad.ty;
                let width = i64::from(ty.bits());
                match number as usize {
                    #(#numbers => { #bodies })*
                    _ => {}
                }
                None
            }
        }
    }
}

fn describe_rule(rule: &Rule) -> TokenStream {
    let (identity, pattern) = (&rule.identity, describe_quad(&rule.pattern));
    quote!(Rule { identity: #identity, pattern: #pattern })
}

fn describe_quad(pattern: &QuadPattern) -> TokenStream {
    let operands = pattern.operands.iter().map(describe);
    let ops = match &pattern.ops {
        Ops::Listed(ops) => quote!(&[#(Op::#ops),*]),
        Ops::Class(class) => quote!(#class),
    };
    quote!(QuadPattern { ops: #ops, operands: &[#(#operands),*] })
}

fn describe(pattern: &Pattern) -> TokenStream {
    match pattern {
        Pattern::Value(name) => quote!(Pattern::Value(stringify!(#name))),
        Pattern::Integer(name) => quote!(Pattern::Integer(stringify!(#name))),
        Pattern::Float(name) => quote!(Pattern::Float(stringify!(#name))),
        Pattern::Number(number) => quote!(Pattern::Number(#number)),
        Pattern::Named(_, inner) => describe(inner),
        Pattern::View(_, inner) => {
            let inner = describe(inner);
            quote!(Pattern::View(&#inner))
        }
        Pattern::Quad(quad) => {
            let quad = describe_quad(quad);
            quote!(Pattern::Quad(#quad))
        }
    }
}

fn rule(rule: &Rule) -> TokenStream {
    let mut writer = Writer::default();
    // The index has seen to the op of the root, and the caller tries its operands both ways round.
    writer.match_operands(&rule.pattern, &quote!(quad), Order::AsWritten);
    if let Some(guard) = &rule.guard {
        let guard = with_methods(guard);
        writer.open(quote!(if #guard));
    }
    let result = writer.build(&rule.result, &quote!(to), rule.flags.as_ref());
    let mut code = quote!(return Some(#result););
    for line in writer.lines.iter().rev() {
        code = match line {
            Line::Statement(statement) => quote!(#statement #code),
            Line::Opening(opening) => quote!(#opening { #code }),
        };
    }
    code
}

enum Line {
    Statement(TokenStream),
    /// An `if` or a `for`, whose body is all the lines that follow.
    Opening(TokenStream),
}

#[derive(PartialEq)]
enum Order {
    AsWritten,
    EitherIfItCommutes,
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    /// The names that the pattern has given so far.
    bound: Vec<Ident>,
    temporaries: usize,
}

impl Writer {
    fn state(&mut self, statement: TokenStream) {
        self.lines.push(Line::Statement(statement));
    }

    fn open(&mut self, opening: TokenStream) {
        self.lines.push(Line::Opening(opening));
    }

    fn new_name(&mut self) -> Ident {
        self.temporaries += 1;
        format_ident!("t{}", self.temporaries)
    }

    /// Has `rust` computed now, and gives the name of its result.
    fn compute(&mut self, rust: TokenStream) -> Ident {
        let name = self.new_name();
        self.state(quote!(let #name = #rust;));
        name
    }

    /// The first use of a name defines it, and the others must agree.
    fn bind(&mut self, name: &Ident, value: TokenStream) {
        if self.bound.contains(name) {
            self.open(quote!(if #name == #value));
        } else {
            self.bound.push(name.clone());
            self.state(quote!(let #name = #value;));
        }
    }

    fn match_value(&mut self, pattern: &Pattern, value: &Ident) {
        match pattern {
            Pattern::Value(name) if name == "_" => {}
            Pattern::Value(name) => self.bind(name, quote!(#value)),
            Pattern::Integer(name) => self.match_constant(name, quote!(rewriter.as_integer(#value))),
            Pattern::Float(name) => self.match_constant(name, quote!(rewriter.as_float(#value))),
            Pattern::Number(number) => self.open(quote!(if rewriter.as_integer(#value) == Some(#number))),
            Pattern::Named(name, inner) => {
                self.bind(name, quote!(#value));
                self.match_value(inner, value);
            }
            Pattern::View(view, inner) => {
                let seen = self.compute(quote!(rewriter.#view(#value, ty)));
                self.match_value(inner, &seen);
            }
            Pattern::Quad(quad) => {
                let def = self.compute(quote!(&rewriter.def(#value)));
                self.open(match &quad.ops {
                    Ops::Listed(ops) => quote!(if matches!(#def.op, #(Op::#ops)|*)),
                    Ops::Class(class) => quote!(if #class.contains(&#def.op)),
                });
                // Constants have been put on the right, so a pattern with one need not be turned round.
                let has_constant = quad.operands.iter().any(is_constant);
                let order = if has_constant { Order::AsWritten } else { Order::EitherIfItCommutes };
                self.match_operands(quad, &quote!(#def), order);
            }
        }
    }

    fn match_constant(&mut self, name: &Ident, read: TokenStream) {
        let constant = self.new_name();
        self.open(quote!(if let Some(#constant) = #read));
        self.bind(name, quote!(#constant));
    }

    fn match_operands(&mut self, pattern: &QuadPattern, quad: &TokenStream, order: Order) {
        if let Some(name) = &pattern.op_name {
            self.bind(name, quote!(#quad.op));
        }
        let values: Vec<Ident> = pattern.operands.iter().map(|_| self.new_name()).collect();
        match values.len() {
            1 => self.state(quote!(let [#(#values)*, _] = rewriter.operands(#quad);)),
            2 if order == Order::AsWritten => self.state(quote!(let [#(#values),*] = rewriter.operands(#quad);)),
            2 => self.open(quote!(for [#(#values),*] in rewriter.operands_each_way(#quad))),
            _ => self.state(quote!(let [#(#values),*] = rewriter.operands_of_select(#quad);)),
        }
        for (operand, value) in pattern.operands.iter().zip(&values) {
            self.match_value(operand, value);
        }
    }

    /// Writes the code that makes `template`, whose type is `ty` if it is a constant. Gives the name of the value.
    fn build(&mut self, template: &Template, ty: &TokenStream, flags: Option<&TokenStream>) -> Ident {
        let (op, converts_to, operands) = match template {
            Template::Value(rust) => return self.compute(with_methods(rust)),
            Template::Integer(rust) => {
                let number = self.compute(with_methods(rust));
                return self.compute(quote!(rewriter.integer(#ty, #number)));
            }
            Template::Quad { op, converts_to, operands } => (with_methods(op), converts_to, operands),
        };
        let values = self.build_operands(operands);
        let flags = flags.map_or(quote!(Flags::empty()), with_methods);
        let flags = self.compute(flags);
        self.compute(match (&values[..], converts_to) {
            ([value], Some(to)) => quote!(rewriter.convert(#op, #value, #to)),
            ([value], None) => quote!(rewriter.unary(#op, #value, #flags)),
            ([left, right], _) => quote!(rewriter.binary(#op, #left, #right, #flags)),
            _ => quote!(rewriter.select(#(#values),*)),
        })
    }

    /// A constant takes the type of the operand beside it, so constants are made last.
    fn build_operands(&mut self, operands: &[Template]) -> Vec<Ident> {
        let mut ty = quote!(ty);
        let mut made = Vec::new();
        for operand in operands {
            if matches!(operand, Template::Integer(_)) {
                made.push(None);
            } else {
                let value = self.build(operand, &ty, None);
                ty = quote!(#value.ty);
                made.push(Some(value));
            }
        }
        let finish = |(operand, made): (_, Option<Ident>)| made.unwrap_or_else(|| self.build(operand, &ty, None));
        operands.iter().zip(made).map(finish).collect()
    }
}

fn is_constant(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Integer(_) | Pattern::Float(_) | Pattern::Number(_) => true,
        Pattern::Named(_, inner) => is_constant(inner),
        _ => false,
    }
}

/// Turns each call of a bare name, such as `is_bool(x)`, into a call of the rewriter's method.
fn with_methods(rust: &TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = rust.clone().into_iter().collect();
    let mut result = TokenStream::new();
    for (place, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let mut rewritten = Group::new(group.delimiter(), with_methods(&group.stream()));
                rewritten.set_span(group.span());
                result.extend(quote!(#rewritten));
            }
            TokenTree::Ident(name) if is_bare_call(&tokens, place) => result.extend(quote!(rewriter.#name)),
            _ => result.extend(quote!(#token)),
        }
    }
    result
}

fn is_bare_call(tokens: &[TokenTree], place: usize) -> bool {
    let name = tokens[place].to_string();
    let is_function = name.starts_with(char::is_lowercase) && !matches!(name.as_str(), "if" | "let");
    let is_called =
        matches!(tokens.get(place + 1), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
    let is_qualified =
        matches!(tokens[..place].last(), Some(TokenTree::Punct(before)) if matches!(before.as_char(), '.' | ':'));
    is_function && is_called && !is_qualified
}
