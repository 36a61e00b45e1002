//! The verifier, the statements that it prints, and the second checker.
#![no_main]

use chaincheck_fuzz::{audit, job};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if job().verify(json.into(), None).is_ok() {
        audit(json);
    }
});
