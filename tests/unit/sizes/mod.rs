//! Chains whose size is a parameter, from their text to their certificates.

mod agreement;
mod claims;
mod faults;
mod witnesses;

use super::countable::{check, passes, saved, verdicts};

/// A file about the states `0..N`, for every N from 1 on.
fn sized(rest: &str) -> String {
    format!("param N in naturals\nassume N >= 1\nstates k in 0..N\n{rest}")
}

const URN: &str = "kernel K { k -> k + 1: (N - k) / N, k - 1: k / N }";
const FAIR: &str =
    "kernel K { k -> k + 1: 1/2 if 0 < k < N; k -> k - 1: 1/2 if 0 < k < N; k -> k: rest }";
