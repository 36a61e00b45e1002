//! The derived chain after the horizon, and what the value comes to in each of its closed classes.

use super::memory::{Meeting, Memories, When};
use super::plan::{CONDITION, Leaf, address};
use super::random::{self, Random};
use super::{Flaw, Law, Plan, Tally, Uncovered};
use crate::chain::{Matrix, MatrixBuilder, State};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome, classify};
use crate::proof::{Checker, Fact, Fault};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A chain on pairs of a memory and a state.
#[derive(Debug)]
pub struct Derived {
    /// Those of the law at the horizon come first, in its order. Each of the rest can be reached
    /// from them. One with no memory takes the paths on which the condition has failed.
    pub nodes: IndexSet<Option<(usize, State)>, FxBuildHasher>,
    /// A node where nothing more can happen is absorbing.
    pub kernel: Arc<Matrix>,
    /// For each tally, what each move adds to it at the horizon.
    pub costs: Vec<Matrix>,
    /// The closed classes, each with what the value is on the paths that end there.
    pub ends: Vec<(Vec<State>, Arc<Ending>)>,
}

/// A polynomial in the tallies: the power of each, and a coefficient.
pub type Terms = Vec<(Vec<usize>, Scalar)>;

#[derive(Debug)]
pub enum Ending {
    /// The condition fails.
    Excluded,
    /// Every tally in the polynomial has stopped growing, or is discounted.
    Finite(Terms),
    /// Whether it is positive.
    Infinite(bool),
    Flawed(Fault),
}

/// For each tally that is paid for ever, whether each kind of payment is positive.
type Drifts = BTreeSet<(usize, bool)>;

impl Derived {
    pub(super) fn new(
        cx: &mut Checker,
        plan: &Plan,
        law: &Law,
        memories: &mut Memories,
    ) -> Outcome<Self> {
        let mut derived = Self::explore(cx, plan, law, memories)?;
        let kernel = derived.kernel.clone();
        let classes = match kernel.states().all(|node| kernel.successors(node).eq([node])) {
            true => kernel.states().map(|node| vec![node]).collect::<Vec<_>>(),
            false => classify(cx, kernel)?
                .classes
                .into_iter()
                .filter(|x| x.closed)
                .map(|x| x.states)
                .collect(),
        };
        let mut endings = FxHashMap::<_, Arc<Ending>>::default();
        for nodes in classes {
            // A memory never changes back, so it is the same throughout a class.
            let memory = derived.nodes[nodes[0] as usize].map(|node| node.0);
            let key = (memory, derived.drifts(cx, plan, &nodes)?);
            if !endings.contains_key(&key) {
                let ending = memory.map_or(Ok(Ending::Excluded), |memory| {
                    ending(cx, plan, memories, memory, &key.1)
                });
                let ending = ending.or_else(|fault| fault.unless_fatal().map(Ending::Flawed))?;
                endings.insert(key.clone(), Arc::new(ending));
            }
            derived.ends.push((nodes, endings[&key].clone()));
        }
        Ok(derived)
    }

    fn explore(cx: &mut Checker, plan: &Plan, law: &Law, memories: &mut Memories) -> Outcome<Self> {
        let mut nodes: IndexSet<_, FxBuildHasher> = law.moments.keys().copied().map(Some).collect();
        let mut kernel = MatrixBuilder::default();
        let mut costs: Vec<_> = plan.tallies.iter().map(|_| MatrixBuilder::default()).collect();
        let mut arrivals = FxHashMap::<(usize, State), State>::default();
        let per_move = plan.payments().any(|(_, payment)| payment.per_move);
        let mut next = 0;
        while let Some(&node) = nodes.get_index(next as usize) {
            cx.budget.spend(100 + 20 * costs.len() as u64)?;
            let running = node.filter(|node| !plan.is_over(memories.get(node.0)));
            let mut paid = vec![None; costs.len()];
            for (to, chance) in running.iter().flat_map(|node| plan.process.kernel.row(node.1)) {
                let (memory, from) = running.expect("it has moves");
                cx.budget.spend(60 + 40 * costs.len() as u64)?;
                let arrival = match arrivals.get(&(memory, to)) {
                    Some(&known) => known,
                    None => {
                        let seen = memories.observe(cx, plan, (memory, to), When::Later)?;
                        let arrival = nodes.insert_full(seen.map(|seen| (seen.0, to))).0 as State;
                        *arrivals.entry((memory, to)).or_insert(arrival)
                    }
                };
                // Whether a loop can be taken changes no class, and no cost of a state.
                if (arrival != next || per_move) && cx.is_zero(chance)? {
                    continue;
                }
                kernel.push(arrival, chance.clone());
                for (tally, payment) in
                    plan.payments().filter(|_| nodes[arrival as usize].is_some())
                {
                    if payment.is_due(&plan.hits, &memories.get(memory).met, to) {
                        let known = paid[tally].take().filter(|_| !payment.per_move);
                        let cost = known.map_or_else(|| payment.cost(cx, from, to), Ok)?;
                        costs[tally].push(arrival, paid[tally].insert(cost).clone());
                    }
                }
            }
            if running.is_none() {
                kernel.push(next, Scalar::ONE);
            }
            costs.iter_mut().chain([&mut kernel]).for_each(MatrixBuilder::end_row);
            cx.budget.allow_transitions(kernel.stored() as u64)?;
            cx.budget.allow_bytes(
                (costs.len() as u64 + 2) * (kernel.bytes() + 40 * nodes.len() as u64),
            )?;
            next += 1;
        }
        let costs = costs.into_iter().map(MatrixBuilder::finish).collect();
        Ok(Self { nodes, kernel: Arc::new(kernel.finish()), costs, ends: Vec::new() })
    }

