//! The rules for `probability`, `expect` and `variance`: each is a ratio of moments.

use super::derived::Terms;
use super::memory::Memories;
use super::moments::Systems;
use super::{Derived, Ending, Flaw, Law, Plan, random};
use crate::chain::{Search, State, Value, Vector};
use crate::number::Scalar;
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Fact, Op};
use itertools::Itertools;
use std::collections::BTreeMap;

/// What a question's answer is found from.
#[derive(Debug)]
pub struct Answer {
    /// The mean of each power of the value over the paths that meet the condition, counting 0 for
    /// the others. So the first is the probability of the condition. Empty if the value is infinite.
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
        let plan = Plan::new(cx, value, condition)?;
        let mut memories = Memories::new(&plan);
        let law = Law::at_horizon(cx, &plan, &mut memories, order)?;
        let derived = Derived::new(cx, &plan, &law, &mut memories)?;
        let infinite = infinite_sign(cx, &law, &derived)?;
        let mut systems = Systems {
            plan: &plan,
            memories: &memories,
            derived: &derived,
            starts: law.moments.len(),
            highest: plan.degrees.iter().map(|&degree| degree as usize * order as usize).collect(),
            solved: Vec::new(),
        };
        let orders = (0..=order).filter(|_| infinite.is_none());
        let moments = orders.map(|order| moment(cx, &law, &mut systems, order)).try_collect()?;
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

/// An ending that is not finite counts only if it has a positive probability.
fn infinite_sign(cx: &mut Checker, law: &Law, derived: &Derived) -> Outcome<Option<bool>> {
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

/// Each tally is what it had at the horizon plus what it gains later, and the Markov property
/// makes the two independent given the node there.
fn moment(cx: &mut Checker, law: &Law, systems: &mut Systems, order: u32) -> Outcome<Scalar> {
    let (plan, derived) = (systems.plan, systems.derived);
    // A horizon beyond this is reached only with no sum running, and then no discount matters.
    let horizon = plan.times[plan.times.len() - 1].as_i64().unwrap_or(i64::MAX) as u64;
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
    let mut total = Scalar::ZERO;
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
            let so_far = || law.moments.values().map(|moments| &moments[earlier]);
            if so_far().all(Scalar::is_zero) {
                continue;
            }
            let rest = systems.solution(cx, &weight, &later)?;
            let sum =
                cx.total((0..).zip(so_far()).map(|(node, x)| cx.multiply(x, rest.weight(node))))?;
            if sum.is_zero() {
                continue;
            }
            let discount = systems.discount(cx, &later, |payment| horizon - payment.first)?;
            let factors = [rest.scale(), &ways, &factor, &discount];
            total =
                cx.add(&total, &factors.into_iter().try_fold(sum, |all, x| cx.multiply(&all, x))?)?;
        }
    }
    cx.multiply(&total, &law.scale)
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
fn ask(cx: &mut Checker, arguments: &[Argument], order: u32) -> Outcome<Answer> {
    let facts = random::values(arguments)?;
    if let Some(condition) = arguments.get(1).filter(|condition| condition.fact.random().is_none())
        && !condition.truth()?
    {
        return Err(Flaw::Impossible.into());
    }
    Answer::find(cx, &facts[0], facts.get(1), order)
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
