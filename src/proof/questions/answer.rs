//! The rules for `probability`, `expect` and `variance`: each is a ratio of moments.

use super::derived::Terms;
use super::memory::Memories;
use super::moments::Systems;
use super::{Course, Derived, Ending, Flaw, Law, Plan, random};
use crate::chain::{Search, State, Value, Vector};
use crate::number::Scalar;
use crate::proof::bounds::moments::size_above;
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Fact, Fault, Op};
use itertools::Itertools;
use std::collections::BTreeMap;

/// What a question's answer is found from.
#[derive(Debug)]
pub struct Answer {
    /// The mean of each power of the value over the paths that meet the condition, counting 0 for
    /// the others. So the first is the probability of the condition. Empty if the value is infinite.
    /// In continuous time they are divided by that probability.
    pub moments: Vec<Scalar>,
    /// Whether the value is positive, if it can be infinite.
    pub infinite: Option<bool>,
}

impl Answer {
    /// The moments up to this order, which is 1 or 2.
    pub fn find(
        cx: &mut Checker,
        value: &Fact,
        condition: Option<&Fact>,
        order: u32,
    ) -> Outcome<Self> {
        let plan = planned(cx, value, condition)?;
        if plan.is_continuous() {
            return Ok(match Course::of(cx, &plan, order)? {
                Ok(course) => Self { moments: course.moments(cx)?, infinite: None },
                Err(positive) => Self { moments: Vec::new(), infinite: Some(positive) },
            });
        }
        let mut memories = Memories::new(&plan);
        let law = Law::at_horizon(cx, &plan, &mut memories, order)?;
        let derived = Derived::new(cx, &plan, &law, &mut memories)?;
        let infinite = infinite_sign(cx, &law, &derived)?;
        let mut systems = Systems::new(&plan, &memories, &derived, &law, order);
        let orders = (0..=order).filter(|_| infinite.is_none());
        let moments =
            orders.map(|order| moment(cx, &law, &mut systems, order).map(|x| x.0)).try_collect()?;
        Ok(Self { moments, infinite })
    }

    /// The mean of a power of the value, given the condition.
    fn conditional(&self, cx: &mut Checker, order: usize) -> Outcome<Scalar> {
        if cx.is_zero(&self.moments[0])? {
            return Err(Flaw::Impossible.into());
        }
        cx.divide(&self.moments[order], &self.moments[0])
    }
}

fn planned(cx: &mut Checker, value: &Fact, condition: Option<&Fact>) -> Outcome<Plan> {
    let has_rates =
        condition.into_iter().chain([value]).filter_map(Fact::random).any(|x| x.is_continuous());
    Plan::new(cx, value, condition).map_err(|fault| match fault {
        Fault::Question(Flaw::Uncovered(what)) if has_rates => Flaw::UncoveredForRates(what).into(),
        fault => fault,
    })
}

/// An ending that is not finite counts only if it has a positive probability.
pub(super) fn infinite_sign(
    cx: &mut Checker,
    law: &Law,
    derived: &Derived,
) -> Outcome<Option<bool>> {
    let is_plain = |ending: &Ending| matches!(ending, Ending::Excluded | Ending::Finite(_));
    let troubles = || derived.ends.iter().filter(|(_, ending)| !is_plain(ending));
    if troubles().next().is_none() {
        return Ok(None);
    }
    let (kernel, mut starts) = (&derived.kernel, Vec::new());
    cx.budget.spend(30 * (kernel.stored() + kernel.size()) as u64)?;
    let (reversed, roots) = (kernel.transpose(), troubles().map(|(nodes, _)| nodes[0]));
    let at_risk = Search::new(kernel.size(), roots, |to| reversed.successors(to)).marks();
    for (node, moments) in
        (0..).zip(law.moments.values()).filter(|x: &(State, _)| at_risk[x.0 as usize])
    {
        if !cx.is_zero(&cx.multiply(&moments[0], &law.scale)?)? {
            starts.push(node);
        }
    }
    let reached = Search::new(kernel.size(), starts, |from| kernel.successors(from)).marks();
    let mut sign = None;
    for (_, ending) in troubles().filter(|(nodes, _)| reached[nodes[0] as usize]) {
        match &**ending {
            Ending::Flawed(fault) => return Err(fault.clone()),
            &Ending::Infinite(positive) if *sign.get_or_insert(positive) == positive => {}
            _ => return Err(Flaw::BothSigns.into()),
        }
    }
    Ok(sign)
}

