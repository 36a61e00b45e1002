//! Says for which values of the parameters an error arises.

use crate::derivation::Term;
use crate::diagnostic::Diagnostic;
use crate::eval::errors::{self, clip};
use crate::limits::Budget;
use crate::proof::{Failure, Fault};
use crate::solve::parameters::irrational;
use itertools::Itertools;

/// Up to this many conditions of a case are all named.
const MOST_CONDITIONS: usize = 3;

/// Adds the case and the exact values to the error for `failure.fault`.
pub fn at_values(mut error: Diagnostic, failure: &Failure) -> Diagnostic {
    if failure.point.is_empty() {
        return error;
    }
    let conditions = &failure.conditions;
    let case =
        conditions.iter().map(|known| Term::condition(&known.value(), known.signs)).join(" and ");
    let values = clip(&failure.values());
    let named =
        (1..=MOST_CONDITIONS).contains(&conditions.len()) && case != values.replace(", ", " and ");
    let place = match named {
        true => format!("when {}, as at {values}", clip(&case)),
        false => format!("at {values}"),
    };
    error.message = match error.message.split_once(": ") {
        Some((head, detail)) => format!("{head} {place}: {detail}"),
        None => format!("{} {place}", error.message),
    };
    if let (Some(found), Some(label)) = (found_value(failure), error.labels.first_mut()) {
        label.1 = format!("at {values} {found}");
    }
    let away = match (&failure.fault, &failure.remedy) {
        (Fault::RowSum { .. } | Fault::MassSum { .. }, _) => return error,
        (_, Some(remedy)) => format!("add `assume {remedy}` after the `param` lines"),
        _ => "narrow the ranges or add an `assume`".to_owned(),
    };
    let own = error.help.take().filter(|_| failure.fault != Fault::DivisionByZero);
    let help = format!(
        "every admissible value counts, the ends of a closed range too; to leave these out, {away}"
    );
    error.help(own.map_or(help.clone(), |own| format!("{own}\n{help}")))
}

/// What the formula that is at fault comes to at the point.
fn found_value(failure: &Failure) -> Option<String> {
    let (what, formula) = match &failure.fault {
        Fault::RowSum { sum, .. } | Fault::MassSum { sum } => ("the sum", sum),
        Fault::NegativeEntry { value, .. } | Fault::NegativeMass { value, .. } => ("this", value),
        _ => return None,
    };
    let value = formula.substitute(&failure.point, &Budget::default()).ok()?;
    Some(format!("{what} is {}", clip(&value)))
}

/// An open fault, with what would settle it.
pub fn undecided(fault: &Fault, has_parameters: bool) -> Diagnostic {
    let (finding, help) = match fault {
        Fault::Split { value, signs } => (
            errors::undecided(format!(
                "this depends on whether {}",
                Term::condition(value, *signs)
            )),
            "let only numbers depend on a parameter, as in `if p > 0 then … else 0`, or give it a value with `--set`",
        ),
        _ if *fault == irrational() => (
            errors::undecided(fault),
            "`show K^n` or `show mu * K^n`, with nothing around it, gives a formula in surds or the recurrence that the powers obey; `--set n=10` gives one of them",
        ),
        _ => (
            errors::undecided(fault),
            "add what you know with `assume`, or give a parameter a value with `--set NAME=VALUE`",
        ),
    };
    if has_parameters { finding.help(help) } else { finding }
}
