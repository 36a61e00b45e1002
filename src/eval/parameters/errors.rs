//! Says for which values of the parameters an error arises.

use crate::derivation::Term;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::errors::{clip, codes};
use crate::limits::Budget;
use crate::proof::{Failure, Fault};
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

/// A declaration or `show` that is not known to have a value. The file may well be right.
pub fn undecided(fault: &Fault, has_parameters: bool) -> Diagnostic {
    let help = match fault {
        Fault::Split { .. } => {
            "let only numbers depend on a parameter, as in `if p > 0 then … else 0`, or give it a value with `--set`"
        }
        _ => "add what you know with `assume`, or give a parameter a value with `--set NAME=VALUE`",
    };
    let reason = match fault {
        Fault::Split { value, signs } => {
            format!("this depends on whether {}", Term::condition(value, *signs))
        }
        other => other.to_string(),
    };
    let finding =
        Diagnostic::new(&codes::UNDECIDED, Severity::Failure, format!("undecided: {reason}"));
    if has_parameters { finding.help(help) } else { finding }
}
