//! Pictures as SVG.

use super::geometry::Point;
use super::labels::{half_size, plain};
use super::picture::{FONT_SIZE, Label, Oval, Picture, Stroke};
use crate::derivation::{Phrase, Term, chopped, visible};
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
    /// An `svg` element for a page, which shows the notes itself. It is drawn in the colour of the
    /// text around it, on no background, so it stays visible however the page is coloured.
    pub fn svg(&self, title: &str) -> String {
        element(self.size, title, &self.shapes())
    }

    /// A whole image, with the notes under the picture.
    pub fn svg_file(&self, title: &str) -> String {
        let phrase = |phrase: &Phrase| match phrase {
            Phrase::Words(words) => words.to_string(),
            Phrase::Math(term) => plain(term),
        };
        let notes = self.notes.iter().map(|note| note.0.iter().map(phrase).collect()).collect_vec();
        captioned(self.size, title, &self.shapes(), &notes)
    }

    fn shapes(&self) -> String {
        let arrows = self.strokes.chunk_by(|a, b| a.arrow == b.arrow).map(|strokes| {
            let own = self.labels.iter().filter(|label| label.arrow == Some(strokes[0].arrow));
            let shapes: String = strokes.iter().map(stroke).chain(own.map(label)).collect();
            group("move", strokes[0].marked, &shapes)
        });
        let ovals = self.ovals.iter().map(|node| group("state", node.marked, &oval(node)));
        let names = self.labels.iter().filter(|label| label.arrow.is_none()).map(label);
        arrows.chain(ovals).chain(names).collect()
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
        body += &text(Point::new(width / 2.0, height + 0.7 * LINE_HEIGHT), &escape_xml(line));
        height += LINE_HEIGHT;
    }
    let body = format!("<g color=\"{INK}\" fill=\"currentColor\">\n{body}</g>\n");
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

/// The size of the text is set within, so that a page can size the whole in its own ems.
fn element(Point { x, y }: Point, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{x:.0}\" height=\"{y:.0}\" \
         viewBox=\"0 0 {x:.0} {y:.0}\" fill=\"currentColor\" text-anchor=\"middle\" \
         font-family=\"'Latin Modern Roman', 'Times New Roman', Times, serif\">\n\
         <title>{}</title>\n<g font-size=\"{FONT_SIZE}\">\n{body}</g>\n</svg>\n",
        escape_xml(title)
    )
}

/// A renderer may resolve `currentColor` where it is written, so a new colour repeats the fill.
fn group(class: &str, marked: bool, shapes: &str) -> String {
    let pen = format!(" marked\" color=\"{ACCENT}\" fill=\"currentColor\" stroke-width=\"2");
    format!("<g class=\"{class}{}\">{}</g>\n", if marked { &pen } else { "" }, shapes.trim_end())
}

fn pair(point: &Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}

fn stroke(stroke: &Stroke) -> String {
    let [start, rest @ ..] = stroke.curve.0;
    let path = format!("M{} C{}", pair(&start), rest.iter().map(pair).format(" "));
    let head =
        |head: &[Point; 3]| format!("<polygon points=\"{}\"/>", head.iter().map(pair).format(" "));
    let heads = stroke.heads.iter().map(head).format("");
    format!("<path d=\"{path}\" fill=\"none\" stroke=\"currentColor\"/>{heads}")
}

fn oval(oval: &Oval) -> String {
    let (centre, half) = (oval.bounds.centre, oval.bounds.half);
    format!(
        "<ellipse cx=\"{:.1}\" cy=\"{:.1}\" rx=\"{:.1}\" ry=\"{:.1}\" fill-opacity=\"0.07\" \
         stroke=\"currentColor\"/>",
        centre.x, centre.y, half.x, half.y
    )
}

fn label(label: &Label) -> String {
    let words = plain(&label.term);
    let is_formula = matches!(label.term, Term::Known(..) | Term::Subscript(..));
    let content = if is_formula { italicized(&words) } else { escape_xml(&words).into() };
    text(label.bounds.centre, &content)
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

fn text(centre: Point, content: &str) -> String {
    let (x, y) = (centre.x, centre.y + 0.3 * FONT_SIZE);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\">{content}</text>\n")
}
