//! The C front end.

pub mod preprocess;
