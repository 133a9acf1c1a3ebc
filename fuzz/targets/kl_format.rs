#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !klc_fuzz::formatting::keeps_its_promises(bytes) {
        klc_fuzz::formatting::keeps_them_for_a_program(bytes);
    }
});
