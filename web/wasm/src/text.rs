//! Places in a text: bytes for the library, UTF-16 units for the editor.

use chaincheck::{Diagnostic, Severity, Span};
use serde_json::{Value, json};

/// The offsets in bytes and in units after each character that is not ASCII.
pub struct Text(Vec<(u32, u32)>);

impl Text {
    pub fn new(text: &str) -> Self {
        let (mut bytes, mut units, mut marks) = (0, 0, vec![(0, 0)]);
        for character in text.chars() {
            bytes += character.len_utf8() as u32;
            units += character.len_utf16() as u32;
            marks.extend((!character.is_ascii()).then_some((bytes, units)));
        }
        Self(marks)
    }

    pub fn units(&self, offset: u32) -> u32 {
        let (bytes, units) = self.0[self.0.partition_point(|mark| mark.0 <= offset) - 1];
        units + offset - bytes
    }

    pub fn bytes(&self, offset: u32) -> u32 {
        let (bytes, units) = self.0[self.0.partition_point(|mark| mark.1 <= offset) - 1];
        bytes + offset - units
    }

    /// A range with the text that goes with it.
    pub fn marked(&self, span: Span, text: &str) -> Value {
        json!({ "from": self.units(span.start), "to": self.units(span.end), "text": text })
    }

    pub fn problem(&self, found: &Diagnostic) -> Value {
        let all = |marks: &[(Span, String)]| -> Value {
            marks.iter().map(|(span, text)| self.marked(*span, text)).collect()
        };
        let fixes =
            found.fixes.iter().map(|fix| json!({ "title": fix.title, "edits": all(&fix.edits) }));
        let severity = match found.severity {
            Severity::Error => "error",
            Severity::Failure => "failure",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        json!({
            "code": found.code, "severity": severity, "message": found.message,
            "labels": all(&found.labels), "working": found.working, "help": found.help,
            "fixes": fixes.collect::<Value>(),
        })
    }
}
