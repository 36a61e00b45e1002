//! The text of every worked example, with the input above the output.

use crate::explain::Detail;
use crate::report::Status;
use crate::tests::explain::{checked, derivations, text};
use std::path::Path;

fn snapshot(path: &Path) -> String {
    let source = std::fs::read_to_string(path).unwrap();
    let report = checked(&source);
    assert_eq!(report.status(), Status::Ok, "{}", path.display());
    derivations(&report, Detail::Full);
    format!("{source}\n{}\n\n{}", "-".repeat(100), text(&source, Default::default()))
}

#[test]
fn specs() {
    insta::glob!("../../../specs", "*.chain", |path| insta::assert_snapshot!(snapshot(path)));
}

/// Arguments that no worked example happens to need.
#[test]
fn cases() {
    insta::glob!("cases/*.chain", |path| insta::assert_snapshot!(snapshot(path)));
}
