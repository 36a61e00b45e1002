//! Mathematics as plain text, for the formulas of prose in a terminal.

use super::{Accent, Class, Math, is_crowded};
use crate::derivation::Term;
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

impl Display for Math {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(parts) => parts.iter().enumerate().try_for_each(|(place, part)| {
                let next = parts
                    .get(place + 1)
                    .filter(|next| !matches!(next, Self::Fenced(..) | Self::Sign(..)));
                match part {
                    Self::Fraction(..) if is_crowded(parts, place) => write!(f, "({part})"),
                    Self::Function(_) | Self::Scripts { limits: true, .. } if next.is_some() => {
                        write!(f, "{part} ")
                    }
                    _ => part.fmt(f),
                }
            }),
            Self::Letter(letter, _) => letter.fmt(f),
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
                let is_fraction = matches!(**base, Self::Fraction(..));
                let mut term = Term::word(if is_fraction { atom(base) } else { base.to_string() });
                if let Some(below) = below {
                    term = Term::word(term.subscript(Term::word(atom(below))).to_string());
                }
                match above.as_deref() {
                    None => term.fmt(f),
                    Some(mark @ Self::Sign('∗' | '′', _)) => write!(f, "{term}{mark}"),
                    Some(above) => term.power(Term::word(atom(above))).fmt(f),
                }
            }
            Self::Accent(accent, body) => write!(f, "{}{}", atom(body), combining(*accent)),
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

fn combining(accent: Accent) -> &'static str {
    match accent {
        Accent::Hat => "\u{302}",
        Accent::Tilde => "\u{303}",
        Accent::Bar => "\u{304}",
        Accent::Dot => "\u{307}",
        Accent::DoubleDot => "\u{308}",
        Accent::Arrow => "\u{20d7}",
        Accent::Underline | Accent::Overbrace | Accent::Underbrace => "",
    }
}
