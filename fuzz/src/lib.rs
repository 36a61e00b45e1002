//! What the fuzz targets share.

use chaincheck::{Checked, Format, Job, Limits, Options, Printer};

/// Limits so small that any slow input has found work that nothing pays for.
pub fn job() -> Job {
    let limits = Limits { states: 200, transitions: 2000, bits: 20_000, memory: 20, work: 5 };
    Job::new(&Options { limits, ..Options::default() })
}

/// A result can be printed, and if its source is valid, its certificate is accepted.
/// The fuzzer's panic hook aborts, so a panic that `check` would contain is still found.
pub fn follow_up(checked: &Checked) {
    checked.render(Format::Text);
    Printer::new(Format::Text.into(), 1).messages(checked);
    if let Ok(json) = checked.certificate() {
        chaincheck::verify(json, Some(checked)).expect("it is honest");
    }
}
