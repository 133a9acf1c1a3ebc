#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::assembly::assembles_or_explains(bytes));
