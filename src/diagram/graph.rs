//! What a diagram shows, before it is laid out.

use super::{countable, sizes};
use crate::chain::countable::{Countable, Destination};
use crate::chain::sizes::{AllSizes, BySize, Large};
use crate::chain::{Matrix, State, StateSpace, Value, Vector};
use crate::derivation::sentence;
use crate::derivation::{Relation, Sentence, Term};
use crate::proof::{self, Counterexample, Fact, Log, Op};

/// Nodes and arrows, with at most one arrow for each ordered pair of nodes.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// Sentences for the caption, such as what is marked.
    pub notes: Vec<Sentence>,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// An ellipsis stands for the states that are left out, and puts all the nodes on a line.
    pub name: Term,
    pub marked: bool,
}

/// A move between two places in [`Diagram::nodes`].
#[derive(Clone, Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: Term,
    pub marked: bool,
}

/// The entries of a matrix that are drawn. The diagonal of rates holds no moves.
pub(crate) fn moves(fact: &Fact) -> Value {
    match &fact.value() {
        Value::Matrix(rates) if fact.is_rates() => rates.filter(|from, to, _| from != to).into(),
        Value::Countable(rates) if let Some(rows) = rates.rows().filter(|_| fact.is_rates()) => {
            let mut rows = rows.clone();
            for (state, row) in rows.states().zip(&mut rows.listed) {
                row.remove(&Destination::Fixed(state));
            }
            rows.tails.iter_mut().for_each(|row| drop(row.remove(&Destination::Step(0))));
            Countable::Rows(rows).into()
        }
        Value::AllSizes(rates) if let Some(rows) = rates.rows().filter(|_| fact.is_rates()) => {
            let mut rows = BySize::clone(rows);
            if let Some(Large { layout, items }) = &mut rows.large {
                layout.sites().zip(items).for_each(|(site, row)| drop(row.remove(&site)));
            }
            AllSizes::Rows(rows.into()).into()
        }
        whole => whole.clone(),
    }
}

impl Diagram {
    /// The moves of a kernel, with their probabilities or, given masses, their flows. `None` if the
    /// value is no matrix, or its entries cannot be worked out.
    pub fn of(
        space: &StateSpace,
        kernel: &Value,
        masses: Option<&Value>,
        counterexample: Option<&Counterexample>,
    ) -> Option<Self> {
        let place = match counterexample {
            Some(Counterexample::Countable(place)) => Some(*place),
            _ => None,
        };
        let mut diagram = match (kernel, masses) {
            (Value::Matrix(kernel), None) => Self::finite(space, kernel, None),
            (Value::Matrix(kernel), Some(Value::Vector(masses))) => {
                Self::finite(space, kernel, Some(masses))
            }
            (Value::AllSizes(kernel), None) => sizes::diagram(kernel.rows()?.large.as_ref()?)?,
            (Value::Countable(kernel), None) => countable::diagram(kernel.rows()?, None, place)?,
            (Value::Countable(kernel), Some(Value::Countable(masses))) => {
                countable::diagram(kernel.rows()?, Some(masses), place)?
            }
            _ => return None,
        };
        counterexample.into_iter().for_each(|counterexample| diagram.mark(counterexample));
        Some(diagram)
    }

    fn finite(space: &StateSpace, kernel: &Matrix, masses: Option<&Vector>) -> Self {
        let node = |state| Node { name: Term::state(space, state), marked: false };
        let arrows = kernel.states().flat_map(|from| {
            kernel.row(from).map(move |(to, chance)| Arrow {
                from: from as usize,
                to: to as usize,
                label: masses.map_or_else(|| chance.into(), |pi| (&pi.get(from) * chance).into()),
                marked: false,
            })
        });
        let nodes = space.states().map(node).collect();
        Self { nodes, arrows: arrows.collect(), notes: Vec::new() }
    }

    /// Marks where invariance or detailed balance fails, and says so in a note.
    pub(super) fn mark(&mut self, counterexample: &Counterexample) {
        let name = |state: &State| self.nodes[*state as usize].name.clone();
        let (states, moves, note): (_, Vec<_>, _) = match counterexample {
            Counterexample::Inflow(state) => {
                let moves = (0..self.nodes.len() as State).map(|from| (from, *state)).collect();
                (vec![*state], moves, sentence!["The moves into ", name(state), " are marked."])
            }
            Counterexample::Pair { from, to, cycle } => {
                let pair = sentence!["The pair ", name(from).related(Relation::Between, name(to))];
                let onward = cycle.iter().cycle().skip(1).take(cycle.len());
                let note = match cycle.first() {
                    None => pair.and(" is marked."),
                    Some(first) => {
                        let rest = onward.clone().map(|state| (Relation::To, name(state)));
                        let cycle = Term::Related(Box::new(name(first)), rest.collect());
                        sentence![pair, " and the cycle ", cycle, " are marked."]
                    }
                };
                let around = cycle.iter().copied().zip(onward.copied());
                (vec![*from, *to], around.chain([(*from, *to), (*to, *from)]).collect(), note)
            }
            _ => return,
        };
        states.into_iter().for_each(|state| self.nodes[state as usize].marked = true);
        let moves: rustc_hash::FxHashSet<_> = moves.into_iter().collect();
        for arrow in &mut self.arrows {
            arrow.marked |= moves.contains(&(arrow.from as State, arrow.to as State));
        }
        self.notes.push(note);
    }
}

/// A claim of invariance or detailed balance, which a diagram of flows can show.
pub(crate) struct Balance<'a> {
    pub kernel: Value,
    pub masses: Value,
    pub detailed: bool,
    pub counterexample: Option<&'a Counterexample>,
}

impl<'a> Balance<'a> {
    pub fn of(log: &'a Log, claim: proof::Node) -> Option<Self> {
        let step = log.step(claim);
        let detailed = step.op == Op::DetailedBalance;
        if !detailed && step.op != Op::Invariant {
            return None;
        }
        let value = |place: usize| log.fact(*step.arguments.get(place)?).ok().map(moves);
        let (kernel, masses) = (value(0)?, value(1)?);
        let counterexample = match log.fact(claim) {
            Ok(Fact::False(counterexample)) => Some(counterexample),
            _ => None,
        };
        Some(Self { kernel, masses, detailed, counterexample })
    }
}
