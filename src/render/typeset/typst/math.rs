//! Mathematics in Typst's notation.

use crate::derivation::visible;
use crate::render::math::{Align, Class, Face, Math};
use itertools::Itertools;
use pest::unicode::{CLOSE_PUNCTUATION, OPEN_PUNCTUATION, XID_CONTINUE};

pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", visible(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Commas, semicolons and brackets are escaped or matched, so the result can be a call's argument.
pub(super) fn math(part: &Math) -> String {
    match part {
        Math::Row(parts) => joined(parts.iter().map(math)),
        Math::Letter(letter, face) => {
            let function = match face {
                Face::Italic => return letter.to_string(),
                Face::Upright => "upright",
                Face::Bold if letter.is_ascii() => return format!("bold(upright({letter}))"),
                Face::Bold | Face::BoldItalic => "bold",
                Face::Blackboard => "bb",
                Face::Script => "cal",
                Face::Fraktur => "frak",
            };
            format!("{function}({})", sign(*letter))
        }
        Math::Name(name) => format!("italic({})", string(name)),
        Math::Figures(digits) => digits.replace(',', "\\,"),
        Math::Text(text) => string(text),
        Math::Function(name) => format!("op({})", string(name)),
        Math::Sign(c, Class::Tight) if !"()[]{}".contains(*c) => {
            format!("class(\"normal\", {})", sign(*c))
        }
        Math::Sign(c, _) => sign(*c),
        Math::Space(ems) => format!("#h({ems:.2}em);"),
        Math::Fraction(top, bottom) => format!("frac({}, {})", argument(top), argument(bottom)),
        Math::Binomial(top, bottom) => format!("binom({}, {})", argument(top), argument(bottom)),
        Math::Root { index: None, body } => format!("sqrt({})", argument(body)),
        Math::Root { index: Some(index), body } => {
            format!("root({}, {})", argument(index), argument(body))
        }
        Math::Scripts { base, below, above, limits } => {
            let base = match **base {
                Math::Sign(_, Class::Large) => argument(base),
                _ if *limits => format!("limits({})", argument(base)),
                _ => argument(base),
            };
            let scripts = [('b', below), ('t', above)].into_iter();
            let scripts = scripts.filter_map(|(name, script)| {
                Some(format!(", {name}: {}", argument(script.as_ref()?)))
            });
            format!("attach({base}{})", scripts.format(""))
        }
        Math::Accent(accent, body) => format!("{}({})", accent.typst, argument(body)),
        Math::Fenced(open, body, close) => {
            let (open, close) =
                (open.map(sign).unwrap_or_default(), close.map(sign).unwrap_or_default());
            match (open.as_str(), close.as_str()) {
                ("\\(", "\\)") => format!("({})", math(body)),
                _ => format!("lr({})", joined([open, math(body), close])),
            }
        }
        Math::Grid(align, rows) => {
            let side = if *align == Align::Left { "left" } else { "center" };
            let gap = if *align == Align::Pairs { " & " } else { ", " };
            let rows = rows.iter().map(|row| row.iter().map(argument).join(gap)).format("; ");
            format!("mat(delim: #none, align: #{side}, row-gap: #0.5em, column-gap: #1em, {rows})")
        }
        Math::Labelled { labels, rows } => {
            let cells = |row: &Vec<Math>| {
                super::array(row.iter().map(|cell| format!("${}$", argument(cell))), " ")
            };
            format!(
                "#chain-matrix({});",
                std::iter::once(labels).chain(rows).map(cells).format(",\n  ")
            )
        }
    }
}

fn argument(part: &Math) -> String {
    match math(part) {
        text if text.is_empty() => "\"\"".into(),
        // The semicolon that ends a call is not wanted before one that ends a row.
        text if text.ends_with(';') => text + "\"\"",
        text => text,
    }
}

/// Typst pairs brackets of any kind, and takes a root sign as an operator.
fn sign(c: char) -> String {
    let is_syntax = (c.is_ascii_punctuation() && !"+=".contains(c))
        || OPEN_PUNCTUATION(c)
        || CLOSE_PUNCTUATION(c)
        || "⌜⌝⌞⌟⎰⎱√∛∜".contains(c);
    if is_syntax { format!("\\{c}") } else { c.into() }
}

/// Typst keeps a space beside quoted text, so parts are spaced only where they would run together.
fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().fold(String::new(), |mut all, part| {
        if all.ends_with(XID_CONTINUE) && part.starts_with(XID_CONTINUE) {
            all.push(' ');
        }
        all + &part
    })
}
