//! The Lean export: its text, and that Lean accepts it exactly when it is true.

mod accepted;
mod text;

/// The export of a spec whose claims all come out as it says.
fn export(source: &str) -> crate::common::Output {
    crate::common::check(source, &["--format", "lean"]).exits(0)
}

/// The part of an export that is about the spec.
fn body(export: &str) -> &str {
    &export[export.find("namespace Spec").unwrap()..]
}
