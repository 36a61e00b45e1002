//! Ranges and diagnostics, as the page takes them.

use chaincheck::editor::Utf16;
use chaincheck::{Diagnostic, Span};
use serde_json::{Value, json};

/// A range with the text that goes with it.
pub fn mark(places: &Utf16, span: Span, text: &str) -> Value {
    json!({ "from": places.units(span.start), "to": places.units(span.end), "text": text })
}

pub fn problems(places: &Utf16, diagnostics: &[Diagnostic]) -> Value {
    let all = |marks: &[(Span, String)]| -> Value {
        marks.iter().map(|(span, text)| mark(places, *span, text)).collect()
    };
    let problem = |found: &Diagnostic| {
        let fixes =
            found.fixes.iter().map(|fix| json!({ "title": fix.title, "edits": all(&fix.edits) }));
        json!({
            "code": found.code, "severity": found.severity.name(), "message": found.message,
            "labels": all(&found.labels), "working": found.working, "help": found.help,
            "fixes": fixes.collect::<Value>(),
        })
    };
    diagnostics.iter().map(problem).collect()
}
