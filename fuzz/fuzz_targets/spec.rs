//! The parser and the evaluator.
#![no_main]

use chaincheck::eval;
use chaincheck_fuzz::{budget, follow_up};

libfuzzer_sys::fuzz_target!(|source: &str| {
    follow_up(&eval::check(source.into(), &eval::Options::default(), &budget()));
});
