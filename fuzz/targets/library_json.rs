#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::parsers::json_agrees(bytes));
