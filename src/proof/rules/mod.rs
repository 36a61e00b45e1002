//! One function for each proof rule, and the table that picks it.

mod arguments;
mod arithmetic;
mod balance;
mod classes;
mod collections;
mod compare;
mod gibbs;
mod hitting;
mod logic;
mod long_run;
mod mixing;
mod numbers;
mod paths;
mod potentials;
mod powers;
mod samplers;
mod stochastic;
mod tolerance;
mod vectors;

pub(super) use arguments::Argument;
pub(super) use collections::key;
pub use gibbs::gibbs_blocks;
pub use potentials::Arrival;
pub use powers::{characteristic_polynomial, induction_variable};
pub use samplers::Acceptance;

use super::{Checker, Fact, Fault, Op, countable};
use crate::chain::{Matrix, Value, Vector};
use crate::number::Scalar;

pub(super) type Outcome<T = Fact> = Result<T, Fault>;

/// Each rule proves what it needs of its arguments, unless an earlier step already has.
pub(super) fn apply(cx: &mut Checker, op: &Op, arguments: &[&Fact]) -> Outcome {
    let arguments: Vec<_> =
        arguments.iter().enumerate().map(|(place, fact)| Argument { place, fact }).collect();
    let size = cx.space.len();
    match (op, &arguments[..]) {
        _ if countable::covers(op, &arguments) => countable::apply(cx, op, &arguments),
        (Op::Literal(value), []) => Ok(value.map_formulas(&mut |x| cx.admit(x))?.into()),
        (Op::Define(_), [x]) => Ok(x.fact.clone()),

        (Op::Add, terms) => arithmetic::add(cx, terms),
        (Op::Multiply, factors) => arithmetic::multiply(cx, factors),
        (Op::Subtract, [x, y]) => arithmetic::subtract(cx, x, y),
        (Op::Divide, [x, y]) => arithmetic::divide(cx, x, y),
        (Op::Negate, [x]) => arithmetic::negate(cx, x),
        (Op::Power, [x, n]) => arithmetic::power(cx, x, n),
        (Op::Mod, [x, y]) => numbers::modulo(cx, x, y),
        (Op::Abs, [x]) => numbers::abs(cx, x),
        (Op::Floor, [x]) => numbers::floor(cx, x),
        (Op::Ceil, [x]) => numbers::ceil(cx, x),
        (Op::Min, [_, ..]) => numbers::min(cx, &arguments),
        (Op::Max, [_, ..]) => numbers::max(cx, &arguments),
        (Op::Binomial, [n, k]) => numbers::binomial(cx, n, k),
        (Op::Factorial, [n]) => numbers::factorial(cx, n),
        (Op::Round, [x, digits]) => numbers::round(cx, x, digits),

        (Op::Compare(signs), [x, y]) => compare::compare(cx, *signs, x, y),
        (Op::In, [x, collection]) => compare::member(cx, x, collection),
        (Op::Not, [p]) => Ok(Value::Truth(!p.truth()?).into()),
        (Op::And, claims) => logic::and(claims),
        (Op::Or, claims) => logic::or(claims),
        (Op::Count, claims) => logic::count(claims),
        (Op::If, [p, then, otherwise]) => {
            Ok(if p.truth()? { then } else { otherwise }.fact.clone())
        }

        (Op::Sequence, items) => collections::sequence(cx, items),
        (Op::Set, items) => collections::set(cx, items),
        (Op::Len, [x]) => Ok((x.items()?.len() as i64).into()),
        (Op::Item, [x, place]) => collections::item(x, place),

        _ if size == 0 => Err(Fault::NoStates),
        (Op::AsVector, [x]) => Ok(Value::Vector(x.vector(cx)?).into()),
        (Op::AsMatrix, [x]) => Ok(Value::Matrix(x.matrix(cx)?).into()),
        (Op::Kernel, [k]) => k.kernel(cx).map(Fact::Kernel),
        (Op::Distribution, [pi]) => pi.distribution(cx).map(Fact::Distribution),
        (Op::Normalize, [x]) => stochastic::normalize(cx, x),
        (Op::Classify, [k]) => k.classes(cx).map(Fact::Classes),
        (Op::LongRun, [k]) => k.long_run(cx).map(Fact::LongRun),

        (Op::Evolve, [mu, k, n]) => arithmetic::evolve(cx, mu, k, n),
        (Op::Entry, [x, s]) => collections::entry(cx, x, s),
        (Op::Entry, [x, s, t]) => collections::matrix_entry(cx, x, s, t),
        (Op::StartingAt, [x, from]) => hitting::starting_at(cx, x, from),
        (Op::Expect, [mu, f]) => hitting::expect(cx, mu, f),
        (Op::Identity, []) => Ok(Matrix::identity(size).into()),
        (Op::Uniform, []) => Ok(Vector::constant(size, Scalar::ratio(1, size)).into()),
        (Op::Point, [s]) => Ok(Vector::point(size, s.state(cx)?).into()),
        (Op::Trace, [x]) => Ok(vectors::trace(cx, &*x.matrix(cx)?)?.into()),
        (Op::Eigenvalues, [x]) => powers::eigenvalues(cx, x),
        (Op::Transpose, [x]) => Ok(x.matrix(cx)?.transpose().into()),

        (Op::Invariant, [k, pi]) => balance::invariant(cx, k, pi),
        (Op::DetailedBalance, [k, pi]) => balance::detailed_balance(cx, k, pi),
        (Op::InvariantWithin, [k, pi, share]) => tolerance::invariant(cx, k, pi, share),
        (Op::DetailedBalanceWithin, [k, pi, share]) => {
            tolerance::detailed_balance(cx, k, pi, share)
        }
        (Op::DoublyStochastic, [k]) => balance::doubly_stochastic(cx, k),
        (Op::Flow, [k, pi]) => samplers::flow(cx, k, pi),
        (Op::Reverse, [k, pi]) => samplers::reverse(cx, k, pi),
        (Op::Additive, [k, pi]) => samplers::additive(cx, k, pi),
        (Op::Multiplicative, [k, pi]) => samplers::multiplicative(cx, k, pi),
        (Op::Metropolis, [q, pi]) => samplers::accept_or_stay(cx, Acceptance::Metropolis, q, pi),
        (Op::Barker, [q, pi]) => samplers::accept_or_stay(cx, Acceptance::Barker, q, pi),
        (Op::Gibbs, [pi, positions]) => gibbs::gibbs(cx, pi, positions),
        (Op::Lazy, [k]) => samplers::lazy(cx, k),
        (Op::Stopped, [k, set]) => samplers::stopped(cx, k, set),

        (Op::Irreducible, [k]) => classes::irreducible(cx, k),
        (Op::Aperiodic, [k]) => classes::aperiodic(cx, k),
        (Op::Ergodic, [k]) => classes::ergodic(cx, k),
        (Op::Converges, [k]) => classes::converges(cx, k),
        (Op::Classes, [k]) => classes::classes(cx, k, |_| true),
        (Op::ClosedClasses, [k]) => classes::classes(cx, k, |class| class.closed),
        (Op::Transient, [k]) => classes::states(cx, k, |class| !class.closed),
        (Op::Recurrent, [k]) => classes::states(cx, k, |class| class.closed),
        (Op::Period, [k]) => classes::period(cx, k, None),
        (Op::Period, [k, s]) => classes::period(cx, k, Some(s)),

        (Op::Stationary, [k]) => long_run::stationary(cx, k),
        (Op::InvariantDistributions, [k]) => long_run::invariant_distributions(cx, k),
        (Op::Limit, [k]) => long_run::limit(cx, k),
        (Op::Fundamental, [k]) => long_run::fundamental(cx, k),
        (Op::Kemeny, [k]) => long_run::kemeny(cx, k),
        (Op::Tv, [mu, nu]) => mixing::tv(cx, mu, nu),
        (Op::MixingTime, [k, eps]) => mixing::mixing_time(cx, k, eps),

        (Op::HittingProbability, [k, to]) => hitting::hitting_probability(cx, k, to),
        (Op::HittingTime, [k, to]) => hitting::hitting_time(cx, k, to),
        (Op::ReturnProbability, [k, s]) => hitting::return_probability(cx, k, s),
        (Op::ReturnTime, [k, s]) => hitting::return_time(cx, k, s),
        (Op::Visits, [k]) => hitting::all_visits(cx, k),
        (Op::Visits, [k, s]) => hitting::visits(cx, k, s),

        (Op::PathProbability, [k, mu, path]) => paths::path_probability(cx, k, mu, path),
        (Op::Update, [k, s, z]) => paths::update(cx, k, s, z),
        (Op::Trajectory, [k, mu, draws]) => paths::trajectory(cx, k, mu, draws),
        _ => Err(Fault::Arity),
    }
}
