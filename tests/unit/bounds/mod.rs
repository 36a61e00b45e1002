//! Proved digits: bounds hold the exact value, and settle only what it would.

mod enclosing;
mod settling;
mod systems;

use crate::{Checked, Options, Status};

/// Unless the file is invalid, its certificate must verify against it.
#[track_caller]
fn check(source: &str) -> Checked {
    let checked = crate::check(source, &Options::default());
    if checked.status() != Status::Error {
        let verified = crate::verify(checked.certificate().unwrap(), Some(&checked));
        verified.unwrap_or_else(|why| panic!("{source}\n{why}"));
    }
    checked
}
