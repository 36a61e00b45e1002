//! Follows every branch of a program from one state.
//!
//! Branches are followed depth first, in one frame, until they return or come to a line where they
//! merge. The earliest line at which any wait is always taken up next, so all that can meet do.

use super::crowd::{Crowd, Lookout, Values};
use super::draws::Choice;
use super::{Action, Line, Program, Slots};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Code, Pattern};
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::kernel::Endpoint;
use crate::eval::machine::Machine;
use crate::eval::values::{Chance, Datum};
use std::collections::BTreeMap;

/// Work units and bytes for a branch that waits, and for each item of its values.
const WAITING_COST: u64 = 200;
const ITEM_COST: u64 = 40;

/// What a branch carries along.
pub(super) trait Tally: Clone {
    /// That of the branch which goes on from this one with some chance.
    fn after(&self, machine: &mut Machine, chance: &Chance, event: Event) -> Outcome<Self>;

    fn merge(&mut self, machine: &mut Machine, other: &Self) -> Outcome<()>;

    fn chance(&self) -> &Chance;
}

/// What was left to chance, and where.
#[derive(Clone, Copy)]
pub(super) enum Event<'p> {
    /// These names now hold what was drawn.
    Drew(Span, &'p Pattern),
    Tossed(Span, bool),
}

impl Tally for Chance {
    #[inline]
    fn after(&self, machine: &mut Machine, chance: &Chance, _: Event) -> Outcome<Self> {
        machine.times(self, chance)
    }

    fn merge(&mut self, machine: &mut Machine, other: &Self) -> Outcome<()> {
        machine.plus(self, other).map(|sum| *self = sum)
    }

    fn chance(&self) -> &Chance {
        self
    }
}

/// What is left to do once the expressions of a line have their values.
enum Effect<'p, E> {
    Go(usize),
    Draw(&'p Pattern, Choice),
    Return(E, Span),
}

struct Runner<'r, 'm, E, T, F> {
    program: &'r Program,
    machine: &'r mut Machine<'m>,
    from: E,
    /// By line, each with the memory that it takes.
    waiting: BTreeMap<usize, (Crowd<T>, u64)>,
    /// The values that the forks under way must put back.
    saved: Vec<Datum>,
    finish: F,
}

impl Program {
    /// Hands each branch that returns to `finish`, with its state and the place of that.
    pub(super) fn follow<E: Endpoint, T: Tally>(
        &self,
        machine: &mut Machine,
        from: E,
        start: T,
        finish: impl FnMut(&mut Machine, E, &T, Span) -> Outcome<()>,
    ) -> Outcome<()> {
        self.unset.iter().for_each(|slot| machine.frames[slot] = Datum::unset());
        machine.bind(&self.state, from.datum(machine))?;
        machine.coins.tape.clear();
        machine.by_branches(|machine| {
            let (waiting, saved) = Default::default();
            let mut runner = Runner { program: self, machine, from, waiting, saved, finish };
            runner.arrive(0, &start)?;
            if runner.waiting.is_empty() { Ok(()) } else { runner.resume_all() }
        })
    }
}

