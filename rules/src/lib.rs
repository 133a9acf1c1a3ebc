//! The `rules!` macro, which turns rewrite rules into Rust. `src/opt/rules/mod.rs` describes the language.
//!
//! It is a compiler in small: `parse.rs` reads tokens into trees, and `generate.rs` writes code for them.

mod generate;
mod parse;

use proc_macro::TokenStream;
use quote::quote_spanned;

#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    match parse::family(input.into()) {
        Ok(family) => generate::family(&family).into(),
        Err(parse::Error { span, message }) => quote_spanned!(span => compile_error!(#message);).into(),
    }
}
