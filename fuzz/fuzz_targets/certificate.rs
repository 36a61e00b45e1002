//! The verifier, and the statements that it prints.
#![no_main]

use chaincheck::explain::{Detail, Explainer};
use chaincheck::proof::Verdict;
use chaincheck::proof::certificate::{Verified, verify};
use chaincheck_fuzz::budget;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if let Ok(Verified { log, goals }) = verify(json.into(), &budget()) {
        let explainer = Explainer::new(&log, Detail::Normal);
        for goal in goals.iter().filter(|goal| goal.verdict != Some(Verdict::Undecided)) {
            explainer.statement(goal.node).to_string();
        }
    }
});
