//! The verifier, and the statements that it prints.
#![no_main]

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let _ = chaincheck_fuzz::job().verify(json.into(), None);
});
