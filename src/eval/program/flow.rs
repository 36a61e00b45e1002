//! Which values each line needs, and where branches may have come to be alike.

use super::{Action, Law, Line, Program, Slots};
use crate::eval::code::{Code, Kind, Pattern, Slot};
use std::ops::{BitAnd, BitOr, Sub};

/// Branches are merged after this many forks in a row, which bounds the depth of the search.
const LONGEST_DESCENT: usize = 16;

impl Slots {
    pub const MOST: usize = u128::BITS as usize;

    fn one(slot: Slot) -> Self {
        Self(1 << slot)
    }

    pub fn of(pattern: &Pattern) -> Self {
        pattern.variables().into_iter().fold(Self(0), |all, (slot, _)| all | Self::one(slot))
    }

    /// Those below `count` that some code reads.
    fn read_by(code: &Code, count: Slot) -> Self {
        match code.kind {
            Kind::Variable(slot) if slot < count => Self::one(slot),
            _ => code.parts.iter().fold(Self(0), |all, part| all | Self::read_by(part, count)),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, slot: Slot) -> bool {
        slot < Self::MOST && !(self & Self::one(slot)).is_empty()
    }

    /// In rising order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Slot> {
        std::iter::from_fn(move || {
            let slot = (!self.is_empty()).then(|| self.0.trailing_zeros() as Slot)?;
            self.0 &= self.0 - 1;
            Some(slot)
        })
    }
}

impl BitOr for Slots {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Slots {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Slots {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Line {
    fn forks(&self) -> bool {
        self.tosses || matches!(self.action, Action::Draw(..))
    }

    fn sets(&self) -> Slots {
        match &self.action {
            Action::Set(pattern, _) | Action::Draw(pattern, _) => Slots::of(pattern),
            Action::Next { pattern, slot, .. } => Slots::of(pattern) | Slots::one(*slot),
            Action::Begin(slot, _) => Slots::one(*slot),
            _ => Slots(0),
        }
    }

    /// The slots that it reads, of the first `count`.
    fn reads(&mut self, count: Slot) -> Slots {
        let read = |code: &Code| Slots::read_by(code, count);
        match &mut self.action {
            Action::Draw(pattern, Law::Weighted(items, weight)) => {
                read(items) | (read(weight) - Slots::of(pattern))
            }
            Action::Next { slot, .. } => Slots::one(*slot),
            action => action.codes().into_iter().fold(Slots(0), |all, code| all | read(code)),
        }
    }

    /// The line that follows once it has set its names, and any that it may jump to instead.
    fn successors(&self, at: usize) -> [Option<usize>; 2] {
        match self.action {
            Action::Return(_) | Action::End => [None, None],
            Action::Jump(to) | Action::Repeat(to, _) => [None, Some(to)],
            Action::Unless(_, to) | Action::Next { exit: to, .. } => [Some(at + 1), Some(to)],
            _ => [Some(at + 1), None],
        }
    }
}

/// Fills in all that the lines and the program know of their slots.
pub fn analyse(program: &mut Program) {
    let (lines, count) = (&mut program.lines, program.names.len());
    let reads: Vec<_> = lines.iter_mut().map(|line| line.reads(count)).collect();
    let sets: Vec<_> = lines.iter().map(Line::sets).collect();
    let live = backwards(lines, |at, next, other| reads[at] | (next - sets[at]) | other);
    let changed = backwards(lines, |at, next, other| sets[at] | next | other);
    program.varying = changed[0];
    program.unset = live[0] - Slots::of(&program.state);
    for (at, line) in lines.iter_mut().enumerate() {
        (line.live, line.spoilt) = (live[at], live[at] & changed[at]);
        for code in line.action.codes() {
            line.tosses |= code.any(&|part| matches!(part.kind, Kind::Chance { .. }));
            guard_reads(code, program.unset, &program.names);
        }
    }
    place_merges(lines);
}

/// The least slots for each line that follow by a rule from those of its two successors.
fn backwards(lines: &[Line], rule: impl Fn(usize, Slots, Slots) -> Slots) -> Vec<Slots> {
    let (mut found, mut grows) = (vec![Slots(0); lines.len()], true);
    while std::mem::take(&mut grows) {
        for (at, line) in lines.iter().enumerate().rev() {
            let [next, other] = line.successors(at).map(|to| to.map_or(Slots(0), |to| found[to]));
            let own = rule(at, next, other);
            grows |= std::mem::replace(&mut found[at], own) != own;
        }
    }
    found
}

/// Makes each read of these slots check that it has a value.
fn guard_reads(code: &mut Code, unset: Slots, names: &[Option<std::sync::Arc<str>>]) {
    match code.kind {
        Kind::Variable(slot) if unset.contains(slot) => {
            code.parts = Box::new([code.clone()]);
            code.kind = Kind::IfSet(names[slot].clone().expect("code reads only names"));
        }
        _ => code.parts.iter_mut().for_each(|part| guard_reads(part, unset, names)),
    }
}

/// Merging is never needed for the answer, but only to save work, and at the end of a `while` to
/// see that it comes back. It is left out where the values that were drawn still tell all branches
/// apart, and before a last toss, which at most doubles them.
fn place_merges(lines: &mut [Line]) {
    let last_fork = lines.iter().rposition(Line::forks);
    let (mut telling, mut may_be_alike, mut descent) = (Slots(0), false, 0);
    for at in 0..lines.len() {
        if let Action::Repeat(head, is_while) = lines[at].action {
            lines[at].merges =
                is_while || lines[head..at].iter().any(|own| own.forks() || own.merges);
            may_be_alike |= lines[at].merges;
        }
        let line = &mut lines[at];
        let is_draw = matches!(line.action, Action::Draw(..));
        if line.forks() {
            may_be_alike |= !(telling - line.live).is_empty() || descent == LONGEST_DESCENT;
            line.merges = may_be_alike && (is_draw || Some(at) != last_fork);
            descent += 1;
        }
        if line.forks() && line.merges {
            (telling, may_be_alike, descent) = (line.live, false, 0);
        }
        may_be_alike |= line.tosses || !(telling & line.sets()).is_empty();
        telling = if is_draw { telling | line.sets() } else { telling };
    }
}
