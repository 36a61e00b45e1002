//! Proofs for all values of the parameters: regions of values, signs on them, and cases.
//!
//! Every formula that a rule handles is *defined* on the rule's region: its denominators are
//! nonzero at every point. Literals and witnesses are checked for this; arithmetic keeps it.

mod cases;
mod domain;
mod formulas;
mod region;
mod roots;
mod signs;
mod sturm;
mod values;

pub use cases::{Branch, Case, Cover, Point};
pub(super) use domain::Domain;
pub use domain::Pinned;
pub use region::{Condition, Parameter, Region};
pub use signs::{Identity, SignStep, check_signs, merge_powers, tidied};
pub use sturm::Sturm;

use super::Fault;
use crate::number::symbolic::NoValue;

impl From<NoValue> for Fault {
    fn from(reason: NoValue) -> Self {
        match reason {
            NoValue::DivisionByZero => Self::DivisionByZero,
            NoValue::Exponent => Self::Undecided(
                "an exponent can depend only on parameters in `naturals`, and only linearly".into(),
            ),
            NoValue::Limit(exceeded) => exceeded.into(),
        }
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(wrong(otherwise)) }
}

fn wrong(reason: &str) -> Fault {
    Fault::Witness(reason.into())
}