    /// Every move of a closed class is made again and again.
    fn drifts(&self, cx: &mut Checker, plan: &Plan, class: &[State]) -> Outcome<Drifts> {
        let mut drifts = Drifts::new();
        for (tally, _) in plan.payments().filter(|(_, payment)| payment.discount.is_one()) {
            for (_, cost) in class.iter().flat_map(|&node| self.costs[tally].row(node)) {
                if !cx.is_zero(cost)? {
                    drifts.insert((tally, cx.holds(cost, Signs::Positive)?));
                }
            }
        }
        Ok(drifts)
    }
}

/// Stands for a tally. No parameter has such a name.
fn unknown(tally: usize) -> Variable {
    Variable::parameter(&format!("#{tally}"))
}

fn ending(
    cx: &mut Checker,
    plan: &Plan,
    memories: &mut Memories,
    memory: usize,
    drifts: &Drifts,
) -> Outcome<Ending> {
    let kept = memories.for_ever(cx, plan, memory)?;
    if let Some(condition) = kept.get(&CONDITION).cloned().transpose()?
        && !(Argument { place: 1, fact: &condition }).truth()?
    {
        return Ok(Ending::Excluded);
    }
    let met = &memories.get(memory).met;
    let known = |part: &Random| match plan.leaves.get(&address(part))? {
        Leaf::Kept(slot) => kept.get(slot).cloned().map(|kept| beside_tallies(plan, kept?)),
        Leaf::Tally { tally, factor, offset } => Some(Ok(match plan.tallies[*tally] {
            Tally::Power { hit, .. } if met[hit] == Meeting::Pending => 0.into(),
            _ => (&(&Scalar::from(unknown(*tally)) * factor) + offset).into(),
        })),
    };
    let value = random::evaluate(cx, &plan.value, &known)?;
    if let Some(positive) = value.value().infinite_sign() {
        return Ok(Ending::Infinite(positive));
    }
    let terms = terms(cx, plan, &value.number()?)?;
    let (mut finite, mut growing) = (Vec::new(), Vec::new());
    for term in terms {
        if !drifts.iter().any(|&(tally, _)| term.0[tally] > 0) {
            finite.push(term);
        } else if !cx.is_zero(&term.1)? {
            growing.push(term);
        }
    }
    if growing.is_empty() {
        return Ok(Ending::Finite(finite));
    }
    // Of the terms in one tally alone, the highest wins. Those of different tallies must agree.
    let mut signs = BTreeSet::new();
    cx.budget.spend((growing.len() as u64).pow(2))?;
    for (powers, coefficient) in &growing {
        let mut factors = powers.iter().enumerate().filter(|(_, power)| **power > 0);
        let (Some((tally, &power)), None) = (factors.next(), factors.next()) else {
            return Err(Uncovered::Infinities.into());
        };
        if drifts.contains(&(tally, true)) && drifts.contains(&(tally, false)) {
            return Err(Flaw::BothSigns.into());
        } else if growing.iter().all(|other| other.0[tally] <= power) {
            let rises = drifts.contains(&(tally, true)) || power % 2 == 0;
            signs.insert(rises == cx.holds(coefficient, Signs::Positive)?);
        }
    }
    match Vec::from_iter(signs)[..] {
        [positive] => Ok(Ending::Infinite(positive)),
        _ => Err(Uncovered::Infinities.into()),
    }
}

/// Arithmetic on an infinity would need the signs of the tallies, which are not known.
fn beside_tallies(plan: &Plan, kept: Fact) -> Outcome {
    let is_plain = plan.tallies.is_empty() || kept.value().infinite_sign().is_none();
    if is_plain { Ok(kept) } else { Err(Uncovered::Infinities.into()) }
}

/// A formula in the unknowns of the tallies, none of which is in its denominator.
fn terms(cx: &mut Checker, plan: &Plan, value: &Scalar) -> Outcome<Terms> {
    let (above, below) = value.fraction();
    let mut terms = vec![(Vec::new(), above)];
    for tally in 0..plan.tallies.len() {
        cx.budget.spend(value.bits() + 50 * (terms.len() * tally) as u64)?;
        let split = |(powers, part): (Vec<usize>, Polynomial)| {
            let parts = part.coefficients(&unknown(tally)).into_iter().enumerate();
            parts.map(move |(power, part)| ([&powers[..], &[power]].concat(), part))
        };
        terms = terms.into_iter().flat_map(split).filter(|term| !term.1.is_zero()).collect();
    }
    let share = Scalar::from(below).reciprocal().expect("a denominator is not 0");
    terms
        .into_iter()
        .map(|(powers, part)| Ok((powers, cx.multiply(&part.into(), &share)?)))
        .collect()
}
