//! The classes of a birth–death or success-run chain: which recur, and their periods and laws.

use super::ladder::{Ladder, is_birth_death};
use super::sums::{self, Convergence};
use super::{Defect, Place, birth_death, state, stochastic, undecided};
use crate::chain::Value;
use crate::chain::countable::{Countable, Destination, Masses, Rows};
use crate::chain::ranges::Range;
use crate::number::{Scalar, Signs};
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Counterexample, Fact, Fault, Op, Time};
use num_integer::Integer;

/// One class, or a tail in which every state is a class by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub states: Range,
    pub is_one_class: bool,
    /// A state and the sign of a move that leaves its class, unless that is closed.
    pub exit: Option<(i64, i64)>,
}

impl Ladder {
    /// In the order of their states.
    pub fn blocks(&self) -> Vec<Block> {
        let (&low, &high) = (self.core.start(), self.core.end());
        let climbed = self.core.clone().find(|&state| !self.can(state, 1)).unwrap_or(high);
        let last_fall = (low..=climbed).rev().find(|&state| self.can(state, -1)).unwrap_or(low);
        let joins_next = |state: i64| match self.falls {
            true => state < last_fall,
            false => state < high && self.can(state, 1) && self.can(state + 1, -1),
        };
        let (mut blocks, mut first) = (Vec::new(), low);
        for last in self.core.clone().filter(|&state| !joins_next(state)) {
            let has_start = first > low || self.rows.line.start.is_some();
            let states =
                Range { low: has_start.then_some(first), high: (last < high).then_some(last) };
            let is_one_class = first < last || states.open_ends().next().is_none();
            let leaves = |&(state, sign): &(i64, i64)| {
                self.can(state, sign) && (!is_one_class || states.end(sign).is_some())
            };
            let exit = [(first, -1), (last, 1)].into_iter().find(leaves);
            blocks.push(Block { states, is_one_class, exit });
            first = last + 1;
        }
        blocks
    }

    /// The state of an endless class from which its series start.
    pub fn base(&self, class: Range) -> i64 {
        class.low.or(class.high).unwrap_or(0.clamp(*self.core.start(), *self.core.end()))
    }

