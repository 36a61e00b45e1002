//! `and`, `or` and `count`, at fixed values of the parameters or within one case.

use super::Outcome;
use super::arguments::Argument;
use crate::chain::Value;
use crate::proof::{Counterexample, Fact};

fn first(claims: &[Argument], wanted: bool) -> Outcome<Option<usize>> {
    for claim in claims {
        if claim.truth()? == wanted {
            return Ok(Some(claim.place));
        }
    }
    Ok(None)
}

pub fn and(claims: &[Argument]) -> Outcome {
    Ok(Fact::unless(first(claims, false)?.map(Counterexample::Operand)))
}

pub fn or(claims: &[Argument]) -> Outcome {
    Ok(Value::Truth(first(claims, true)?.is_some()).into())
}

pub fn count(claims: &[Argument]) -> Outcome {
    Ok(claims.iter().map(|claim| claim.truth().map(i64::from)).sum::<Outcome<i64>>()?.into())
}
