#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::text::compiles_or_explains(bytes, klc::driver::Language::C));
