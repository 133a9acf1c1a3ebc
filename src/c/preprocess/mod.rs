//! The C lexer and preprocessor.
