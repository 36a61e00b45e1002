//! The derived chain after the horizon, and what the value comes to in each of its closed classes.

use super::memory::{Meeting, Memories, Memory, When};
use super::plan::{CONDITION, Leaf, address};
use super::random::{self, Random};
use super::{Flaw, Law, Plan, Tally, Uncovered};
use crate::chain::{Matrix, MatrixBuilder, State};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome, classify, rates};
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
    /// A node where nothing more can happen is absorbing. In continuous time this is explored as
    /// rates Q, and after the horizon becomes I + h·Q.
    pub kernel: Arc<Matrix>,
    /// That h.
    pub step: Option<Scalar>,
    /// For each tally, what each move adds to it at the horizon. In continuous time the diagonal
    /// holds what a unit of time adds.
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

/// A span of time in which the derived chain has the same moves throughout.
pub(super) struct Stretch {
    when: When,
    /// Whether a state is read at its end, or later.
    is_read: bool,
    /// For each tally, whether its window is open.
    is_open: Vec<bool>,
}

impl Stretch {
    fn endless(plan: &Plan) -> Self {
        let is_open =
            |tally: &Tally| !matches!(tally, Tally::Payments(own) if own.window.1.is_some());
        Self {
            when: When::Later,
            is_read: false,
            is_open: plan.tallies.iter().map(is_open).collect(),
        }
    }

    /// In continuous time, from the time before the one at this place up to that.
    pub fn before(cx: &mut Checker, plan: &Plan, place: usize) -> Outcome<Self> {
        let (from, to) = (&plan.times[place - 1], &plan.times[place]);
        let (mut is_open, mut opens_later) = (vec![false; plan.tallies.len()], false);
        for (tally, payment) in plan.payments() {
            let (opens, closes) = &payment.window;
            let has_opened = cx.compare(opens, Signs::NonPositive, from)?;
            is_open[tally] =
                has_opened && cx.compare(to, Signs::NonPositive, closes.as_ref().unwrap_or(to))?;
            opens_later |= !has_opened;
        }
        cx.budget.spend(plan.times.len() as u64)?;
        let is_read =
            opens_later || plan.readers[place..].iter().any(|readers| !readers.is_empty());
        Ok(Self { when: When::Before(place), is_read, is_open })
    }

    /// Whether a move can still matter.
    fn runs(&self, plan: &Plan, memory: &Memory) -> bool {
        self.is_read
            || memory.met.iter().any(|&met| met != Meeting::Past)
            || plan
                .payments()
                .any(|(tally, payment)| self.is_open[tally] && payment.until.is_none())
    }
}

impl Derived {
    pub(super) fn new(
        cx: &mut Checker,
        plan: &Plan,
        law: &Law,
        memories: &mut Memories,
    ) -> Outcome<Self> {
        let mut derived = Self::explore(cx, plan, law, memories, &Stretch::endless(plan))?;
        let mut kernel = derived.kernel.clone();
        if plan.is_continuous() {
            let (steps, length) = rates::stepped(cx, &kernel)?;
            (derived.kernel, derived.step) = (steps.into(), Some(length));
            kernel = kernel.filter(|from, to, _| from != to).into();
        }
        let classes = match kernel.states().all(|node| kernel.successors(node).all(|to| to == node))
        {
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

    pub(super) fn explore(
        cx: &mut Checker,
        plan: &Plan,
        law: &Law,
        memories: &mut Memories,
        stretch: &Stretch,
    ) -> Outcome<Self> {
        let mut nodes: IndexSet<_, FxBuildHasher> = law.moments.keys().copied().map(Some).collect();
        let mut kernel = MatrixBuilder::default();
        let mut costs: Vec<_> = plan.tallies.iter().map(|_| MatrixBuilder::default()).collect();
        let mut arrivals = FxHashMap::<(usize, State), State>::default();
        let per_move = plan.payments().any(|(_, payment)| payment.per_move);
        let mut next = 0;
        while let Some(&node) = nodes.get_index(next as usize) {
            cx.budget.spend(100 + 20 * costs.len() as u64)?;
            let running = node.filter(|node| stretch.runs(plan, memories.get(node.0)));
            let mut paid = vec![None; costs.len()];
            for (to, chance) in running.iter().flat_map(|node| plan.process.kernel.row(node.1)) {
                let (memory, from) = running.expect("it has moves");
                cx.budget.spend(60 + 40 * costs.len() as u64)?;
                let arrival = match arrivals.get(&(memory, to)) {
                    _ if plan.is_continuous() && to == from => next,
                    Some(&known) => known,
                    None => {
                        let seen = memories.observe(cx, plan, (memory, to), stretch.when)?;
                        let arrival = nodes.insert_full(seen.map(|seen| (seen.0, to))).0 as State;
                        *arrivals.entry((memory, to)).or_insert(arrival)
                    }
                };
                // Whether a loop can be taken changes no class, and no cost of a state.
                if (arrival != next || per_move) && cx.is_zero(chance)? {
                    continue;
                }
                kernel.push(arrival, chance.clone());
                for (tally, payment) in plan
                    .payments()
                    .filter(|_| !plan.is_continuous() && nodes[arrival as usize].is_some())
                {
                    if payment.is_due(&plan.hits, &memories.get(memory).met, to) {
                        let known = paid[tally].take().filter(|_| !payment.per_move);
                        let cost = known.map_or_else(|| payment.cost(cx, from, to), Ok)?;
                        costs[tally].push(arrival, paid[tally].insert(cost).clone());
                    }
                }
            }
            match running {
                None => kernel.push(next, plan.process.time.row_total().into()),
                Some((memory, state)) if plan.is_continuous() => {
                    for (tally, payment) in plan.payments().filter(|own| stretch.is_open[own.0]) {
                        if payment.is_due(&plan.hits, &memories.get(memory).met, state) {
                            costs[tally].push(next, payment.cost(cx, state, state)?);
                        }
                    }
                }
                Some(_) => {}
            }
            costs.iter_mut().chain([&mut kernel]).for_each(MatrixBuilder::end_row);
            cx.budget.allow_transitions(kernel.stored() as u64)?;
            cx.budget.allow_bytes(
                (costs.len() as u64 + 2) * (kernel.bytes() + 40 * nodes.len() as u64),
            )?;
            next += 1;
        }
        let costs = costs.into_iter().map(MatrixBuilder::finish).collect();
        Ok(Self { nodes, kernel: Arc::new(kernel.finish()), step: None, costs, ends: Vec::new() })
    }

    /// Whether the condition fails wherever a path ends.
    pub(super) fn is_impossible(&self) -> bool {
        self.ends.iter().all(|(_, ending)| matches!(**ending, Ending::Excluded))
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
