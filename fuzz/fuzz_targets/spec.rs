//! The parser and the evaluator.
#![no_main]

use chaincheck_fuzz::{follow_up, job};

libfuzzer_sys::fuzz_target!(|source: &str| {
    chaincheck::with_threads(|| follow_up(&job().check(source)), || ()).unwrap();
});
