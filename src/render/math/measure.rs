//! How wide mathematics is, in ems of Computer Modern, and where it may break.

use super::{Class, Math};
use itertools::Itertools;

/// Digits or letters in each part of a number or name that is longer than a line.
const RUN: usize = 12;

pub(in crate::render) fn text_width(text: &str) -> f32 {
    let width = |c: char| match c {
        ' ' | ',' | '.' | ':' | ';' | 'i' | 'j' | 'l' | 'f' => 0.31,
        '(' | ')' | '[' | ']' | 'r' | 's' | 't' => 0.39,
        'm' | 'w' | 'M' | 'W' | '%' => 0.87,
        'a'..='z' | '0'..='9' | 'à'..='ÿ' => 0.51,
        _ if c < '\u{400}' || ('\u{2000}'..'\u{2300}').contains(&c) => 0.76,
        // pdflatex may print its code instead.
        _ => 2.0,
    };
    text.chars().map(width).sum()
}

impl Math {
    pub fn width(&self) -> f32 {
        let script = |script: &Option<Box<Self>>| script.as_ref().map_or(0.0, |s| 0.7 * s.width());
        match self {
            Self::Row(parts) => parts.iter().map(Self::width).sum(),
            Self::Letter(letter, _) => {
                if letter.is_uppercase() {
                    0.87
                } else {
                    0.56
                }
            }
            Self::Name(text) | Self::Figures(text) | Self::Text(text) | Self::Function(text) => {
                text_width(text)
            }
            Self::Sign(_, Class::Comma) => 0.45,
            Self::Sign('⋅', _) => 0.73,
            Self::Sign('→' | '⇄', _) | Self::Sign(_, Class::Large) => 1.6,
            Self::Sign(_, Class::Relation) => 1.34,
            Self::Sign(_, Class::Binary) | Self::Sign('…', _) => 1.23,
            Self::Sign(..) => 0.7,
            Self::Space(ems) => *ems,
            Self::Fraction(top, bottom) => top.width().max(bottom.width()) + 0.24,
            Self::Binomial(top, bottom) => top.width().max(bottom.width()) + 1.5,
            Self::Root { index, body } => script(index) + body.width() + 1.0,
            Self::Scripts { base, below, above, limits } => {
                match script(below).max(script(above)) {
                    scripts if *limits => scripts.max(base.width()),
                    scripts => scripts + base.width() + 0.05,
                }
            }
            Self::Accent(_, body) => body.width(),
            Self::Fenced(_, body, _) => body.width() + if body.is_tall() { 1.6 } else { 0.78 },
            Self::Grid(_, rows) => columns_width(rows.iter()),
            Self::Labelled { labels, rows } => {
                let side = labels.iter().map(Self::width).fold(0.0, f32::max);
                side + columns_width(rows.iter().chain([labels])) + 2.0
            }
        }
    }
}

fn columns_width<'a>(rows: impl Iterator<Item = &'a Vec<Math>>) -> f32 {
    let widest = rows.fold(Vec::new(), |mut widest: Vec<f32>, row| {
        widest.resize(widest.len().max(row.len()), 0.0);
        widest.iter_mut().zip(row).for_each(|(width, cell)| *width = width.max(cell.width()));
        widest
    });
    widest.iter().map(|width| width + 1.0).sum()
}

/// The parts between which a line may break: before a relation, plus or minus, and after a comma
/// or space. Whatever is still wider than `room` is taken apart further.
pub(in crate::render) fn pieces(math: Math, room: f32) -> Vec<Math> {
    let at_sum = |before: &Math, part: &Math| {
        matches!(before, Math::Sign(_, Class::Comma) | Math::Space(_))
            || matches!(part, Math::Sign(_, Class::Relation) | Math::Sign('+' | '−', Class::Binary))
    };
    let at_product = |_: &Math, part: &Math| matches!(part, Math::Sign(_, Class::Binary));
    let mut found = Vec::new();
    for summand in split(math.into_parts(), at_sum) {
        if summand.width() <= room {
            found.push(summand);
            continue;
        }
        for factor in split(summand.into_parts(), at_product) {
            if factor.width() <= room {
                found.push(factor);
            } else {
                found.extend(opened(factor, room));
            }
        }
    }
    found
}

fn split(parts: Vec<Math>, breaks: impl Fn(&Math, &Math) -> bool) -> Vec<Math> {
    let mut runs: Vec<Vec<Math>> = Vec::new();
    for part in parts {
        match runs.last_mut() {
            Some(run) if !run.last().is_some_and(|before| breaks(before, &part)) => run.push(part),
            _ => runs.push(vec![part]),
        }
    }
    runs.into_iter().map(Math::row).collect()
}

/// Opens the brackets, fractions and long numbers of one factor. Signs stay with their operands.
fn opened(factor: Math, room: f32) -> Vec<Math> {
    let runs = |text: &str, kind: fn(String) -> Math| {
        text.chars().collect_vec().chunks(RUN).map(|run| kind(String::from_iter(run))).collect_vec()
    };
    let bracket = |sign: Option<char>| sign.map(|sign| Math::Sign(sign, Class::Tight));
    let parts = factor.into_parts().into_iter().flat_map(|part| match part {
        _ if part.width() <= room - 2.0 => vec![part],
        Math::Figures(text) => runs(&text, Math::Figures),
        Math::Text(text) => runs(&text, Math::Text),
        Math::Name(text) => runs(&text, Math::Name),
        Math::Fraction(..) => pieces(part.slashed(), room),
        Math::Fenced(open, body, close) if !body.has_grid() => {
            bracket(open).into_iter().chain(pieces(*body, room)).chain(bracket(close)).collect()
        }
        Math::Scripts { base, below, above, limits } if matches!(*base, Math::Fenced(..)) => {
            let mut parts = opened(*base, room);
            let mut last = parts.pop().map_or_else(Vec::new, Math::into_parts);
            let base = Box::new(last.pop().unwrap_or(Math::EMPTY));
            parts.push(Math::row(last.into_iter().chain([Math::Scripts {
                base,
                below,
                above,
                limits,
            }])));
            parts
        }
        other => vec![other],
    });
    let joins = |left: &Math, right: &Math| {
        let closes = matches!(right, Math::Sign(')' | ']' | '}' | ',', _));
        closes || left.width() < 3.0
    };
    parts.coalesce(|a, b| if joins(&a, &b) { Ok(Math::row([a, b])) } else { Err((a, b)) }).collect()
}
