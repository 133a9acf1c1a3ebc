#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| klc_fuzz::programs::kl_runs_as_evaluated(bytes));