    pub fn is_recurrent(&self, cx: &mut Checker, block: &Block) -> Outcome<bool> {
        if block.exit.is_some() || !block.is_one_class {
            return Ok(block.exit.is_none());
        }
        for sign in block.states.open_ends() {
            if self.escapes(cx, self.base(block.states), sign)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The invariant measure of a closed class, with 1 at its base.
    pub fn measure(&self, cx: &Checker, class: Range) -> Outcome<Masses> {
        let (base, line) = (self.base(class), self.rows.line.clone());
        let above = self.weights(cx, base, 1, Scalar::ONE)?;
        let (mut listed, mut tails) = (Vec::new(), vec![above.tails[0].clone()]);
        match line.start {
            Some(start) => listed.resize((base - start) as usize, Scalar::ZERO),
            None => {
                let below = self.weights(cx, base, -1, Scalar::ONE)?;
                tails.push(below.tails[1].clone());
                listed = below.listed;
                listed.pop();
            }
        }
        let first = base - listed.len() as i64;
        listed.extend(above.listed);
        Ok(Masses { line, first, listed, tails })
    }

    /// For a recurrent block: whether its mean return times are finite.
    pub fn is_positive(&self, cx: &mut Checker, block: &Block) -> Outcome<bool> {
        for sign in block.states.open_ends().filter(|_| block.is_one_class) {
            let weights = self.weights(cx, self.base(block.states), sign, Scalar::ONE)?;
            if let Convergence::Diverges { .. } = sums::convergence(cx, &weights, sign)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The period of a class, or 0 if its state cannot return, and a state that can stay put if
    /// that decides it. Every cycle is made of those that climb to a state and go back once.
    pub fn period(&self, cx: &mut Checker, class: Range) -> Outcome<(i64, Option<i64>)> {
        let states = class.cut_to(&self.core);
        cx.budget.spend(20 * (states.end() - states.start()) as u64)?;
        let goes_back =
            |&state: &i64| self.can(state, -1) && class.contains(self.neighbour(state, -1));
        let lengths =
            states.clone().filter(goes_back).map(|state| state - self.neighbour(state, -1) + 1);
        let period = lengths.fold(0, |period, length| length.gcd(&period));
        for state in states.filter(|_| period != 1) {
            if !cx.is_zero(&self.rows.entry(state, state, cx.budget)?)? {
                return Ok((1, Some(state)));
            }
        }
        for sign in class.open_ends().filter(|_| period != 1) {
            if let Some(stay) = self.rows.tail(sign).1.get(&Destination::Step(0))
                && let Some(state) = cx.first_failure(&self.tail(sign), stay, Signs::Zero)?
            {
                return Ok((1, Some(state)));
            }
        }
        Ok((period, None))
    }

    /// The class of a state.
    pub fn class_of(&self, state: i64) -> Range {
        let holds = |block: &Block| block.is_one_class && block.states.contains(state);
        self.blocks().into_iter().find(holds).map_or(Range::single(state), |block| block.states)
    }

    /// The first class whose period is above 1.
    pub fn periodic_class(&self, cx: &mut Checker) -> Outcome<Option<Range>> {
        let is_long = |block: &Block| {
            block.is_one_class && block.states.low.is_none_or(|low| block.states.high != Some(low))
        };
        for block in self.blocks().into_iter().filter(is_long) {
            if self.period(cx, block.states)?.0 > 1 {
                return Ok(Some(block.states));
            }
        }
        Ok(None)
    }

    /// The classes that have an invariant distribution.
    pub fn positive_classes(&self, cx: &mut Checker) -> Outcome<Vec<Range>> {
        let mut classes = Vec::new();
        for block in self.blocks() {
            if self.is_recurrent(cx, &block)? && self.is_positive(cx, &block)? {
                if !block.is_one_class {
                    return Err(undecided(
                        "infinitely many states are absorbing, and each has an invariant distribution of its own",
                    ));
                }
                classes.push(block.states);
            }
        }
        Ok(classes)
    }
}

fn rows(cx: &mut Checker, k: &Argument) -> Outcome<Rows> {
    stochastic::chain_rows(cx, k, k.time())
}

fn is_irreducible_walk(cx: &mut Checker, rows: &Rows) -> Outcome<bool> {
    Ok(is_birth_death(rows) && birth_death::barrier(cx, rows)?.is_none())
}

pub fn irreducible(cx: &mut Checker, k: &Argument) -> Outcome {
    let rows = rows(cx, k)?;
    let barrier = match is_birth_death(&rows) {
        true => birth_death::barrier(cx, &rows)?,
        false => {
            let ladder = Ladder::new(cx, &rows)?;
            let wall = ladder.core.clone().find(|&state| !ladder.can(state, 1));
            let never_falls = ladder.class_of(rows.first).high.map(|last| (last + 1, rows.first));
            wall.map(|state| (state, state + 1))
                .or(never_falls)
                .map(|(from, to)| Place::Barrier(from, to))
        }
    };
    Ok(Fact::unless(barrier.map(Counterexample::Countable)))
}

pub fn period(cx: &mut Checker, k: &Argument, s: Option<&Argument>) -> Outcome {
    let rows = stochastic::chain_rows(cx, k, Time::Steps)?;
    let state = s.map(|s| state(&rows.line, s)).transpose()?;
    if is_irreducible_walk(cx, &rows)? {
        return Ok(birth_death::period(cx, &rows)?.into());
    }
    let ladder = Ladder::new(cx, &rows)?;
    let class = ladder.class_of(state.unwrap_or(rows.first));
    if state.is_none() && class != Range::whole(&rows.line) {
        return Err(Defect::Reducible.into());
    }
    match ladder.period(cx, class)?.0 {
        0 => Err(Defect::NoReturn(ladder.base(class)).into()),
        period => Ok(period.into()),
    }
}

pub fn aperiodic(cx: &mut Checker, k: &Argument) -> Outcome {
    let rows = stochastic::chain_rows(cx, k, Time::Steps)?;
    let periodic = Ladder::new(cx, &rows)?.periodic_class(cx)?;
    Ok(Value::Truth(periodic.is_none()).into())
}

/// `transient`, `recurrent`, `positive_recurrent` or `null_recurrent`. A finite set is listed.
pub fn recurrence_set(cx: &mut Checker, op: &Op, k: &Argument) -> Outcome {
    let rows = rows(cx, k)?;
    let (ladder, mut ranges) = (Ladder::new(cx, &rows)?, Vec::<Range>::new());
    for block in ladder.blocks() {
        let is_member = match (op, ladder.is_recurrent(cx, &block)?) {
            (Op::Transient, recurs) => !recurs,
            (Op::Recurrent, recurs) | (_, recurs @ false) => recurs,
            _ => ladder.is_positive(cx, &block)? == (*op == Op::PositiveRecurrent),
        };
        match ranges.last_mut() {
            _ if !is_member => {}
            Some(last) if last.high.map(|high| high + 1) == block.states.low => {
                last.high = block.states.high;
            }
            _ => ranges.push(block.states),
        }
    }
    if ranges.iter().any(|range| range.open_ends().next().is_some()) {
        return Ok(Countable::States { line: rows.line, ranges }.into());
    }
    let states = ranges.iter().flat_map(|range| range.cut_to(&ladder.core));
    Ok(Value::Set(states.map(Value::from).collect()).into())
}

pub fn stationary(cx: &mut Checker, k: &Argument) -> Outcome {
    let mut laws = invariant_laws(cx, k)?;
    match laws.len() {
        0 => Err(Defect::NoInvariant.into()),
        1 => Ok(laws.remove(0).into()),
        closed_classes => Err(Fault::NotUnique { closed_classes }),
    }
}

pub fn invariant_distributions(cx: &mut Checker, k: &Argument) -> Outcome {
    Ok(Value::Sequence(invariant_laws(cx, k)?.into_iter().map(Value::from).collect()).into())
}

/// One for each positive recurrent class. In steps, summable weights in balance make a class
/// recurrent. With rates they do not, as the chain may explode.
fn invariant_laws(cx: &mut Checker, k: &Argument) -> Outcome<Vec<Countable>> {
    let rows = rows(cx, k)?;
    if k.time() == Time::Steps && is_irreducible_walk(cx, &rows)? {
        return Ok(Vec::from_iter(birth_death::invariant_law(cx, &rows)?));
    }
    let ladder = Ladder::new(cx, &rows)?;
    let classes = ladder.positive_classes(cx)?;
    let law = |class| {
        let measure = ladder.measure(cx, class)?;
        cx.budget.store(measure.listed.iter().map(Scalar::bytes).sum())?;
        stochastic::proportional(cx, measure)
    };
    classes.into_iter().map(law).collect()
}
