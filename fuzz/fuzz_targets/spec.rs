//! The parser, the evaluator, the formatter, and what an editor shows.
#![no_main]

use chaincheck::Span;
use chaincheck::editor::Analysis;
use chaincheck_fuzz::{follow_up, job};

fn edit(source: &str) {
    let analysis = Analysis::new(source, &job());
    let cursor = source.floor_char_boundary(source.len() * (source.len() % 17) / 16) as u32;
    analysis.tokens();
    analysis.outline();
    analysis.hints(Span::new(0, source.len()));
    analysis.hover(cursor);
    analysis.complete(cursor);
    if let Ok(tidy) = chaincheck::format(source) {
        assert_eq!(chaincheck::format(&tidy).ok(), Some(tidy), "formatting again changes nothing");
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let run = || match source.len() % 4 {
        0 => edit(source),
        _ => follow_up(&job().check(source)),
    };
    chaincheck::with_threads(run, || ()).unwrap();
});