/// A moment at the horizon, times a mean of what follows from each node, times a factor.
pub(super) struct Part {
    /// The place of that moment.
    pub earlier: usize,
    /// The powers in what follows.
    pub later: Vec<usize>,
    pub rest: Vector,
    /// A bound on the error of each entry of `rest`.
    pub error: Scalar,
    pub factor: Scalar,
}

/// Each tally is what it had at the horizon plus what it gains later, and the Markov property
/// makes the two independent given the node there.
pub(super) fn parts(
    cx: &mut Checker,
    law: &Law,
    systems: &mut Systems,
    order: u32,
) -> Outcome<Vec<Part>> {
    let (plan, derived) = (systems.plan, systems.derived);
    let mut weights = BTreeMap::<Vec<usize>, Vec<Scalar>>::new();
    for (nodes, ending) in &derived.ends {
        let Ending::Finite(terms) = &**ending else { continue };
        for (powers, coefficient) in raised(cx, terms, order, plan.tallies.len())? {
            cx.budget
                .allow_bytes(Scalar::BYTES * ((weights.len() + 1) * derived.nodes.len()) as u64)?;
            let weight =
                weights.entry(powers).or_insert_with(|| vec![Scalar::ZERO; derived.nodes.len()]);
            for &node in nodes {
                weight[node as usize] = cx.add(&weight[node as usize], &coefficient)?;
            }
        }
    }
    let mut parts = Vec::new();
    for (powers, weight) in weights {
        // A common factor is taken out, so that the terms of a polynomial share their systems.
        let (weight, factor) = match weight.iter().filter(|x| !x.is_zero()).all_equal_value() {
            Ok(only) => (
                vectors::indicator(&weight.iter().map(|x| !x.is_zero()).collect_vec()),
                only.clone(),
            ),
            Err(_) => (Vector::from_iter(weight), Scalar::ONE),
        };
        for (later, earlier, ways) in systems.splits(cx, &powers)? {
            let earlier = law.index(&earlier);
            if law.moments.values().any(|moments| !moments[earlier].is_zero()) {
                let ((rest, error), factor) =
                    (systems.solution(cx, &weight, &later)?, cx.multiply(&ways, &factor)?);
                parts.push(Part { earlier, later, rest, error, factor });
            }
        }
    }
    Ok(parts)
}

/// A moment, and a bound on its error.
fn moment(
    cx: &mut Checker,
    law: &Law,
    systems: &mut Systems,
    order: u32,
) -> Outcome<(Scalar, Scalar)> {
    // A horizon beyond this is reached only with no sum running, and then no discount matters.
    let horizon = systems.plan.times.last().and_then(Scalar::as_i64).unwrap_or(i64::MAX) as u64;
    let (mut total, mut doubt) = (Scalar::ZERO, Scalar::ZERO);
    for Part { earlier, later, rest, error, factor } in parts(cx, law, systems, order)? {
        let so_far = (0..).zip(law.moments.values());
        let sum = cx.total(so_far.map(|(node, x)| cx.multiply(&x[earlier], rest.weight(node))))?;
        if !sum.is_zero() || !error.is_zero() {
            let discount = systems.discount(cx, &later, |payment| horizon - payment.first)?;
            let mut factors = [rest.scale(), &factor, &discount].into_iter();
            total = cx.add(&total, &factors.try_fold(sum, |all, x| cx.multiply(&all, x))?)?;
            if !error.is_zero() {
                let mass = cx.total(law.moments.values().map(|x| size_above(cx, &x[earlier])))?;
                let size = |all: Scalar, x| cx.multiply(&all, &size_above(cx, x)?);
                let own =
                    [&error, &factor, &discount, &law.scale].into_iter().try_fold(mass, size)?;
                doubt = cx.add(&doubt, &own)?;
            }
        }
    }
    Ok((cx.multiply(&total, &law.scale)?, doubt))
}

