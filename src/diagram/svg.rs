//! Pictures as SVG.

use super::geometry::Point;
use super::labels::{half_size, plain};
use super::picture::{FONT_SIZE, Label, Oval, Picture, Stroke};
use crate::derivation::{Term, chopped, visible};
use itertools::Itertools;
use std::borrow::Cow;

pub(super) const INK: &str = "#1a1a1a";
const ACCENT: &str = "#b3261e";
const LINE_HEIGHT: f64 = 1.4 * FONT_SIZE;
/// Characters in a line of a caption.
const CAPTION: usize = 72;

/// A user's text as the content or an attribute of an SVG or HTML element.
pub fn escape_xml(text: &str) -> Cow<'_, str> {
    let text = visible(text);
    if !text.contains(['&', '<', '>', '"', '\'', '\u{fffe}', '\u{ffff}']) {
        return text;
    }
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let text = text.replace('"', "&quot;").replace('\'', "&#39;");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").into()
}

impl Picture {
    /// An `svg` element for a page, which shows the notes itself.
    pub fn svg(&self, title: &str) -> String {
        element(self.size, title, &self.shapes())
    }

    /// A whole image, with the notes under the picture.
    pub fn svg_file(&self, title: &str) -> String {
        let notes = self.notes.iter().map(ToString::to_string).collect_vec();
        captioned(self.size, title, &self.shapes(), &notes)
    }

    fn shapes(&self) -> String {
        let (strokes, ovals) = (self.strokes.iter().map(stroke), self.ovals.iter().map(oval));
        strokes.chain(ovals).chain(self.labels.iter().map(label)).collect()
    }
}

/// An image on white, with lines of text under its shapes.
pub(super) fn captioned(size: Point, title: &str, shapes: &str, notes: &[String]) -> String {
    let lines = notes.iter().flat_map(|note| caption_lines(note)).collect_vec();
    let width = lines.iter().map(|line| 2.0 * half_size(line).x + 8.0).fold(size.x, f64::max);
    let shift = (width - size.x) / 2.0;
    let mut body = String::from("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    body += &format!("<g transform=\"translate({shift:.1})\">\n{shapes}</g>\n");
    let mut height = size.y;
    for line in &lines {
        body += &text(Point::new(width / 2.0, height + 0.7 * LINE_HEIGHT), "", &escape_xml(line));
        height += LINE_HEIGHT;
    }
    element(Point::new(width, height + if lines.is_empty() { 0.0 } else { 8.0 }), title, &body)
}

fn caption_lines(note: &str) -> Vec<String> {
    let fits = |line: &str, word: &str| line.chars().count() + word.chars().count() <= CAPTION;
    let words = note.split_inclusive(' ').flat_map(|word| chopped(word, CAPTION));
    words
        .coalesce(
            |line, word| if fits(&line, &word) { Ok(line + &word) } else { Err((line, word)) },
        )
        .collect()
}

fn element(Point { x, y }: Point, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{x:.0}\" height=\"{y:.0}\" \
         viewBox=\"0 0 {x:.0} {y:.0}\" fill=\"{INK}\" text-anchor=\"middle\" font-size=\"{FONT_SIZE}\" \
         font-family=\"'Latin Modern Roman', 'Times New Roman', Times, serif\">\n\
         <title>{}</title>\n{body}</svg>\n",
        escape_xml(title)
    )
}

fn pen(marked: bool) -> (&'static str, f64) {
    if marked { (ACCENT, 2.0) } else { (INK, 1.0) }
}

fn pair(point: &Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}

fn stroke(stroke: &Stroke) -> String {
    let ((colour, width), [start, rest @ ..]) = (pen(stroke.marked), stroke.curve.0);
    let path = format!("M{} C{}", pair(&start), rest.iter().map(pair).format(" "));
    let heads = stroke.heads.iter().map(|head| {
        format!("<polygon points=\"{}\" fill=\"{colour}\"/>", head.iter().map(pair).format(" "))
    });
    let pen = format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"");
    format!("<path d=\"{path}\" {pen}/>{}\n", heads.format(""))
}

fn oval(oval: &Oval) -> String {
    let ((colour, width), centre, half) = (pen(oval.marked), oval.bounds.centre, oval.bounds.half);
    let fill = if oval.marked { "#fbe9e7" } else { "#f4f5f7" };
    format!(
        "<ellipse cx=\"{:.1}\" cy=\"{:.1}\" rx=\"{:.1}\" ry=\"{:.1}\" fill=\"{fill}\" \
         stroke=\"{colour}\" stroke-width=\"{width}\"/>\n",
        centre.x, centre.y, half.x, half.y
    )
}

fn label(label: &Label) -> String {
    let ([Point { x, y }, _], size) = (label.bounds.corners(), label.bounds.half * 2.0);
    let (width, height) = (size.x, size.y);
    let blank = format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"#fff\"/>"
    );
    let colour = if label.marked { format!(" fill=\"{ACCENT}\"") } else { String::new() };
    let words = plain(&label.term);
    let is_formula = matches!(label.term, Term::Known(..) | Term::Subscript(..));
    let content = if is_formula { italicized(&words) } else { escape_xml(&words).into() };
    let text = text(label.bounds.centre, &colour, &content);
    if label.backed { blank + &text } else { text }
}

/// A formula with its letters in italics.
fn italicized(formula: &str) -> String {
    let run = |(is_name, run): (bool, String)| match is_name {
        true => format!("<tspan font-style=\"italic\">{}</tspan>", escape_xml(&run)),
        false => escape_xml(&run).into(),
    };
    let runs = formula.chars().chunk_by(|c| c.is_alphabetic());
    runs.into_iter().map(|(is_name, letters)| run((is_name, letters.collect()))).collect()
}

fn text(centre: Point, attributes: &str, content: &str) -> String {
    let (x, y) = (centre.x, centre.y + 0.3 * FONT_SIZE);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{attributes}>{content}</text>\n")
}
