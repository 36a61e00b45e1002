//! The body of a kernel written as a program. The length picks listed or reachable states.
#![no_main]

use chaincheck_fuzz::{follow_up, job};

libfuzzer_sys::fuzz_target!(|body: &str| {
    let states = if body.len() % 2 == 0 { "in 0..3" } else { "reachable from 0" };
    let spec = format!("states x {states}\nkernel K from x {{\n{body}\n}}\ncheck reversible(K)\n");
    chaincheck::with_threads(|| follow_up(&job().check(spec)), || ()).unwrap();
});
