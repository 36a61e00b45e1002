//! Typst markup. A fragment defines the few functions it uses, and imports no package.

mod math;

use super::layout::{LINE, OWN_LINE, Row, SURELY_FITS, are_low};
use super::{Figure, Label, Level, Markup, PICTURE_TEXT, Question, Role, breakable};
use crate::derivation::visible;
use crate::diagram::{FONT_SIZE, Point, Rectangle};
use crate::render::math::Math;
use itertools::Itertools;
use math::{math, string};

const PAGE: &str = "#set page(paper: \"a4\", margin: (left: 20mm, right: 27mm, top: 18mm, bottom: 22mm), numbering: \"1\")
#set text(font: \"New Computer Modern\", size: 11pt)
#set par(leading: 0.55em, spacing: 0.85em)
#show heading: set text(11pt)
#show heading.where(level: 1): set text(12pt)
#show heading: set block(above: 1.5em, below: 0.85em)
";

const APART: &str = "#v(1.25em, weak: true)\n";

pub(super) struct Typst;

impl Markup for Typst {
    fn open(&self, text: &str, standalone: bool) -> String {
        let head = format!("#set document(title: {}, date: none)\n{PAGE}", string(text));
        [if standalone { &head } else { "" }, &include_str!("functions.typ").replace('\r', "")]
            .concat()
    }

    fn line(&self, standalone: bool) -> f32 {
        if standalone { OWN_LINE } else { LINE }
    }

    fn text(&self, text: &str) -> String {
        breakable(text, escaped, "\u{200b}")
    }

    fn code(&self, text: &str) -> String {
        format!("#raw({});", string(&breakable(text, str::to_owned, "\u{200b}")))
    }

    fn emphasis(&self, inner: &str) -> String {
        format!("#emph[{inner}];")
    }

    fn strong(&self, inner: &str) -> String {
        format!("#strong[{inner}];")
    }

    fn inline(&self, pieces: Vec<Math>) -> String {
        if super::layout::width(&pieces) <= SURELY_FITS {
            return formula(&Math::row(pieces));
        }
        let piece = |(place, piece): (usize, &Math)| match piece.width() <= 2.0 * SURELY_FITS {
            true if place == 0 => formula(piece),
            true => format!("$\"\"{}$", math(piece)),
            false => format!("#chain-fit({}em, {});", 2.0 * SURELY_FITS, formula(piece)),
        };
        let space = |piece: &Math| piece.to_string().ends_with(", ");
        let gaps = pieces.iter().map(|piece| if space(piece) { " " } else { "\u{200b}" });
        pieces
            .iter()
            .enumerate()
            .map(piece)
            .interleave(gaps.take(pieces.len() - 1).map(String::from))
            .collect()
    }

    fn title(&self, title: &str, subtitle: Option<&str>) -> String {
        let subtitle = subtitle.map(|line| format!(" \\ #text(1.1em)[{line}]")).unwrap_or_default();
        format!("#align(center, block(below: 1.6em)[#text(1.6em)[{title}]{subtitle}])\n\n")
    }

    fn heading(&self, level: Level, _: &str, title: &str) -> String {
        format!("{} {title}\n\n", "=".repeat(level as usize + 1))
    }

    fn lead(&self, Label { text, is_part, marks, .. }: &Label) -> Option<String> {
        let marks = marks.as_ref().map(|marks| format!("#chain-marks({});", string(marks)));
        let label = match is_part {
            true => format!("#chain-letter({});", string(text)),
            false => self.strong(text),
        };
        Some(marks.unwrap_or_default() + &label)
    }

    fn question(&self, Question { label, text, solution, parts }: Question) -> String {
        let is_alone = solution.is_empty() && parts.is_empty();
        let text = if is_alone { text } else { self.with_next(text) };
        // A part with a solution is long enough to want space before the next.
        let space = if solution.is_empty() { "" } else { APART };
        match label.is_part {
            true => format!("#chain-part[\n{text}{}\n]\n{space}\n", solution.trim_end()),
            false => format!("{APART}{text}{solution}{parts}"),
        }
    }

    fn beside(&self, share: f32, left: String, right: String) -> String {
        format!("#chain-beside({share:.2})[{}][{}]\n\n", left.trim_end(), right.trim_end())
    }

