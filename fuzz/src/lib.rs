//! What the fuzz targets share.

mod words;

use chaincheck::{Answers, Checked, DiagramFormat, Format, Job, Limits, Options, Printer, Style};
use chaincheck_audit::Fault;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    words::mutate(data, size, most, seed)
});

/// Limits so small that any slow input has found work that nothing pays for.
pub fn job() -> Job {
    let limits = Limits { states: 200, transitions: 2000, bits: 20_000, memory: 20, work: 5 };
    Job::new(&Options { limits, ..Options::default() })
}

/// A result can be printed, and if its source is valid, its certificate is accepted.
/// The fuzzer's panic hook aborts, so a panic that `check` would contain is still found.
pub fn follow_up(checked: &Checked) {
    // The length of the text picks one more way to print it.
    let pick = checked.render(Format::Text).len();
    let format = Format::ALL[pick % Format::ALL.len()];
    let answers = [Answers::Show, Answers::Hide, Answers::Key][pick % 3];
    let style = Style { answers, standalone: format.is_typeset(), ..format.into() };
    checked.render(style);
    Printer::new(style, 1).messages(checked);
    if let Ok(json) = checked.certificate() {
        chaincheck::verify(&*json, Some(checked)).expect("it is honest");
        audit(&json);
        let _ = checked.draw(None, DiagramFormat::Svg, pick.is_multiple_of(5));
    }
}

/// The second checker finds nothing wrong in a certificate that `verify` has accepted.
pub fn audit(json: &[u8]) {
    if let Err(Fault::Wrong(why)) = chaincheck_audit::audit(json, 2_000_000) {
        panic!("the second checker disagrees: {why}");
    }
}
