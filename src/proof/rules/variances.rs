//! The variance of a function of the state, under a distribution and along the chain.

use super::arguments::Argument;
use super::{Outcome, long_run, potentials, vectors};
use crate::chain::Vector;
use crate::number::Scalar;
use crate::proof::{Checker, LongRun};

/// The mean under a law of the product of two functions, less the product of their means.
fn covariance(cx: &Checker, law: &Vector, f: &Vector, g: &Vector) -> Outcome<Scalar> {
    let weighted = law.states().map(|state| cx.multiply(law.weight(state), f.weight(state)));
    let weighted =
        weighted.collect::<Outcome<Vector>>()?.scaled(&cx.multiply(law.scale(), f.scale())?);
    let means = cx.multiply(&vectors::dot(cx, law, f)?, &vectors::dot(cx, law, g)?)?;
    cx.add(&vectors::dot(cx, &weighted, g)?, &-&means)
}

pub fn variance(cx: &mut Checker, mu: &Argument, f: &Argument) -> Outcome {
    let (mu, f) = (mu.distribution(cx)?, f.vector(cx)?);
    Ok(covariance(cx, &mu, &f, &f)?.into())
}

/// The solution of Poisson's equation g = f − π(f) + K·g on the one closed class that is 0 at its
/// first state: the mean sum of f − π(f) until that state is reached.
pub fn poisson_solution(cx: &mut Checker, long_run: &LongRun, f: &Vector) -> Outcome<Vector> {
    let (pi, classes) = (long_run::unique(long_run)?, &long_run.classes);
    let is_open = |state| classes.of(state).closed && classes.of(state).states[0] != state;
    let unknown: Vec<_> = pi.states().map(is_open).collect();
    // Two short right sides are quicker to solve for than one that holds the long π(f).
    let sources = [vectors::masked(f, &unknown), vectors::indicator(&unknown)];
    let sums = potentials::solve(cx, &classes.kernel, &unknown, &sources)?;
    let drift = vectors::times(cx, &sums[1], &vectors::dot(cx, &pi, f)?)?;
    vectors::difference(cx, &sums[0], &drift)
}

/// σ² = 2·Cov(f, g) − Var(f) under π, where g solves Poisson's equation.
pub fn asymptotic_variance(cx: &mut Checker, k: &Argument, f: &Argument) -> Outcome {
    let (long_run, f) = (k.long_run(cx)?, f.vector(cx)?);
    let (pi, g) = (long_run::unique(&long_run)?, poisson_solution(cx, &long_run, &f)?);
    let ahead = cx.multiply(&covariance(cx, &pi, &f, &g)?, &2.into())?;
    Ok(cx.add(&ahead, &-&covariance(cx, &pi, &f, &f)?)?.into())
}