    fn total(&self, inner: &str) -> String {
        format!("#align(right, strong[{inner}])\n\n")
    }

    fn with_next(&self, blocks: String) -> String {
        format!("#block(width: 100%, sticky: true)[{}\n]\n\n", blocks.trim_end())
    }

    fn list(&self, start: Option<u64>, items: Vec<String>) -> String {
        let call = start.map_or("list(".into(), |start| format!("enum(start: {start},"));
        format!(
            "#{call}\n{})\n\n",
            items.iter().map(|item| format!("[{}],\n", item.trim_end())).format("")
        )
    }

    fn unit(&self, role: Role, head: String, body: String) -> String {
        let space = if role.stands_apart() { APART } else { "" };
        match body.trim_end() {
            "" => format!("{space}{head}"),
            body => format!("{space}#chain-unit[{}][\n{body}\n]\n\n", head.trim_end()),
        }
    }

    fn display(&self, pieces: Vec<Math>) -> String {
        format!("#chain-display($display({})$)\n\n", math(&Math::row(pieces)))
    }

    fn rows(&self, rows: Vec<Row>) -> String {
        let style = if are_low(&rows) { "inline" } else { "display" };
        let displayed = |cell: Math| {
            if cell == Math::EMPTY {
                "[]".into()
            } else {
                format!("${style}(\"\"{})$", math(&cell))
            }
        };
        let sticky = rows.iter().skip(1).map(|row| row.continues).chain([false]).collect_vec();
        let row = |(Row { label, left, right, .. }, sticky)| {
            format!(
                "  ([{}], {}, {}, {sticky}),\n",
                formula(&label),
                displayed(left),
                displayed(Math::row(right))
            )
        };
        format!("#chain-rows(\n{})\n\n", rows.into_iter().zip(sticky).map(row).format(""))
    }

    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String {
        let line = |cells: &[String]| format!("  [{}],\n", cells.join("], ["));
        let header =
            header.map_or(String::new(), |cells| line(cells) + "  table.hline(stroke: 0.5pt),\n");
        let (columns, rows) = (rows[0].len(), rows.iter().map(|row| line(row)).format(""));
        format!("#chain-table({columns},\n{header}{rows})\n\n")
    }

    fn figure(&self, figure: &Figure) -> String {
        let picture = figure.picture;
        let points = |points: &[Point]| {
            array(points.iter().map(|Point { x, y }| format!("({x:.1}, {y:.1})")), " ")
        };
        let bounds = |Rectangle { centre, half }| {
            format!("({:.1}, {:.1}, {:.1}, {:.1})", centre.x, centre.y, half.x, half.y)
        };
        let strokes = picture.strokes.iter().map(|stroke| {
            let heads = array(stroke.heads.iter().map(|head| points(head)), " ");
            format!("({}, {}, {heads})", stroke.marked, points(&stroke.curve.0))
        });
        let ovals =
            picture.ovals.iter().map(|oval| format!("({}, {})", oval.marked, bounds(oval.bounds)));
        let labels = picture.labels.iter().map(|label| {
            let text = formula(&Math::from(&label.term).slashed());
            format!("({}, {}, [{text}])", label.marked, bounds(label.bounds))
        });
        let shapes =
            [array(strokes, "\n   "), array(ovals, "\n   "), array(labels, "\n   ")].join(",\n  ");
        let (unit, Point { x, y }) = (PICTURE_TEXT / FONT_SIZE, picture.size);
        format!(
            "#chain-figure({unit:.4}em, {x:.1}, {y:.1},\n  {shapes},\n  [{}],\n)\n\n",
            figure.caption
        )
    }
}

fn formula(formula: &Math) -> String {
    Some(math(formula))
        .filter(|text| !text.is_empty())
        .map(|text| format!("${text}$"))
        .unwrap_or_default()
}

/// The last comma makes an array even of one item.
fn array(items: impl Iterator<Item = String>, space: &str) -> String {
    format!("({})", items.map(|item| item + ",").format(space))
}

/// A dot after a digit could number a list, and three make an ellipsis.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in visible(text).chars() {
        let after = |c: char| c.is_ascii_digit() || c == '.';
        if "\\#$*_`<>@[]~/=+-\"".contains(c) || (c == '.' && out.ends_with(after)) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}
