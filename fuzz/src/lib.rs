//! What the fuzz targets share.

use chaincheck::limits::{Budget, Limits};
use chaincheck::proof::certificate;
use chaincheck::render::{Options, Run};
use chaincheck::report::{Report, Status};

const LIMITS: Limits = Limits { states: 200, transitions: 2000, bits: 20_000, memory: 20, work: 5 };

/// Limits so small that any slow input has found work that nothing pays for.
pub fn budget() -> Budget {
    Budget::new(LIMITS)
}

/// A report can be printed, and if its file is valid, its certificate is accepted.
pub fn follow_up(report: &Report) {
    let run = Run::new(Options::default(), 1);
    run.file(0, "input", report, &mut std::io::sink()).expect("a sink takes anything");
    run.messages("input", report);

    let (goals, mut json) = (report.goals(), Vec::new());
    if report.status() != Status::Error
        && certificate::write(&report.log, &goals, &mut json).is_ok()
    {
        let verified = certificate::verify(json, &Budget::default()).expect("it is honest");
        certificate::same_statements(&verified, &report.log, &goals).expect("it is the same");
    }
}
