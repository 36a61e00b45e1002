//! One function for each proof rule, and the table that picks it.

mod arguments;
pub(super) mod arithmetic;
mod balance;
mod characteristic;
mod classes;
pub(super) mod collections;
mod compare;
pub mod coprime;
pub(super) mod extinction;
pub(super) mod gaps;
mod gibbs;
pub(super) mod hitting;
mod logic;
pub(super) mod long_run;
mod lumps;
pub(super) mod mixing;
mod numbers;
mod paths;
pub(super) mod potentials;
mod powers;
pub(super) mod rates;
mod samplers;
pub mod stages;
mod stochastic;
mod tolerance;
pub(super) mod transition;
mod variances;
pub(super) mod vectors;

pub(super) use arguments::Argument;
pub(super) use arithmetic::advance;
pub use characteristic::{CLOSED_FORM_STATES, characteristic_polynomial};
pub(super) use classes::classify;
pub(super) use collections::key;
pub use gaps::NoGap;
pub use long_run::entry_phases;
pub use lumps::{Lumps, Unlumpable};
pub use paths::move_counts;
pub use powers::induction_variable;
pub(super) use rates::goes_by_steps;
pub use rates::{RateFault, Stepped};
pub use samplers::Acceptance;
pub use transition::evolved;
pub use variances::poisson_solution;

use super::{Checker, Fact, Fault, Op, Role, Time, bounds, countable, questions, sizes};
use crate::chain::{Matrix, Value, Vector};
use crate::number::Scalar;

pub(super) type Outcome<T = Fact> = Result<T, Fault>;

