//! Which argument is written for each operation.

use super::balance::{exact, parts, tolerance};
use super::bounds;
use super::countable::{
    self, balance, birth_death, is_countable, kernels, moments, passage, recurrence, window,
};
use super::hitting::{arrival, returns, visits};
use super::kernels::entries::{self, Place};
use super::kernels::{declaration, paths, samplers};
use super::long_run::{fundamental, gaps, limit, mixing, stationary};
use super::parameters::{self, eigenvalues, powers, transition};
use super::prelude::*;
use super::questions::{self, fit, limit_entry, lumps, variances};
use super::sizes::{for_every_size, is_sized};
use super::structure::{classes, periods};
use super::values::{algebra, arithmetic, logic};

type Argument = fn(&mut Page, Node) -> Outcome;

/// How an operation is explained on a finite space, or on none.
enum Method {
    /// It needs no working.
    Given,
    /// One argument finds the whole value.
    Whole(Argument),
    /// The argument can be cut to what one starting state needs.
    FromStart(fn(&mut Page, Node, Option<State>) -> Outcome),
    /// Each entry of the matrix is found on its own.
    Entries(fn(&mut Page, Node, Option<Place>) -> Outcome),
    /// Arithmetic, which on numbers is written within the formula that uses it.
    Operator,
    /// By the kind of its value; failing that, only its operands are explained.
    ByValue,
}

/// An operation's method, and its argument on a countable space if it has one.
fn methods(op: &Op) -> (Method, Option<Argument>) {
    use Method::{ByValue, Entries, FromStart, Given, Operator, Whole};
    let finite = |argument: Argument| (Whole(argument), None);
    let both = |finite: Argument, countable: Argument| (Whole(finite), Some(countable));
    match op {
        Op::Literal(_) => (Given, Some(countable::countable_given)),
        Op::Identity | Op::Uniform | Op::Point => (Given, None),
        Op::Normalize => both(declaration::normalisation, countable::countable_given),
        Op::Define(_) | Op::AsVector | Op::AsMatrix | Op::Kernel => (ByValue, None),
        Op::Rates | Op::Distribution | Op::Classify | Op::LongRun => (ByValue, None),
        Op::Sequence | Op::Set | Op::Len | Op::Item | Op::Evolve | Op::Transpose => (ByValue, None),
        Op::Add | Op::Multiply | Op::Subtract | Op::Divide | Op::Negate => (Operator, None),
        Op::Power | Op::Mod | Op::Abs | Op::Floor | Op::Ceil => (Operator, None),
        Op::Min | Op::Max | Op::Binomial | Op::Factorial => (Operator, None),
        Op::Exp | Op::Sqrt => (Operator, None),
        Op::Round => finite(arithmetic::rounding),
        Op::Entry => both(arithmetic::entry, kernels::countable_entry),
        Op::StartingAt => finite(arithmetic::entry),
        Op::TransitionEntry => both(window::transition_entry, window::transition_entry),
        Op::PowerEntry => both(window::power_entry, window::power_entry),
        Op::Expect => both(arithmetic::expectation, moments::moment),
        Op::Trace => finite(arithmetic::trace),
        Op::Eigenvalues => finite(eigenvalues::eigenvalues),
        Op::Compare(_) => both(logic::comparison, logic::comparison),
        Op::AllStates => both(recurrence::all_states, recurrence::all_states),
        Op::In => finite(logic::membership),
        Op::Not | Op::And | Op::Or | Op::Count => finite(logic::connective),
        Op::If => both(logic::conditional, logic::conditional),
        Op::Invariant => both(exact::invariance, balance::countable_invariance),
        Op::DetailedBalance => both(exact::detailed_balance, balance::countable_balance),
        Op::InvariantWithin | Op::DetailedBalanceWithin => finite(tolerance::within_tolerance),
        Op::DoublyStochastic => finite(exact::double_stochasticity),
        Op::Flow => (Entries(entries::flows), None),
        Op::Reverse => (Entries(entries::reversal), None),
        Op::Additive | Op::Multiplicative => (Entries(entries::reversiblization), None),
        Op::Lazy => (Entries(entries::lazy), None),
        Op::Stopped => (Entries(entries::stopped), None),
        Op::JumpChain => (Entries(entries::jump_chain), Some(kernels::from_rates)),
        Op::Uniformized => (Entries(entries::uniformized), Some(kernels::from_rates)),
        Op::Transition => (Entries(transition::transition), None),
        Op::Metropolis | Op::Barker => {
            (Entries(samplers::accept_or_stay), Some(kernels::countable_sampler))
        }
        Op::Gibbs => (Entries(samplers::gibbs), None),
        Op::Irreducible => both(classes::irreducibility, birth_death::countable_irreducibility),
        Op::Classes | Op::ClosedClasses => finite(classes::class_sets),
        Op::Transient | Op::Recurrent | Op::PositiveRecurrent | Op::NullRecurrent => {
            both(classes::class_sets, recurrence::recurrence_set)
        }
        Op::Aperiodic | Op::Converges => both(periods::aperiodicity, recurrence::aperiodicity),
        Op::Ergodic => finite(periods::ergodicity),
        Op::Period => both(periods::period, recurrence::period),
        Op::Stationary | Op::InvariantDistributions => {
            both(stationary::stationary, birth_death::countable_stationary)
        }
        Op::Limit => finite(limit::limit),
        Op::Fundamental => finite(fundamental::fundamental),
        Op::Kemeny => finite(fundamental::kemeny),
        Op::SpectralGap | Op::AbsoluteGap => finite(gaps::gap),
        Op::Extinction => finite(super::branching::extinction),
        Op::Tv => finite(mixing::total_variation),
        Op::MixingTime => finite(mixing::mixing_time),
        Op::HittingProbability | Op::HittingTime => {
            (FromStart(arrival::hitting), Some(passage::hitting))
        }
        Op::Visits => (FromStart(visits::visits), None),
        Op::ReturnProbability => both(returns::return_probability, passage::hitting),
        Op::ReturnTime => both(returns::return_time, passage::hitting),
        Op::PathProbability => finite(paths::path_probability),
        Op::Process | Op::Clock | Op::Hit | Op::NextHit | Op::Total | Op::Integral => (Given, None),
        Op::Probability | Op::PathMean | Op::PathVariance => {
            both(questions::question, questions::question)
        }
        Op::Variance => both(variances::variance, moments::moment),
        Op::AsymptoticVariance => finite(variances::asymptotic_variance),
        Op::Lumpable => finite(lumps::lumpability),
        Op::Lump => finite(lumps::lump),
        Op::Marginal => finite(lumps::marginal),
        Op::Fit => finite(fit::fit),
        Op::LimitEntry => finite(limit_entry::limit_entry),
        Op::Update => finite(paths::update),
        Op::Trajectory => finite(paths::trajectory),
    }
}

