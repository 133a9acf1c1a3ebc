#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::assembly::shows_or_explains(bytes));
