//! How wide mathematics is, in ems of Computer Modern, and where it may break.

use super::{Class, Math};
use crate::derivation::chopped;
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
            Self::Letter(letter, _) if letter.is_uppercase() => 0.87,
            Self::Letter(..) => 0.56,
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
    column_widths(rows.map(Vec::as_slice), Math::width).iter().map(|width| width + 1.0).sum()
}

/// The width of the widest cell of each column.
pub(in crate::render) fn column_widths<'a, C: 'a, W: PartialOrd>(
    rows: impl Iterator<Item = &'a [C]>,
    width: impl Fn(&C) -> W,
) -> Vec<W> {
    let wider = |a, b| if a < b { b } else { a };
    rows.fold(Vec::new(), |widest, row| {
        widest
            .into_iter()
            .zip_longest(row.iter().map(&width))
            .map(|pair| pair.reduce(wider))
            .collect()
    })
}

/// The parts between which a line may break: before a relation, plus or minus, and after a comma
/// or space. Whatever is still wider than `room` is taken apart further.
pub(in crate::render) fn pieces(math: Math, room: f32) -> Vec<Math> {
    let at_sum = |before: &Math, part: &Math| {
        matches!(before, Math::Sign(_, Class::Comma) | Math::Space(_))
            || matches!(part, Math::Sign(_, Class::Relation) | Math::Sign('+' | '−', Class::Binary))
    };
    let at_product = |_: &Math, part: &Math| matches!(part, Math::Sign(_, Class::Binary));
    let further = |part: Math, apart: &dyn Fn(Math) -> Vec<Math>| {
        if part.width() <= room { vec![part] } else { apart(part) }
    };
    let factors = |summand| {
        let factors = split(summand, at_product).into_iter();
        factors.flat_map(|factor| further(factor, &|wide| opened(wide, room))).collect()
    };
    split(math, at_sum).into_iter().flat_map(|summand| further(summand, &factors)).collect()
}

fn split(math: Math, breaks: impl Fn(&Math, &Math) -> bool) -> Vec<Math> {
    math.into_parts().chunk_by(|a, b| !breaks(a, b)).map(|run| Math::row(run.to_vec())).collect()
}

/// Opens the brackets, fractions and long numbers of one factor. Signs stay with their operands.
fn opened(factor: Math, room: f32) -> Vec<Math> {
    let runs = |text: String, kind: fn(_) -> _| chopped(&text, RUN).into_iter().map(kind).collect();
    let bracket = |sign: Option<char>| sign.map(|sign| Math::Sign(sign, Class::Tight));
    let parts = factor.into_parts().into_iter().flat_map(|part| match part {
        _ if part.width() <= room - 2.0 => vec![part],
        Math::Figures(text) => runs(text, Math::Figures),
        Math::Text(text) => runs(text, Math::Text),
        Math::Name(text) => runs(text, Math::Name),
        Math::Fraction(..) => pieces(part.slashed(), room),
        Math::Fenced(open, body, close) if !body.has_grid() => {
            bracket(open).into_iter().chain(pieces(*body, room)).chain(bracket(close)).collect()
        }
        Math::Scripts { base, below, above, limits } if matches!(*base, Math::Fenced(..)) => {
            let mut parts = opened(*base, room);
            let mut last = parts.pop().map_or_else(Vec::new, Math::into_parts);
            let base = Box::new(last.pop().unwrap_or(Math::EMPTY));
            last.push(Math::Scripts { base, below, above, limits });
            parts.push(Math::row(last));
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
