//! Pictures in TikZ.

use super::math;
use crate::diagram::{FONT_SIZE, Picture, Point};
use crate::render::math::Math;
use crate::render::typeset::PICTURE_TEXT;
use itertools::Itertools;

/// Ems to a unit of the picture, whose text is a little smaller than the page's.
const SCALE: f64 = PICTURE_TEXT / FONT_SIZE;

pub(super) fn tikz(picture: &Picture) -> String {
    let at = |point: &Point| format!("({:.1},{:.1})", point.x, point.y);
    let pen = |marked| if marked { "red!70!black,very thick" } else { "black" };
    let strokes = picture.strokes.iter().map(|stroke| {
        let (pen, [a, b, c, d]) = (pen(stroke.marked), stroke.curve.0.each_ref().map(at));
        let heads = stroke
            .heads
            .iter()
            .map(|head| format!(" \\fill[{pen}] {};", head.iter().map(at).format("--")));
        format!("\\draw[{pen}] {a} .. controls {b} and {c} .. {d};{}\n", heads.format(""))
    });
    let ovals = picture.ovals.iter().map(|oval| {
        let (centre, Point { x, y }) = (at(&oval.bounds.centre), oval.bounds.half);
        let (pen, fill) = (pen(oval.marked), if oval.marked { "red!8" } else { "black!4" });
        format!("\\draw[{pen},fill={fill}] {centre} ellipse ({x:.1} and {y:.1});\n")
    });
    let labels = picture.labels.iter().map(|label| {
        let pen = pen(label.marked);
        let (width, text) =
            (2.0 * label.bounds.half.x / FONT_SIZE, math(&Math::from(&label.term).slashed()));
        format!(
            "\\node[{pen}] at {} {{\\chainfit{{{width:.2}em}}{{${text}$}}}};\n",
            at(&label.bounds.centre)
        )
    });
    format!(
        "\\begin{{tikzpicture}}[x={SCALE:.4}em,y=-{SCALE:.4}em,inner sep=0.5pt,font=\\footnotesize]\n\
         \\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}",
        at(&picture.size),
        strokes.chain(ovals).chain(labels).format("")
    )
}
