//! The runs of a program from one state to another, draw by draw.

use super::Program;
use super::run::{Event, Tally};
use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::halt::Outcome;
use crate::eval::machine::Machine;
use crate::eval::values::Chance;

/// How many runs are kept, and how many draws of each.
const MOST_RUNS: usize = 3;
const MOST_DRAWS: usize = 16;
/// Work units for noting a draw.
const NOTE_COST: u64 = 4000;

/// Some runs that have come to the same values.
#[derive(Clone, Debug)]
pub struct Runs {
    /// `u64::MAX` stands for that many or more.
    pub count: u64,
    pub total: Chance,
    pub first: Vec<Run>,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub draws: Vec<Draw>,
    /// How many more draws follow those.
    pub later: usize,
    pub chance: Chance,
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub span: Span,
    /// Such as `j = 2`; for a `chance`, whether it came out true.
    pub outcome: Result<String, bool>,
    pub chance: Chance,
}

impl Tally for Runs {
    fn after(&self, machine: &mut Machine, chance: &Chance, event: Event) -> Outcome<Self> {
        machine.meter.pay(NOTE_COST)?;
        let (span, outcome) = match event {
            Event::Drew(span, pattern) => (span, Ok(machine.bindings(pattern).join(", "))),
            Event::Tossed(span, heads) => (span, Err(heads)),
        };
        let mut runs = Self { total: machine.times(&self.total, chance)?, ..self.clone() };
        for run in &mut runs.first {
            run.chance = machine.times(&run.chance, chance)?;
            match run.draws.len() {
                MOST_DRAWS => run.later += 1,
                _ => {
                    run.draws.push(Draw { span, outcome: outcome.clone(), chance: chance.clone() })
                }
            }
        }
        Ok(runs)
    }

    fn merge(&mut self, machine: &mut Machine, other: &Self) -> Outcome<()> {
        self.count = self.count.saturating_add(other.count);
        self.first.extend(other.first.iter().take(MOST_RUNS - self.first.len()).cloned());
        self.total.merge(machine, &other.total)
    }

    fn chance(&self) -> &Chance {
        &self.total
    }
}

impl Program {
    pub fn runs(&self, machine: &mut Machine, from: State, to: State) -> Outcome<Runs> {
        machine.frames.reserve(self.slots);
        let first = vec![Run { draws: Vec::new(), later: 0, chance: Chance::ONE }];
        let start = Runs { count: 1, total: Chance::ONE, first };
        let mut found = Runs { count: 0, total: Chance::ZERO, first: Vec::new() };
        self.follow(machine, from, start, |machine, end, runs, _| match end == to {
            true => found.merge(machine, runs),
            false => Ok(()),
        })?;
        Ok(found)
    }
}
