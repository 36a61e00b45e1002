//! Formulas and conditions in ASCII, as a spec would write them.

use super::{Joint, Term};
use crate::number::Symbolic;
use crate::proof::parameters::Condition;
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

impl Display for Symbolic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&typed(&Term::factored(&self.clone().into())))
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let condition = Term::condition(&self.value(), self.signs);
        condition
            .operands()
            .try_for_each(|(joint, side, _)| write!(f, "{}{}", joint.typed("*"), typed(side)))
    }
}

impl Joint {
    pub fn typed(self, times: &str) -> String {
        match self {
            Self::Dot | Self::Beside => times.into(),
            Self::Relation(relation) if let Some(signs) = relation.signs() => {
                format!(" {} ", signs.symbol())
            }
            _ => self.to_string().replace('−', "-"),
        }
    }
}

fn typed(term: &Term) -> String {
    // An `if` reaches as far to the right as it can.
    let part = |part: &Term, bracketed: bool| match bracketed || matches!(part, Term::Cases(_)) {
        true => format!("({})", typed(part)),
        false => typed(part),
    };
    match term {
        Term::Number(number) => number.to_string(),
        Term::Symbol(name) => name.clone(),
        Term::Group(inner) => part(inner, true),
        Term::Fraction(above, below) => {
            format!("{}/{}", part(above, above.is_loose()), part(below, !below.is_tight()))
        }
        Term::Power(base, power) if base.is_word("e") => format!("exp({})", typed(power)),
        _ if term.is_word("e") => "exp(1)".into(),
        _ if let Some(square) = term.radicand() => format!("sqrt({})", typed(square)),
        Term::Power(base, power) => {
            format!("{}^{}", part(base, false), part(power, !power.is_atom()))
        }
        Term::Call(name, arguments) => {
            format!("{name}({})", arguments.iter().map(typed).join(", "))
        }
        Term::Cases(cases) => {
            let case = |(value, test): &(Term, Term)| match test.is_otherwise() {
                true => typed(value),
                false => format!("if {} then {}", typed(test), part(value, false)),
            };
            cases.iter().map(case).join(" else ")
        }
        _ => term
            .operands()
            .map(|(joint, x, bracketed)| joint.typed("*") + &part(x, bracketed))
            .collect(),
    }
}
