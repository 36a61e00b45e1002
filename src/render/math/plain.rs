//! Mathematics as plain text, for the formulas of prose in a terminal.

use super::{Class, Face, Math, are_parted, is_crowded};
use crate::derivation::moved;
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

impl Display for Math {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(parts) => parts.iter().enumerate().try_for_each(|(place, part)| {
                let next = parts.get(place + 1);
                let is_operand = |next: &Self| !matches!(next, Self::Fenced(..) | Self::Sign(..));
                let text = match part {
                    Self::Fraction(..) if is_crowded(parts, place) => format!("({part})"),
                    _ => part.to_string(),
                };
                match (part, next) {
                    // Two relations in a row are one sign, such as `=:`.
                    (Self::Sign(_, Class::Relation), _) => {
                        let is_relation = |at| matches!(at, Some(&Self::Sign(_, Class::Relation)));
                        let gap = |neighbour| if is_relation(neighbour) { "" } else { " " };
                        write!(f, "{}{}{}", gap(parts[..place].last()), text.trim(), gap(next))
                    }
                    (Self::Scripts { limits: true, .. }, Some(next)) if is_operand(next) => {
                        write!(f, "{text} ")
                    }
                    (_, Some(next)) if are_parted(part, next) => write!(f, "{text} "),
                    _ => f.write_str(&text),
                }
            }),
            // Few terminal fonts have the bold alphabets.
            Self::Letter(letter, Face::Bold | Face::BoldItalic) => letter.fmt(f),
            Self::Letter(letter, face) => face.styled(*letter).fmt(f),
            Self::Name(text) | Self::Figures(text) | Self::Text(text) | Self::Function(text) => {
                f.write_str(text)
            }
            Self::Sign(sign, Class::Binary | Class::Relation) => write!(f, " {sign} "),
            Self::Sign(sign, Class::Comma) => write!(f, "{sign} "),
            Self::Sign('∗', _) => f.write_str("*"),
            Self::Sign(sign, _) => sign.fmt(f),
            Self::Space(ems) => f.write_str(if *ems > 0.0 { " " } else { "" }),
            Self::Fraction(..) => self.clone().slashed().fmt(f),
            Self::Binomial(n, k) => write!(f, "binomial({n}, {k})"),
            Self::Root { index: None, body } => write!(f, "√{}", atom(body)),
            Self::Root { index: Some(index), body } => {
                write!(f, "{}^(1/{})", atom(body), atom(index))
            }
            Self::Scripts { base, below, above, .. } => {
                let is_stacked = matches!(**base, Self::Scripts { .. });
                f.write_str(&if is_stacked { format!("({base})") } else { atom(base) })?;
                let below = below.as_deref().map(|below| script(below, '_')).unwrap_or_default();
                match above.as_deref() {
                    None => f.write_str(&below),
                    Some(primes) if primes.is_primes() => write!(f, "{primes}{below}"),
                    Some(Self::Sign('∗', _)) => write!(f, "{below}*"),
                    Some(above) => write!(f, "{below}{}", script(above, '^')),
                }
            }
            Self::Accent(accent, body) => write!(f, "{}{}", atom(body), accent.combining),
            Self::Fenced(open, body, close) => {
                write!(f, "{}{body}{}", open.iter().format(""), close.iter().format(""))
            }
            Self::Grid(_, rows) | Self::Labelled { rows, .. } => {
                f.write_str(&rows.iter().map(|row| row.iter().join("  ")).join("; "))
            }
        }
    }
}

fn atom(math: &Math) -> String {
    match math {
        Math::Row(_) | Math::Fraction(..) => format!("({math})"),
        _ => math.to_string(),
    }
}

/// In raised or lowered characters if all exist, else after the mark `^` or `_`.
fn script(math: &Math, mark: char) -> String {
    let text = math.to_string();
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let bracketed = bracketed.filter(|inner| !inner.contains(['(', ')']));
    let (open, close) = if mark == '^' { ('⁽', '⁾') } else { ('₍', '₎') };
    match moved(bracketed.unwrap_or(&text), mark) {
        Some(moved) if bracketed.is_some() => format!("{open}{moved}{close}"),
        moved => moved.unwrap_or_else(|| format!("{mark}{}", atom(math))),
    }
}