impl<'r, E, T, F> Runner<'r, '_, E, T, F>
where
    E: Endpoint,
    T: Tally,
    F: FnMut(&mut Machine, E, &T, Span) -> Outcome<()>,
{
    #[inline(always)]
    fn arrive(&mut self, at: usize, tally: &T) -> Outcome<()> {
        if self.program.lines[at].merges { self.wait(at, tally) } else { self.run(at, tally) }
    }

    /// Runs this line, and goes on from it.
    fn run(&mut self, mut at: usize, tally: &T) -> Outcome<()> {
        let lines = &self.program.lines;
        loop {
            if lines[at].tosses {
                return self.toss(at, tally);
            }
            match self.evaluate(at)? {
                Effect::Go(next) if !lines[next].merges => at = next,
                effect => return self.proceed(at, effect, tally),
            }
        }
    }

    #[inline(always)]
    fn proceed(&mut self, at: usize, effect: Effect<'r, E>, tally: &T) -> Outcome<()> {
        match effect {
            Effect::Go(next) => self.arrive(next, tally),
            Effect::Draw(pattern, choice) => self.draw(at, pattern, &choice, tally),
            Effect::Return(to, span) => (self.finish)(self.machine, to, tally, span),
        }
    }

    /// Runs a line once for each way that its coins can fall.
    fn toss(&mut self, at: usize, tally: &T) -> Outcome<()> {
        let (line, first) = (&self.program.lines[at], self.machine.coins.tape.len());
        let saved = self.save(line.spoilt);
        loop {
            self.machine.coins.next = Some(first);
            let effect = self.evaluate(at);
            self.machine.coins.next = None;
            let (effect, mut own) = (effect?, None);
            for place in first..self.machine.coins.tape.len() {
                let coin = &self.machine.coins.tape[place];
                let (chance, event) = (coin.chance.clone(), Event::Tossed(coin.span, coin.heads));
                own = Some(own.as_ref().unwrap_or(tally).after(self.machine, &chance, event)?);
            }
            self.proceed(at, effect, own.as_ref().unwrap_or(tally))?;
            if !self.machine.coins.advance(first) {
                self.saved.truncate(saved);
                return Ok(());
            }
            self.restore(line.spoilt, saved);
        }
    }

    fn draw(&mut self, at: usize, pattern: &Pattern, choice: &Choice, tally: &T) -> Outcome<()> {
        let line = &self.program.lines[at];
        let saved = self.save(line.spoilt);
        for place in 0..choice.len() {
            let (item, chance) = choice.get(self.machine.space, place);
            self.machine.meter.pay(choice.cost())?;
            self.restore(line.spoilt, saved);
            set(self.machine, pattern, item).map_err(|halt| self.located(halt, line))?;
            let tally = tally.after(self.machine, &chance, Event::Drew(line.span, pattern))?;
            self.arrive(at + 1, &tally)?;
        }
        self.saved.truncate(saved);
        Ok(())
    }

    /// Gives the place at which the values are kept.
    #[inline]
    fn save(&mut self, slots: Slots) -> usize {
        let place = self.saved.len();
        slots.iter().for_each(|slot| self.saved.push(self.machine.frames[slot].clone()));
        place
    }

    #[inline]
    fn restore(&mut self, slots: Slots, place: usize) {
        for (offset, slot) in slots.iter().enumerate() {
            self.machine.frames[slot] = self.saved[place + offset].clone();
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, at: usize) -> Outcome<Effect<'r, E>> {
        let line = &self.program.lines[at];
        self.effect(at, line).map_err(|halt| self.located(halt, line))
    }

    #[inline(always)]
    fn effect(&mut self, at: usize, line: &'r Line) -> Outcome<Effect<'r, E>> {
        let machine = &mut *self.machine;
        machine.meter.pay(line.cost)?;
        Ok(match &line.action {
            Action::Set(pattern, value) => {
                let value = machine.known(value)?;
                set(machine, pattern, value).map(|()| Effect::Go(at + 1))?
            }
            Action::Draw(pattern, law) => Effect::Draw(pattern, law.choice(machine, pattern)?),
            Action::Unless(test, to) => {
                Effect::Go(if machine.condition(test)? { at + 1 } else { *to })
            }
            Action::Jump(to) | Action::Repeat(to, _) => Effect::Go(*to),
            Action::Begin(slot, items) => {
                machine.frames[*slot] = listed(machine, items)?;
                Effect::Go(at + 1)
            }
            Action::Next { pattern, slot, constant, exit } => {
                let items = machine.frames[*slot].clone();
                let Some((item, others)) = machine.split_first(&items)? else {
                    return Ok(Effect::Go(*exit));
                };
                machine.frames[*slot] = others;
                let item = match (constant, item) {
                    (Some(list), Datum::Integer(place)) => machine.space.item(list, place as u64),
                    (_, item) => item,
                };
                set(machine, pattern, item).map(|()| Effect::Go(at + 1))?
            }
            Action::Return(state) => {
                Effect::Return(E::evaluate(machine, state, Some(self.from))?, state.span)
            }
            Action::End => return Err(no_return(line.span)),
        })
    }

    fn wait(&mut self, at: usize, tally: &T) -> Outcome<()> {
        let slots = self.program.lines[at].live & self.program.varying;
        let values = Values(slots.iter().map(|slot| self.machine.frames[slot].clone()).collect());
        let size =
            |datum: &Datum| if let Datum::Packed(_) = datum { 1 } else { datum.extent().size };
        let cost = WAITING_COST + ITEM_COST * values.0.iter().map(size).sum::<u64>();
        self.machine.meter.pay(cost)?;
        let (crowd, bytes) = self.waiting.entry(at).or_default();
        if let Some(known) = crowd.get_mut(&values) {
            return known.merge(self.machine, tally);
        }
        *bytes += cost + if let Chance::Exact(long) = tally.chance() { long.bytes() } else { 0 };
        crowd.insert(values, tally.clone());
        // A round of a loop is held while the next is gathered.
        Ok(if *bytes < 1 << 16 { Ok(()) } else { self.machine.budget.allow_bytes(4 * *bytes) }?)
    }

    #[inline(never)]
    fn resume_all(&mut self) -> Outcome<()> {
        let mut lookouts = BTreeMap::<usize, Lookout>::new();
        while let Some((at, (crowd, _))) = self.waiting.pop_first() {
            let line = &self.program.lines[at];
            // The loops that end before this line are over.
            lookouts.retain(|&end, _| end >= at);
            let is_endless = matches!(line.action, Action::Repeat(_, true))
                && lookouts.entry(at).or_default().sees_cycle(&crowd);
            for (Values(values), tally) in crowd {
                let kept = is_endless.then(|| values.clone());
                self.take_up(line, values);
                self.run(at, &tally)?;
                // The error has the values of a branch that does go round again.
                if let Some(values) = kept.filter(|_| self.waiting.range(..=at).next().is_some()) {
                    self.take_up(line, values);
                    return Err(self.located(comes_back(line.span), line));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn take_up(&mut self, line: &Line, values: impl IntoIterator<Item = Datum>) {
        let slots = (line.live & self.program.varying).iter();
        slots.zip(values).for_each(|(slot, value)| self.machine.frames[slot] = value);
    }

    /// Adds the start of the run, and the values that are in use at a line.
    #[cold]
    fn located(&self, mut halt: Box<Halt>, line: &Line) -> Box<Halt> {
        let (program, inspect) = (self.program, self.machine.inspect());
        let state = Slots::of(&program.state);
        let start = (!(state & program.varying).is_empty())
            .then(|| format!("the start is {}", inspect.describe(&self.from.datum(self.machine))));
        let values = (line.live | (state - program.varying)).iter().filter_map(|slot| {
            let value = Some(&self.machine.frames[slot]).filter(|value| !value.is_unset())?;
            Some(inspect.binding(program.names[slot].as_ref()?, value))
        });
        halt.bindings.splice(..0, start.into_iter().chain(values));
        halt.at(line.span)
    }
}

/// Gives names their values, with any sets in canonical order.
#[inline(always)]
pub(super) fn set(machine: &mut Machine, pattern: &Pattern, value: Datum) -> Outcome<()> {
    let value = machine.in_order(value)?;
    machine.bind(pattern, value)
}

/// The items of a `for`, as a range or a sequence.
fn listed(machine: &mut Machine, items: &Code) -> Outcome<Datum> {
    match machine.collection(items)? {
        set @ (Datum::Set(_) | Datum::States) => {
            machine.meter.afford(machine.space.written_size(&set))?;
            Ok(machine.space.sequence(machine.space.items(&set).collect()))
        }
        items => Ok(items),
    }
}

#[cold]
fn no_return(brace: Span) -> Box<Halt> {
    Diagnostic::error(&codes::BRANCH, "a branch ends without a `return`")
        .label(brace, "it comes to the end here")
        .help("every branch returns the next state; to stay put, return the one after `from`")
        .into()
}

#[cold]
fn comes_back(head: Span) -> Box<Halt> {
    Diagnostic::error(&codes::ENDLESS, "this loop can come back to the same values, so its branches have no end")
        .label(head, "it keeps going round")
        .help("in place of drawing again until a value is allowed, draw from the allowed set: `draw y in {z for z in A if CONDITION}`")
        .into()
}
