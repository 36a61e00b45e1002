//! Mathematics as MathML Core.

use crate::diagram::escape_xml;
use crate::render::math::{Accent, Align, Class, Face, Math};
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
        Math::Letter(letter, face) => self::letter(*letter, *face),
        Math::Name(name) => format!("<mi style=\"font-style: italic\">{}</mi>", escape_xml(name)),
        Math::Figures(digits) => format!("<mn>{}</mn>", escape_xml(digits)),
        // Beside `mtext`, a lone sign would be spaced as if the whole row were that sign.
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
        Math::Accent(accent, body) => accented(*accent, &element(body)),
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
        let runs_on = matches!(parts.get(place + 1), Some(Math::Letter(..) | Math::Figures(_)));
        let space = matches!(part, Math::Function(_)) && runs_on;
        element(part) + if space { "<mspace width=\"0.17em\"></mspace>" } else { "" }
    };
    parts.iter().enumerate().map(part).collect()
}

fn sign(c: char, class: Class) -> String {
    let text = escape_xml(&c.to_string()).into_owned();
    match class {
        Class::Ordinary => format!("<mi mathvariant=\"normal\">{text}</mi>"),
        Class::Tight => format!("<mo stretchy=\"false\" lspace=\"0\" rspace=\"0\">{text}</mo>"),
        // It may begin a piece, and would then be spaced as a prefix.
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

fn accented(accent: Accent, body: &str) -> String {
    let (tag, mark) = match accent {
        Accent::Hat => ("mover", 'ˆ'),
        Accent::Tilde => ("mover", '˜'),
        Accent::Bar => ("mover", '¯'),
        Accent::Dot => ("mover", '˙'),
        Accent::DoubleDot => ("mover", '¨'),
        Accent::Arrow => ("mover", '→'),
        Accent::Overbrace => ("mover", '⏞'),
        Accent::Underline => ("munder", '_'),
        Accent::Underbrace => ("munder", '⏟'),
    };
    format!("<{tag} accent=\"true\">{body}<mo>{mark}</mo></{tag}>")
}

/// MathML Core has no font variants: they are Unicode's mathematical alphabets. Capitals that
/// Unicode had before are left out of those, and stand elsewhere.
fn letter(letter: char, face: Face) -> String {
    let (capital_a, older) = match face {
        Face::Italic => return format!("<mi>{}</mi>", escape_xml(&letter.to_string())),
        Face::Blackboard => (0x1d538, "CℂHℍNℕPℙQℚRℝZℤ1𝟙"),
        Face::Script => (0x1d49c, "BℬEℰFℱHℋIℐLℒMℳRℛ"),
        Face::Fraktur => (0x1d504, "CℭHℌIℑRℜZℨ"),
        Face::Bold => {
            return format!("<mi mathvariant=\"normal\" style=\"font-weight: bold\">{letter}</mi>");
        }
        Face::Upright => return sign(letter, Class::Ordinary),
    };
    let older =
        older.chars().tuples().find(|&(plain, _)| plain == letter).map(|(_, styled)| styled);
    let regular = || {
        letter.is_ascii_uppercase().then(|| char::from_u32(capital_a + letter as u32 - 'A' as u32))
    };
    sign(older.or_else(|| regular().flatten()).unwrap_or(letter), Class::Ordinary)
}
