#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::parsers::big_integers_agree(bytes));
