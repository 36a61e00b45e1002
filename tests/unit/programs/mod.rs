//! Kernels as programs, families, compositions and reachable states.

mod compositions;
mod enumeration;
mod meaning;
mod reachable;

use crate::{Checked, Options, Status};

/// Every claim must come out as the file says, and its certificate must verify against it.
#[track_caller]
fn passes(source: &str) -> Checked {
    let checked = crate::check(source, &Options::default());
    assert_eq!(checked.status(), Status::Ok, "{source}\n{:#?}", checked.diagnostics());
    let verified = crate::verify(checked.certificate().unwrap(), Some(&checked));
    verified.unwrap_or_else(|why| panic!("{source}\n{why}"));
    checked
}

#[test]
fn samplers_from_the_literature_keep_their_targets_and_their_bugs_are_found() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/unit/programs/samplers");
    for file in std::fs::read_dir(folder).unwrap() {
        passes(&std::fs::read_to_string(file.unwrap().path()).unwrap());
    }
}
