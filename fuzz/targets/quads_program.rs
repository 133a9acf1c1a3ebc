#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::programs::quads_keep_their_meaning(bytes));
