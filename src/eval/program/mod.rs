//! A kernel that is written as a program: every branch of it is followed, from each state.
//!
//! `compile` makes a flat list of [`Line`]s, `flow` finds where branches are to be merged, and
//! `run` follows them. Each branch carries a tally: its chance for the row builder, and in `runs`
//! also the draws behind it.

mod compile;
mod crowd;
mod draws;
mod flow;
mod run;
mod runs;
mod written;

pub use runs::Runs;
pub use written::algorithm;

use super::code::{Code, Kind, Pattern, Slot};
use super::halt::Outcome;
use super::kernel::{Endpoint, Move, Provenance, Row};
use super::machine::Machine;
use super::values::{Chance, Datum};
use crate::diagnostic::Span;
use crate::number::Scalar;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Program {
    /// The size of its frame.
    pub slots: Slot,
    /// The names after `from`.
    state: Pattern,
    /// By slot. What a `for` has still to run over has a slot and no name.
    names: Vec<Option<Arc<str>>>,
    lines: Vec<Line>,
    /// The slots that some line sets.
    varying: Slots,
    /// Those that some branch might read before they are set.
    unset: Slots,
}

#[derive(Clone, Debug)]
struct Line {
    action: Action,
    /// The command that it comes from.
    span: Span,
    /// Work units for running it once.
    cost: u64,
    /// Whether it has a `chance` in it.
    tosses: bool,
    /// The slots that may be read from here on, before they are set again.
    live: Slots,
    /// Those of them that one branch from here may change before the next starts.
    spoilt: Slots,
    /// Whether branches wait here, to go on as one if their live values are the same.
    merges: bool,
}

/// What a line does. Then the next one runs, unless it names the place of another.
#[derive(Clone, Debug)]
enum Action {
    Set(Pattern, Code),
    Draw(Pattern, Law),
    /// Goes there if the condition is false.
    Unless(Code, usize),
    Jump(usize),
    /// Goes back to the head of a loop, and says whether that is a `while`.
    Repeat(usize, bool),
    /// Puts the items of a `for` in a slot.
    Begin(Slot, Code),
    /// Takes an item from that slot, or leaves the loop. Of a constant list the slot holds places.
    Next {
        pattern: Pattern,
        slot: Slot,
        constant: Option<Datum>,
        exit: usize,
    },
    Return(Code),
    /// The closing brace, which no branch may reach.
    End,
}

/// What a value is drawn from.
#[derive(Clone, Debug)]
enum Law {
    Uniform(Code),
    /// The items, and the weight of each.
    Weighted(Code, Code),
    /// A kernel, and the state whose row it is.
    Row(Code, Code),
    Distribution(Code),
}

/// A set of the slots that a program's own names have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Slots(u128);

impl Action {
    fn codes(&mut self) -> Vec<&mut Code> {
        match self {
            Self::Set(_, code)
            | Self::Unless(code, _)
            | Self::Begin(_, code)
            | Self::Return(code)
            | Self::Draw(_, Law::Uniform(code) | Law::Distribution(code)) => vec![code],
            Self::Draw(_, Law::Weighted(first, second) | Law::Row(first, second)) => {
                vec![first, second]
            }
            Self::Jump(_) | Self::Repeat(..) | Self::Next { .. } | Self::End => Vec::new(),
        }
    }
}

impl Program {
    /// Works out its constants. Then it can be run.
    pub fn fold(&mut self, machine: &mut Machine) {
        const LINE_COST: u64 = 20;
        machine.frames.reserve(self.slots);
        let mut listed = None;
        for line in &mut self.lines {
            line.cost = LINE_COST;
            for code in line.action.codes() {
                *code = machine.by_branches(|machine| machine.fold(code));
                line.cost += code.cost();
            }
            match &mut line.action {
                Action::Begin(_, Code { kind: Kind::Constant(items), .. }) => {
                    listed = machine
                        .space
                        .count(items)
                        .map(|len| std::mem::replace(items, Datum::Range { first: 0, len }));
                }
                Action::Next { constant, .. } => *constant = listed.take(),
                _ => {}
            }
        }
    }

    /// Adds the moves out of a state, on a machine that has room reserved.
    pub fn moves<E: Endpoint>(
        &self,
        machine: &mut Machine,
        from: E,
        row: &mut Row<E>,
    ) -> Outcome<()> {
        let at = |span| Provenance { span, rule: 0, explicit: false };
        // Many branches stay put, and many of the others have one chance.
        let (mut stay, mut last) = (None, (Chance::ZERO, Scalar::ZERO));
        self.follow(machine, from, Chance::ONE, |machine, to, chance: &Chance, span| {
            if to == from {
                let (total, _) = stay.get_or_insert((Chance::ZERO, span));
                *total = machine.plus(total, chance)?;
                return Ok(());
            } else if *chance != last.0 {
                last = (chance.clone(), chance.scalar());
            }
            row.add(Move { to, weight: last.1.clone(), at: at(span) }, machine.budget)
        })?;
        stay.map_or(Ok(()), |(total, span)| {
            row.add(Move { to: from, weight: total.scalar(), at: at(span) }, machine.budget)
        })
    }
}
