//! Replays the parts of a certificate that are about parameters.

use super::decode::Decoder;
use super::{Reason, require, wire};
use crate::limits::Budget;
use crate::number::symbolic::{Polynomial, Variable};
use crate::proof::parameters::{Branch, Condition, Identity, Parameter, Point, SignStep};
use crate::proof::{Log, Node, Tape, Witness};

impl Decoder<'_> {
    fn polynomial(&self, text: &wire::Number) -> Result<Polynomial, Reason> {
        let (above, below) = self.number(text)?.fraction();
        require(below.is_one(), "a polynomial has a denominator").map(|()| above)
    }

    fn variable(&self, text: &wire::Number) -> Result<Variable, Reason> {
        let variable = self.number(text)?.as_variable().cloned();
        variable.ok_or_else(|| Reason::Stored("a formula stands where a variable belongs".into()))
    }

    fn condition(
        &self,
        wire::Condition(text, signs): &wire::Condition,
    ) -> Result<Condition, Reason> {
        Ok(Condition { polynomial: self.polynomial(text)?, signs: *signs })
    }

    fn point(&self, stored: &wire::Point) -> Result<Point, Reason> {
        stored.iter().map(|(name, value)| Ok((self.variable(name)?, self.number(value)?))).collect()
    }

    pub fn witnesses(&self, stored: Vec<wire::Witness>) -> Result<Vec<Witness>, Reason> {
        stored.into_iter().map(|witness| self.witness(witness)).collect()
    }

    pub fn sign_proof(&self, stored: Vec<wire::SignStep>) -> Result<Vec<SignStep>, Reason> {
        let step = |step| {
            Ok(match step {
                wire::SignStep::Evident => SignStep::Evident,
                wire::SignStep::Identity { factors, multiplier, terms } => {
                    let factors =
                        factors.iter().map(|x| self.polynomial(x)).collect::<Result<_, _>>()?;
                    SignStep::Identity(Identity { factors, multiplier, terms })
                }
                wire::SignStep::Roots(cuts) => {
                    SignStep::Roots(cuts.iter().map(|x| self.number(x)).collect::<Result<_, _>>()?)
                }
                wire::SignStep::Split(on) => SignStep::Split(self.condition(&on)?),
                wire::SignStep::Choose(choice) => SignStep::Choose(self.variable(&choice)?),
                wire::SignStep::Absurd(other) => SignStep::Absurd(self.polynomial(&other)?),
                wire::SignStep::Power => SignStep::Power,
                wire::SignStep::PowerGap => SignStep::PowerGap,
                wire::SignStep::StrictPowerGap => SignStep::StrictPowerGap,
                wire::SignStep::MergePowers => SignStep::MergePowers,
                wire::SignStep::Exponents => SignStep::Exponents,
            })
        };
        stored.into_iter().map(step).collect()
    }
}

/// Gives a log with no steps its parameters and assumptions.
pub fn declare(log: &mut Log, stored: wire::Domain, budget: &Budget) -> Result<(), Reason> {
    let decoder = Decoder { size: 0, budget };
    // Each parameter is compared with the others, here and at every point.
    budget.spend((stored.parameters.len() as u64).saturating_pow(2).saturating_mul(200))?;
    for wire::Parameter { name, natural } in stored.parameters {
        super::decode::require_name(&name)?;
        log.add_parameter(Parameter { variable: Variable::parameter(&name), natural })?;
    }
    let assumptions = stored.assumptions.iter().map(|stored| decoder.condition(stored));
    let (assumptions, point) =
        (assumptions.collect::<Result<Vec<_>, _>>()?, decoder.point(&stored.point)?);
    Ok(log.assume(&assumptions, point, Node(0), &mut Tape::new(Vec::new()), budget)?)
}

/// Checks the cases and the counterexample that a goal stores.
pub fn replay(
    log: &mut Log,
    node: Node,
    (cases, counterexample): (Vec<wire::Branch>, Option<wire::Counterexample>),
    budget: &Budget,
) -> Result<(), Reason> {
    let decoder = Decoder { size: log.space().len(), budget };
    let branch = |stored| {
        Ok::<_, Reason>(match stored {
            wire::Branch::Split(on) => Branch::Split(decoder.condition(&on)?),
            wire::Branch::Empty(proof) => Branch::Empty(decoder.sign_proof(proof)?),
            wire::Branch::Replay(stored) => Branch::Replay(decoder.witnesses(stored)?),
        })
    };
    if !cases.is_empty() {
        log.add_cover(node, cases.into_iter().map(branch).collect::<Result<_, _>>()?, budget)?;
    }
    if let Some(stored) = counterexample {
        let mut tape = Tape::new(decoder.witnesses(stored.witnesses)?);
        log.add_counterexample(node, decoder.point(&stored.point)?, &mut tape, budget)?;
        tape.finish()?;
    }
    Ok(())
}