/// Each rule proves what it needs of its arguments, unless an earlier step already has.
pub(super) fn apply(cx: &mut Checker, op: &Op, arguments: &[&Fact], bits: Option<u32>) -> Outcome {
    let arguments: Vec<_> =
        arguments.iter().enumerate().map(|(place, fact)| Argument { place, fact }).collect();
    let (x, size) = (&arguments[..], cx.space.len());
    let endless = x.iter().any(Argument::is_countable);
    let is_sized = bits.is_none() && arguments.iter().any(|x| x.fact.all_sizes().is_some());
    let on_endless_path = x.iter().any(|x| x.fact.random().is_some_and(|it| it.is_countable));
    if !op.arity().contains(&x.len()) {
        return Err(Fault::Arity);
    } else if op.needs_states() && size == 0 && !endless && !on_endless_path && !is_sized {
        return Err(Fault::NoStates);
    } else if let Some(bits) = bits {
        return bounds::apply(cx, op, x, bits.into());
    }
    let has_rates = op.roles().iter().zip(x).any(|(role, x)| {
        matches!(role, Role::Kernel | Role::Classes | Role::LongRun) && x.fact.is_rates()
    });
    if has_rates && !op.takes_rates() {
        return Err(RateFault::NotAKernel.into());
    }
    match op {
        Op::Literal(Value::Countable(written)) => countable::admit(cx, written),
        Op::Literal(Value::AllSizes(written)) => sizes::admit(cx, written),
        Op::Literal(value) => Ok(value.map_formulas(&mut |x| cx.admit(x))?.into()),
        Op::Define(_) => Ok(x[0].fact.clone()),
        Op::If if x[0].fact.random().is_none() => {
            Ok(x[if x[0].truth()? { 1 } else { 2 }].fact.clone())
        }
        _ if is_sized && *op != Op::Sequence => sizes::apply(cx, op, x),
        _ if x.iter().any(|x| x.fact.bounded().is_some()) => bounds::settle(cx, op, x),

        _ if on_endless_path || *op == Op::Process && x[0].is_countable() => {
            questions::on_countable_space(cx, op, x)
        }
        Op::Process => questions::process(cx, &x[0], &x[1], x.get(2)),
        Op::Clock => questions::clock(cx),
        Op::Hit => questions::hit(cx, &x[0], &x[1], 0),
        Op::NextHit => questions::hit(cx, &x[0], &x[1], 1),
        Op::Total => questions::total(cx, x),
        Op::Integral => questions::integral(cx, x),
        Op::Probability => questions::probability(cx, x),
        Op::PathMean => questions::mean(cx, x),
        Op::PathVariance => questions::variance(cx, x),
        Op::If => questions::lift(cx, op, x),
        _ if x.iter().any(|x| x.fact.random().is_some()) => questions::lift(cx, op, x),

        _ if has_rates && !endless && goes_by_steps(op) => rates::by_steps(cx, op, x),

        // What also has a rule for countable spaces.
        Op::Rates => x[0].chain(cx, Time::Continuous),
        Op::Kernel => x[0].chain(cx, Time::Steps),
        Op::Classify | Op::LongRun if endless => x[0].chain(cx, x[0].time()),
        Op::Classify => x[0].classes(cx).map(Fact::Classes),
        Op::LongRun => x[0].long_run(cx).map(Fact::LongRun),
        Op::Distribution if endless => countable::distribution(cx, &x[0]),
        Op::Distribution => x[0].distribution(cx).map(Fact::Distribution),
        Op::Normalize if endless => countable::normalize(cx, &x[0]),
        Op::Normalize => stochastic::normalize(cx, &x[0]),
        Op::Entry if endless => countable::entry(cx, &x[0], &x[1], x.get(2)),
        Op::Entry if x.len() == 2 => collections::entry(cx, &x[0], &x[1]),
        Op::Entry => collections::matrix_entry(cx, &x[0], &x[1], &x[2]),
        Op::Invariant if endless => countable::invariant(cx, &x[0], &x[1]),
        Op::Invariant => balance::invariant(cx, &x[0], &x[1]),
        Op::DetailedBalance if endless => countable::detailed_balance(cx, &x[0], &x[1]),
        Op::DetailedBalance => balance::detailed_balance(cx, &x[0], &x[1]),
        Op::Metropolis | Op::Barker => {
            let rule = if *op == Op::Barker { Acceptance::Barker } else { Acceptance::Metropolis };
            let sampler =
                if endless { countable::accept_or_stay } else { samplers::accept_or_stay };
            sampler(cx, rule, &x[0], &x[1])
        }
        Op::Irreducible if endless => countable::irreducible(cx, &x[0]),
        Op::Irreducible => classes::irreducible(cx, &x[0]),
        Op::Period if endless => countable::period(cx, &x[0], x.get(1)),
        Op::Period => classes::period(cx, &x[0], x.get(1)),
        Op::Stationary if endless => countable::stationary(cx, &x[0]),
        Op::Stationary => long_run::stationary(cx, &x[0]),
        Op::InvariantDistributions if endless => countable::invariant_distributions(cx, &x[0]),
        Op::InvariantDistributions => long_run::invariant_distributions(cx, &x[0]),
        Op::JumpChain if endless => countable::jumps::jump_chain(cx, &x[0]),
        Op::Uniformized if endless => countable::jumps::uniformized(cx, &x[0], &x[1]),
        Op::Aperiodic if endless => countable::aperiodic(cx, &x[0]),
        Op::Transient | Op::Recurrent | Op::PositiveRecurrent | Op::NullRecurrent if endless => {
            countable::recurrence_set(cx, op, &x[0])
        }
        Op::HittingProbability | Op::HittingTime | Op::ReturnProbability | Op::ReturnTime
            if endless || x.len() == 3 =>
        {
            countable::hitting(cx, op, x)
        }
        Op::Expect if endless => countable::moments::expect(cx, &x[0], &x[1]),
        Op::Variance if endless => countable::moments::variance(cx, &x[0], &x[1]),
        Op::Compare(signs) if endless => countable::compare(cx, *signs, &x[0], &x[1]),
        Op::In if endless => countable::member(&x[0], &x[1]),
        Op::AllStates => countable::all_states(cx, &x[0]),
        Op::TransitionEntry => questions::transition_entry(cx, x),
        Op::PowerEntry => countable::power_entry(cx, x),
        _ if endless => Err(countable::refusal(op, x)),

        Op::Add => arithmetic::add(cx, x),
        Op::Multiply => arithmetic::multiply(cx, x),
        Op::Subtract => arithmetic::subtract(cx, &x[0], &x[1]),
        Op::Divide => arithmetic::divide(cx, &x[0], &x[1]),
        Op::Negate => arithmetic::negate(cx, &x[0]),
        Op::Power => arithmetic::power(cx, &x[0], &x[1]),
        Op::Mod => numbers::modulo(cx, &x[0], &x[1]),
        Op::Abs => numbers::abs(cx, &x[0]),
        Op::Floor => numbers::floor(cx, &x[0]),
        Op::Ceil => numbers::ceil(cx, &x[0]),
        Op::Min => numbers::extreme(cx, x, false),
        Op::Max => numbers::extreme(cx, x, true),
        Op::Binomial => numbers::binomial(cx, &x[0], &x[1]),
        Op::Factorial => numbers::factorial(cx, &x[0]),
        Op::Exp => numbers::exp(cx, &x[0]),
        Op::Sqrt => numbers::sqrt(cx, &x[0]),
        Op::Extinction => extinction::extinction(cx, &x[0]),
        Op::Round => numbers::round(cx, &x[0], &x[1]),

        Op::Compare(signs) => compare::compare(cx, *signs, &x[0], &x[1]),
        Op::In => compare::member(cx, &x[0], &x[1]),
        Op::Not => Ok(Value::Truth(!x[0].truth()?).into()),
        Op::And => logic::and(x),
        Op::Or => logic::or(x),
        Op::Count => logic::count(x),

        Op::Sequence => collections::sequence(cx, x),
        Op::Set => collections::set(cx, x),
        Op::Len => Ok((x[0].items()?.len() as i64).into()),
        Op::Item => collections::item(&x[0], &x[1]),

        Op::AsVector => Ok(Value::Vector(x[0].vector(cx)?).into()),
        Op::AsMatrix => Ok(Value::Matrix(x[0].matrix(cx)?).into()),

        Op::Evolve => arithmetic::evolve(cx, &x[0], &x[1], &x[2]),
        Op::StartingAt => hitting::starting_at(cx, &x[0], &x[1]),
        Op::Expect => hitting::expect(cx, &x[0], &x[1]),
        Op::Variance => variances::variance(cx, &x[0], &x[1]),
        Op::Marginal => lumps::marginal(cx, &x[0], &x[1]),
        Op::Identity => Ok(Matrix::identity(size).into()),
        Op::Uniform => Ok(Vector::constant(size, Scalar::ratio(1, size)).into()),
        Op::Point => Ok(Vector::point(size, x[0].state(cx)?).into()),
        Op::Trace => Ok(vectors::trace(cx, &*x[0].matrix(cx)?)?.into()),
        Op::Eigenvalues => powers::eigenvalues(cx, &x[0]),
        Op::Transpose => Ok(x[0].matrix(cx)?.transpose().into()),

        Op::InvariantWithin => tolerance::invariant(cx, &x[0], &x[1], &x[2]),
        Op::DetailedBalanceWithin => tolerance::detailed_balance(cx, &x[0], &x[1], &x[2]),
        Op::DoublyStochastic => balance::doubly_stochastic(cx, &x[0]),
        Op::Flow => samplers::flow(cx, &x[0], &x[1]),
        Op::Reverse => samplers::reverse(cx, &x[0], &x[1]),
        Op::Additive => samplers::additive(cx, &x[0], &x[1]),
        Op::Multiplicative => samplers::multiplicative(cx, &x[0], &x[1]),
        Op::Gibbs => gibbs::gibbs(cx, &x[0], &x[1]),
        Op::Lazy => samplers::lazy(cx, &x[0]),
        Op::Stopped => samplers::stopped(cx, &x[0], &x[1]),
        Op::JumpChain => rates::jump_chain(cx, &x[0]),
        Op::Uniformized => rates::uniformized(cx, &x[0], &x[1]),
        Op::Transition => transition::transition(cx, &x[0], &x[1]),
        Op::Lumpable => lumps::lumpable(cx, &x[0], &x[1]),
        Op::Lump => lumps::lump(cx, &x[0], &x[1]),

        Op::Aperiodic => classes::aperiodic(cx, &x[0]),
        Op::Ergodic => classes::ergodic(cx, &x[0]),
        Op::Converges => classes::converges(cx, &x[0]),
        Op::Classes => classes::classes(cx, &x[0], |_| true),
        Op::ClosedClasses => classes::classes(cx, &x[0], |class| class.closed),
        Op::Transient => classes::states(cx, &x[0], |class| !class.closed),
        Op::Recurrent | Op::PositiveRecurrent => classes::states(cx, &x[0], |class| class.closed),
        Op::NullRecurrent => classes::states(cx, &x[0], |_| false),

        Op::Limit => long_run::limit(cx, &x[0]),
        Op::LimitEntry => long_run::limit_entry(cx, &x[0], &x[1], &x[2]),
        Op::AsymptoticVariance => variances::asymptotic_variance(cx, &x[0], &x[1]),
        Op::Fundamental => long_run::fundamental(cx, &x[0]),
        Op::Kemeny => long_run::kemeny(cx, &x[0]),
        Op::SpectralGap | Op::AbsoluteGap => gaps::gap(cx, &x[0], *op == Op::AbsoluteGap),
        Op::Tv => mixing::tv(cx, &x[0], &x[1]),
        Op::MixingTime => mixing::mixing_time(cx, &x[0], &x[1]),

        Op::HittingProbability => hitting::hitting_probability(cx, &x[0], &x[1]),
        Op::HittingTime => hitting::hitting_time(cx, &x[0], &x[1]),
        Op::ReturnProbability => hitting::return_probability(cx, &x[0], &x[1]),
        Op::ReturnTime => hitting::return_time(cx, &x[0], &x[1]),
        Op::Visits if x.len() == 1 => hitting::all_visits(cx, &x[0]),
        Op::Visits => hitting::visits(cx, &x[0], &x[1]),

        Op::PathProbability => paths::path_probability(cx, &x[0], &x[1], &x[2]),
        Op::Fit => paths::fit(cx, x),
        Op::Update => paths::update(cx, &x[0], &x[1], &x[2]),
        Op::Trajectory => paths::trajectory(cx, &x[0], &x[1], &x[2]),
    }
}
