//! Finds the states that a plan can reach, one distance at a time, and its rows on the way.
//!
//! A state has a number in the space's roll from when it is first met, and a rank once it is
//! reached. While rows are built the roll is only read, so each machine numbers what is new to it
//! in a roll of its own.

use super::finite::MOVE_COST;
use super::negative::may_be_negative;
use super::row::Row;
use super::{Plan, Rule};
use crate::chain::{Matrix, MatrixBuilder, Pool, State};
use crate::eval::halt::Outcome;
use crate::eval::machine::Machine;
use crate::eval::values::{Key, Roll, Space};
use crate::limits::Budget;
use rayon::prelude::*;

/// The rank of a state that is met but not reached, and of one that is about to get its rank.
const UNREACHED: State = State::MAX;
const NEXT: State = State::MAX - 1;
/// How many rows one worker builds at a time, and how many such blocks are held at once.
const BLOCK: usize = 256;
const BLOCKS: usize = 64;
/// Work units for looking a state up, and for going on to the next distance.
const STATE_COST: u64 = 80;
const LEVEL_COST: u64 = 2000;

/// The rows of some states.
#[derive(Default)]
pub struct Block {
    ends: Vec<u32>,
    /// A state's number, and the id of a weight.
    moves: Vec<(State, u32)>,
    weights: Pool,
    /// The states that are new, which are numbered on from those of the space.
    met: Roll,
    /// Whether a move may be negative. Only the plan's own build looks into that.
    is_doubtful: bool,
}

pub struct Search {
    /// The numbers of the states that are reached, by rank.
    pub order: Vec<State>,
    ranks: Vec<State>,
    /// How many of them have their rows.
    done: usize,
    /// `None` once a row is doubtful.
    rows: Option<MatrixBuilder>,
    /// Whether other threads are of use.
    spreads: bool,
}

impl Rule {
    /// The states that a rule with its own starts names, which must have numbers before it is added.
    pub fn mentioned(&self, machine: &mut Machine) -> Outcome<Roll> {
        machine.met = Some(Roll::default());
        self.run_all::<State>(machine, [], |_, row| {
            row.clear();
            Ok(())
        })?;
        Ok(machine.met.take().unwrap_or_default())
    }
}

impl Plan {
    fn block(&self, machine: &mut Machine, states: &[State]) -> Outcome<Block> {
        let (mut block, mut row) = (Block::default(), Row::of(Vec::new()));
        self.reserve(machine);
        machine.met = Some(Roll::default());
        for &state in states {
            self.fill_by_cases(machine, state, &mut row)?;
            machine.meter.pay((MOVE_COST + STATE_COST) * row.moves.len() as u64)?;
            for own in row.moves.drain(..) {
                let is_implied = self.implies_diagonal && own.to == state;
                block.is_doubtful |= may_be_negative(&own.weight) && !is_implied;
                block.moves.push((own.to, block.weights.id(own.weight)));
            }
            block.ends.push(block.moves.len() as u32);
            machine.budget.allow_transitions(block.moves.len() as u64)?;
        }
        block.is_doubtful &= self.program.is_none();
        block.met = machine.met.take().unwrap_or_default();
        machine.meter.settle().map(|()| block)
    }
}

impl Search {
    /// From the first state of the roll.
    pub fn new(plan: &mut Plan) -> Self {
        plan.close();
        Self {
            order: vec![0],
            ranks: vec![0],
            done: 0,
            rows: Some(MatrixBuilder::default()),
            spreads: true,
        }
    }

    pub fn is_over(&self) -> bool {
        self.done == self.order.len()
    }

    /// The rows of the states at the greatest distance so far.
    pub fn advance(&mut self, plan: &Plan, machine: &mut Machine) -> Outcome<Vec<Block>> {
        let (states, space, budget) = (&self.order[self.done..], machine.space, machine.budget);
        machine.meter.pay(LEVEL_COST)?;
        let (mut blocks, mut bytes) = (Vec::new(), 0);
        for batch in states.chunks(BLOCK * BLOCKS) {
            let first = blocks.len();
            if self.spreads && batch.len() > BLOCK {
                let block = |states| plan.block(&mut Machine::worker(space, budget), states);
                let built: Vec<_> = batch.par_chunks(BLOCK).map(block).collect();
                match built.into_iter().collect::<Outcome<Vec<_>>>() {
                    Err(halt) if halt.needs_prover() => self.spreads = false,
                    built => blocks.extend(built?),
                }
            }
            if blocks.len() == first {
                blocks.push(plan.block(machine, batch)?);
            }
            bytes += blocks[first..].iter().map(Block::bytes).sum::<u64>();
            budget.allow_bytes(bytes)?;
        }
        Ok(blocks)
    }

    /// Ranks the states that those rows lead to, and keeps the rows.
    pub fn absorb(
        &mut self,
        mut blocks: Vec<Block>,
        space: &mut Space,
        budget: &Budget,
    ) -> Outcome<()> {
        let roll = space.roll.as_mut().expect("the states are being found");
        let (known, reached) = (roll.keys().len(), self.order.len());
        for block in &mut blocks {
            let numbers: Vec<_> = block.met.keys().iter().map(|key| roll.enrol(key)).collect();
            self.ranks.resize(roll.keys().len(), UNREACHED);
            for (to, _) in &mut block.moves {
                *to = (*to as usize).checked_sub(known).map_or(*to, |new| numbers[new]);
                if self.ranks[*to as usize] == UNREACHED {
                    self.ranks[*to as usize] = NEXT;
                    self.order.push(*to);
                }
            }
        }
        budget.allow_states(self.order.len() as u64)?;
        budget.store(roll.keys()[known..].iter().map(Key::bytes).sum())?;
        let keys = space.roll.as_ref().map_or(&[][..], Roll::keys);
        let next = &mut self.order[reached..];
        next.sort_unstable_by(|&x, &y| keys[x as usize].order(&keys[y as usize], space));
        (reached as State..).zip(next).for_each(|(rank, state)| self.ranks[*state as usize] = rank);
        self.done = reached;
        if blocks.iter().any(|block| block.is_doubtful) {
            self.rows = None;
        }
        let Some(rows) = &mut self.rows else { return Ok(()) };
        blocks.into_iter().for_each(|block| block.append_to(rows, &self.ranks));
        budget.allow_transitions(rows.stored() as u64)?;
        Ok(budget.allow_bytes(rows.bytes())?)
    }

    /// The matrix, unless it must be built again.
    pub fn into_matrix(self) -> Option<Matrix> {
        self.rows.map(MatrixBuilder::finish)
    }
}

impl Block {
    fn bytes(&self) -> u64 {
        let met: u64 = self.met.keys().iter().map(Key::bytes).sum();
        8 * self.moves.len() as u64 + self.weights.bytes() + met
    }

    fn append_to(self, rows: &mut MatrixBuilder, ranks: &[State]) {
        let ids: Vec<_> =
            self.weights.into_values().into_iter().map(|weight| rows.id(weight)).collect();
        let mut start = 0;
        for end in self.ends {
            for &(to, id) in &self.moves[std::mem::replace(&mut start, end as usize)..end as usize]
            {
                rows.push_id(ranks[to as usize], ids[id as usize]);
            }
            rows.end_row();
        }
    }
}
