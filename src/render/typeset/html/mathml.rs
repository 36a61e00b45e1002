//! Mathematics as MathML Core.

use crate::diagram::escape_xml;
use crate::render::math::{Align, Class, Face, Math, are_parted};
use itertools::Itertools;

/// An inline `math` element, or nothing for an empty formula.
pub(super) fn formula(math: &Math, display_style: bool) -> String {
    let style = if display_style && math.is_tall() { " displaystyle=\"true\"" } else { "" };
    if *math == Math::EMPTY {
        String::new()
    } else {
        format!("<math{style}>{}</math>", element(math))
    }
}

fn element(math: &Math) -> String {
    match math {
        Math::Row(parts) => format!("<mrow>{}</mrow>", row(parts)),
        Math::Letter(letter, Face::Italic) if !('Α'..='Ω').contains(letter) => {
            format!("<mi>{letter}</mi>")
        }
        // MathML Core has no font variants but Unicode's mathematical alphabets.
        Math::Letter(letter, face) => sign(face.styled(*letter), Class::Ordinary),
        Math::Name(name) => format!("<mi style=\"font-style: italic\">{}</mi>", escape_xml(name)),
        Math::Figures(digits) => format!("<mn>{}</mn>", escape_xml(digits)),
        // Not `mtext`: a row of that and one sign is spaced as if it were the sign alone.
        Math::Text(text) | Math::Function(text) => {
            format!("<mi mathvariant=\"normal\">{}</mi>", escape_xml(text).replace(' ', "\u{a0}"))
        }
        Math::Sign(c, class) => sign(*c, *class),
        Math::Space(ems) => format!("<mspace width=\"{:.2}em\"></mspace>", ems.max(0.0)),
        Math::Fraction(top, bottom) => {
            format!("<mfrac>{}{}</mfrac>", element(top), element(bottom))
        }
        Math::Binomial(top, bottom) => format!(
            "<mrow><mo>(</mo><mfrac linethickness=\"0\">{}{}</mfrac><mo>)</mo></mrow>",
            element(top),
            element(bottom)
        ),
        Math::Root { index: None, body } => format!("<msqrt>{}</msqrt>", element(body)),
        Math::Root { index: Some(index), body } => {
            format!("<mroot>{}{}</mroot>", element(body), element(index))
        }
        // A font's prime is raised already, and Chromium would raise and shrink it again.
        Math::Scripts { base, below, above: Some(primes), .. } if primes.is_primes() => {
            let primed = format!("<mrow>{}{}</mrow>", element(base), element(primes));
            match below {
                Some(below) => format!("<msub>{primed}{}</msub>", element(below)),
                None => primed,
            }
        }
        Math::Scripts { base, below, above, limits } => {
            let tags = if *limits {
                ["munder", "mover", "munderover"]
            } else {
                ["msub", "msup", "msubsup"]
            };
            let tag = tags
                [usize::from(above.is_some()) + usize::from(above.is_some() && below.is_some())];
            let scripts = below.iter().chain(above).map(|script| element(script));
            format!("<{tag}>{}{}</{tag}>", element(base), scripts.format(""))
        }
        Math::Accent(accent, body) => {
            let tag = if accent.is_under() { "munder" } else { "mover" };
            format!("<{tag} accent=\"true\">{}<mo>{}</mo></{tag}>", element(body), accent.mathml)
        }
        Math::Fenced(open, body, close) => {
            let grows = body.is_tall();
            let side = |c: &Option<char>| match *c {
                Some(c) if grows => {
                    format!("<mo stretchy=\"true\">{}</mo>", escape_xml(&c.to_string()))
                }
                Some(c) => sign(c, Class::Tight),
                None => String::new(),
            };
            format!("<mrow>{}{}{}</mrow>", side(open), element(body), side(close))
        }
        Math::Grid(align, rows) => {
            let class = match align {
                Align::Centre => "",
                Align::Left => " class=\"flush\"",
                Align::Pairs => " class=\"pairs\"",
            };
            let rows = rows.iter().map(|row| format!("<mtr>{}</mtr>", cells(row, "")));
            format!("<mtable{class}>{}</mtable>", rows.format(""))
        }
        Math::Labelled { labels, rows } => labelled(labels, rows),
    }
}

fn row(parts: &[Math]) -> String {
    let part = |(place, part): (usize, &Math)| {
        let space = parts.get(place + 1).is_some_and(|next| are_parted(part, next));
        element(part) + if space { "<mspace width=\"0.17em\"></mspace>" } else { "" }
    };
    parts.iter().enumerate().map(part).collect()
}

fn sign(c: char, class: Class) -> String {
    let text = escape_xml(&c.to_string()).into_owned();
    match class {
        Class::Ordinary => format!("<mi mathvariant=\"normal\">{text}</mi>"),
        Class::Tight => format!("<mo stretchy=\"false\" lspace=\"0\" rspace=\"0\">{text}</mo>"),
        // Without `form`, a sign that begins a `math` element is spaced as a prefix.
        Class::Binary | Class::Relation => format!("<mo form=\"infix\">{text}</mo>"),
        Class::Comma | Class::Large => format!("<mo>{text}</mo>"),
    }
}

fn cells(row: &[Math], attributes: &str) -> String {
    row.iter().map(|cell| format!("<mtd{attributes}>{}</mtd>", element(cell))).collect()
}

/// The brackets are the borders of two narrow columns.
fn labelled(labels: &[Math], rows: &[Vec<Math>]) -> String {
    const NAME: &str = " class=\"name\"";
    let rows = labels.chunks(1).zip(rows).map(|(label, row)| {
        let (label, row) = (cells(label, NAME), cells(row, ""));
        format!("\n<mtr>{label}<mtd class=\"open\"></mtd>{row}<mtd class=\"shut\"></mtd></mtr>")
    });
    format!(
        "<mtable><mtr><mtd></mtd><mtd class=\"gap\"></mtd>{}</mtr>{}</mtable>",
        cells(labels, NAME),
        rows.format("")
    )
}
