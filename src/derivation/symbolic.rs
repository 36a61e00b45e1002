//! Rational functions of parameters, as a person would write them.

use super::Term;
use crate::number::Symbolic;

/// The formula alone; the caller attaches its value.
pub(super) fn term(symbolic: &Symbolic) -> Term {
    Term::Symbol(symbolic.to_string())
}
