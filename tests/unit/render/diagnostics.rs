//! Diagnostics in a terminal.

use crate::diagnostic::{Code, Diagnostic, Lines, Span};
use crate::render::diagnostic::drawn;

const CODE: Code = Code { name: "example", explanation: "" };

fn labelled(source: &str, words: &[&str]) -> String {
    let label = |found: Diagnostic, word: &&str| {
        let start = source.find(word).unwrap();
        found.label(Span::new(start, start + word.len()), "here")
    };
    let found = words.iter().fold(Diagnostic::error(&CODE, "wrong").help("mend it"), label);
    drawn(&found, "a.chain", &Lines::new(source), false)
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let source = "π one\ntwo\n\tthree\nfour";
    let expected = labelled(source, &["one", "three"]);
    insta::assert_snapshot!(expected);
    for variant in
        [source.replace('\n', "\r\n"), source.replace('\n', "\r"), format!("\u{feff}{source}")]
    {
        assert_eq!(labelled(&variant, &["one", "three"]), expected);
    }
}

#[test]
fn a_long_line_is_clipped_around_its_labels_and_keeps_its_column() {
    let filler = "é, ".repeat(100_000);
    let shown = labelled(&format!("{filler}first{filler}second{filler}"), &["first", "second"]);
    assert!(shown.contains("a.chain:1:300001") && shown.contains("second"), "{shown}");
    assert!(shown.lines().all(|line| line.chars().count() < 140), "{shown}");
}

#[test]
fn any_span_can_be_shown() {
    let source = "é\r\n\n雨 a\n";
    for (start, end) in (0..16).flat_map(|start| (start..16).map(move |end| (start, end))) {
        let found = Diagnostic::error(&CODE, "wrong").label(Span::new(start, end), "here");
        assert!(
            drawn(&found, "a.chain", &Lines::new(source), false).contains("a.chain:"),
            "{start}..{end}"
        );
    }
}