/// The moments up to an order, from estimates with so many bits, each with a bound on its error. With
/// no bits this gives none, and only shows that there are such moments and that the first is positive.
/// `None` if the value can be infinite. In continuous time the question names no time but 0.
pub fn estimated(
    cx: &mut Checker,
    plan: &Plan,
    order: u32,
    bits: Option<u64>,
) -> Outcome<Option<Vec<(Scalar, Scalar)>>> {
    let mut memories = Memories::new(plan);
    let law = match plan.is_continuous() {
        true => Law::start(cx, plan, &mut memories, order)?,
        false => Law::at_horizon(cx, plan, &mut memories, order)?,
    };
    let law = law.without_zeros(cx)?;
    let derived = Derived::new(cx, plan, &law, &mut memories)?;
    if infinite_sign(cx, &law, &derived)?.is_some() {
        return Ok(None);
    } else if cx.is_zero(&law.scale)? || derived.is_impossible() {
        return Err(Flaw::Impossible.into());
    }
    let mut systems = Systems { bits, ..Systems::new(plan, &memories, &derived, &law, order) };
    let orders = (0..=order).filter(|_| bits.is_some());
    orders.map(|order| moment(cx, &law, &mut systems, order)).try_collect().map(Some)
}

/// The terms of a power of a polynomial.
fn raised(cx: &Checker, terms: &Terms, order: u32, tallies: usize) -> Outcome<Terms> {
    (0..order).try_fold(vec![(vec![0; tallies], Scalar::ONE)], |so_far: Terms, _| {
        let mut products = BTreeMap::new();
        for ((left, a), (right, b)) in so_far.iter().cartesian_product(terms) {
            cx.budget.spend(100 + 5 * tallies as u64)?;
            let powers = left.iter().zip(right).map(|(i, j)| i + j).collect();
            let sum = products.entry(powers).or_insert(Scalar::ZERO);
            *sum = cx.add(sum, &cx.multiply(a, b)?)?;
        }
        Ok(products.into_iter().collect())
    })
}

/// The arguments are a value and perhaps a condition.
fn asked(arguments: &[Argument]) -> Outcome<Vec<Fact>> {
    let facts = random::values(arguments)?;
    if let Some(condition) = arguments.get(1).filter(|condition| condition.fact.random().is_none())
        && !condition.truth()?
    {
        return Err(Flaw::Impossible.into());
    }
    Ok(facts)
}

fn ask(cx: &mut Checker, arguments: &[Argument], order: u32) -> Outcome<Answer> {
    let facts = asked(arguments)?;
    Answer::find(cx, &facts[0], facts.get(1), order)
}

/// The plan of a question, and the order of the moments that answer it.
pub fn posed(cx: &mut Checker, op: &Op, arguments: &[Argument]) -> Outcome<(Plan, u32)> {
    let mut facts = asked(arguments)?;
    if *op == Op::Probability {
        facts[0] = cx.apply(&Op::Count, &[&facts[0]])?;
    }
    Ok((planned(cx, &facts[0], facts.get(1))?, 1 + u32::from(*op == Op::PathVariance)))
}

pub fn probability(cx: &mut Checker, arguments: &[Argument]) -> Outcome {
    let indicator = cx.apply(&Op::Count, &[arguments[0].fact])?;
    let value = [Argument { place: 0, fact: &indicator }];
    mean(cx, &[&value, &arguments[1..]].concat())
}

pub fn mean(cx: &mut Checker, arguments: &[Argument]) -> Outcome {
    let answer = ask(cx, arguments, 1)?;
    Ok(match answer.infinite {
        Some(positive) => Value::infinity(positive).into(),
        None => answer.conditional(cx, 1)?.into(),
    })
}

pub fn variance(cx: &mut Checker, arguments: &[Argument]) -> Outcome {
    let answer = ask(cx, arguments, 2)?;
    if answer.infinite.is_some() {
        return Err(Flaw::NoMean.into());
    }
    let (mean, square) = (answer.conditional(cx, 1)?, answer.conditional(cx, 2)?);
    Ok(cx.add(&square, &-&cx.multiply(&mean, &mean)?)?.into())
}
