//! State diagrams, laid out and drawn with no outside program.

use crate::report::Report;
use std::borrow::Cow;

/// A way to write a diagram by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Svg,
    /// For Graphviz, which makes its own layout.
    Dot,
}

/// Why a file cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    #[error("drawing is not supported yet")]
    Unsupported,
}

/// Draws a kernel of a file. With `flows` the arrows carry π(i)·K(i, j).
pub fn draw(
    _: &Report,
    _kernel: Option<&str>,
    _: Format,
    _flows: bool,
) -> Result<String, DrawError> {
    Err(DrawError::Unsupported)
}

/// A user's text as the content or an attribute of an SVG or HTML element.
pub fn escape_xml(text: &str) -> Cow<'_, str> {
    let text = crate::derivation::visible(text);
    if !text.contains(['&', '<', '>', '"', '\'', '\u{fffe}', '\u{ffff}']) {
        return text;
    }
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;")
        .replace('\'', "&#39;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        .into()
}