pub fn is_operator(op: &Op) -> bool {
    matches!(methods(op).0, Method::Operator)
}

/// Writes how a step's value is reached, after whatever its operands need.
pub fn derive(page: &mut Page, node: Node) -> Outcome {
    let node = page.log.subject(node);
    if let Some(written) = parts::by_parts(page, node) {
        return written;
    }
    let is_name = matches!(page.log.op(node), Op::Define(_));
    if bounds::rests_on_bounds(page.log, node) && !is_name {
        bounds::from_bounds(page, node)?;
        page.note_seen(Topic::Node(node), node);
        return Ok(());
    }
    let written = parameters::derive_with_parameters(page, node);
    let written = written.unwrap_or_else(|| derive_plainly(page, node));
    parameters::excuse(page.log, node, written)
}

fn derive_plainly(page: &mut Page, node: Node) -> Outcome {
    let (op, value) = (page.log.op(node), page.log.value_of(node)?);
    match (op, methods(op).0) {
        (Op::Define(_), _) if page.has_seen(&Topic::Node(node)) => Ok(()),
        (Op::Define(name), _) => {
            let body = adopt_name(page, node, Some(name));
            derive(page, body)
        }
        _ if is_sized(page.log, node) => for_every_size(page, node),
        _ if is_countable(page.log, node) => on_countable_space(page, node),
        (_, Method::Given) => Ok(()),
        (_, Method::Whole(write)) => write(page, node),
        (_, Method::FromStart(write)) => write(page, node, None),
        (_, Method::Entries(write)) => write(page, node, None),
        (_, Method::Operator | Method::ByValue) => match value {
            Value::Matrix(_) => algebra::matrix_algebra(page, node, None),
            Value::Vector(_) => algebra::vector_entries(page, node, None),
            Value::Number(_) | Value::Infinity => arithmetic::calculation(page, node),
            _ => operand_lemmas(page, node),
        },
    }?;
    page.note_seen(Topic::Node(node), node);
    Ok(())
}

/// The argument for a step on a countable space.
pub fn on_countable_space(page: &mut Page, node: Node) -> Outcome {
    methods(page.log.op(node)).1.map_or(Ok(()), |write| write(page, node))
}

/// How one entry of a vector or matrix is found, with no more of the others than it needs.
pub fn entry_of(page: &mut Page, node: Node, states: &[State]) -> Outcome {
    let op = page.log.op(node);
    match (methods(op).0, states) {
        _ if *op == Op::Sequence => Ok(()),
        _ if *op == Op::Item || powers::is_symbolic_power(page.log, node) => {
            arithmetic::read_entry(page, node)
        }
        (Method::Given, _) => Ok(()),
        (Method::Whole(_), _) => arithmetic::read_entry(page, node),
        (Method::FromStart(write), &[start]) => write(page, node, Some(start)),
        (Method::FromStart(_), &[from, to]) => visits::visits_entry(page, node, from, to),
        (Method::Entries(write), &[from, to]) => write(page, node, Some((from, to))),
        (_, &[from, to]) => algebra::matrix_algebra(page, node, Some((from, to))),
        (_, &[state]) => algebra::vector_entries(page, node, Some(state)),
        _ => Err(Gap::fault()),
    }
}
