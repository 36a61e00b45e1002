//! Turns parameters, cases and proofs of signs into stored data.

use super::{encode, wire};
use crate::number::Scalar;
use crate::number::symbolic::Polynomial;
use crate::proof::parameters::{Branch, Condition, Parameter, Point, SignStep};
use crate::proof::{Log, Node, Witness};

fn polynomial(of: &Polynomial) -> wire::Number {
    Scalar::from(of.clone()).spelling()
}

fn condition(of: &Condition) -> wire::Condition {
    wire::Condition(polynomial(&of.polynomial), of.signs)
}

fn point(of: &Point) -> wire::Point {
    of.iter()
        .map(|(variable, value)| (Scalar::from(variable.clone()).spelling(), value.spelling()))
        .collect()
}

fn witnesses(of: &[Witness]) -> Vec<wire::Witness> {
    of.iter().map(encode::witness).collect()
}

pub fn domain(log: &Log) -> Option<wire::Domain> {
    let parameter = |parameter: &Parameter| wire::Parameter {
        name: Scalar::from(parameter.variable.clone()).spelling(),
        natural: parameter.natural,
    };
    let parameters: Vec<_> = log.domain().parameters().iter().map(parameter).collect();
    let assumptions = log.assumptions().iter().map(condition).collect();
    let point = point(log.admissible_point());
    (!parameters.is_empty()).then_some(wire::Domain { parameters, assumptions, point })
}

pub fn sign_proof(steps: &[SignStep]) -> Vec<wire::SignStep> {
    let step = |step: &SignStep| match step {
        SignStep::Evident => wire::SignStep::Evident,
        SignStep::Identity(identity) => wire::SignStep::Identity {
            factors: identity.factors.iter().map(polynomial).collect(),
            multiplier: identity.multiplier.clone(),
            terms: identity.terms.clone(),
        },
        SignStep::Roots(cuts) => wire::SignStep::Roots(cuts.iter().map(Scalar::spelling).collect()),
        SignStep::Split(on) => wire::SignStep::Split(condition(on)),
        SignStep::Choose(choice) => wire::SignStep::Choose(polynomial(&choice.clone().into())),
        SignStep::Absurd(other) => wire::SignStep::Absurd(polynomial(other)),
        SignStep::Power => wire::SignStep::Power,
        SignStep::PowerGap => wire::SignStep::PowerGap,
        SignStep::StrictPowerGap => wire::SignStep::StrictPowerGap,
        SignStep::MergePowers => wire::SignStep::MergePowers,
        SignStep::Exponents => wire::SignStep::Exponents,
    };
    steps.iter().map(step).collect()
}

pub fn cases(log: &Log, node: Node) -> Vec<wire::Branch> {
    let branch = |branch: &Branch| match branch {
        Branch::Split(on) => wire::Branch::Split(condition(on)),
        Branch::Empty(proof) => wire::Branch::Empty(sign_proof(proof)),
        Branch::Replay(stored) => wire::Branch::Replay(witnesses(stored)),
    };
    log.cover(node).iter().flat_map(|cover| &cover.tree).map(branch).collect()
}

pub fn counterexample(log: &Log, node: Node) -> Option<wire::Counterexample> {
    let pinned = log.counterexample(node)?;
    Some(wire::Counterexample {
        point: point(&pinned.point),
        witnesses: witnesses(&pinned.case.witnesses),
    })
}
