//! The moves out of one state, and the `rest` that completes them.

use crate::chain::State;
use crate::diagnostic::Span;
use crate::eval::code::Code;
use crate::eval::errors;
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::machine::Machine;
use crate::eval::values::Datum;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::Fault;
use crate::syntax::Operator;
use itertools::Itertools;
use num_integer::Integer;

const MOVE_BYTES: u64 = 48;

/// Where a move starts or ends, on one kind of space.
pub trait Endpoint: Copy + Ord {
    /// The state that some code gives: a rule's start, or else the end of a move `from` a state.
    fn evaluate(machine: &mut Machine, code: &Code, from: Option<Self>) -> Outcome<Self>;

    fn weigh(machine: &mut Machine, code: &Code) -> Outcome<Scalar>;

    /// The value of the state variables here.
    fn datum(self, machine: &Machine) -> Datum;

    /// Its number for [`errors::numbered`], in the row of the state with the number `from`.
    fn number(self, from: i64) -> i64;
}

/// Where a move is written.
#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    /// That of its probability.
    pub span: Span,
    /// Where its rule starts in the file, which tells rules apart. It is 0 for an entry or a `rest`.
    pub rule: u32,
    /// Whether it has no variables, so that no other rule may give its pair of states.
    pub explicit: bool,
}

#[derive(Clone, Debug)]
pub struct Move<E = State> {
    pub to: E,
    pub weight: Scalar,
    pub at: Provenance,
}

/// A `rest`. Its destination may be wrong, which matters only if it does not come to 0.
#[derive(Clone, Debug)]
pub struct Rest<E> {
    pub to: Outcome<E>,
    pub span: Span,
}

/// The moves out of one state.
#[derive(Debug)]
pub struct Row<E = State> {
    pub moves: Vec<Move<E>>,
    pub(super) rest: Option<Rest<E>>,
    /// Where its `rest` is written and what that came to, once the row is complete.
    pub remainder: Option<(Span, Scalar)>,
    /// The memory that its long numbers and formulas take.
    pub(super) large_bytes: u64,
}

impl<E> Row<E> {
    pub fn of(moves: Vec<Move<E>>) -> Self {
        Self { moves, rest: None, remainder: None, large_bytes: 0 }
    }
}

impl<E: Endpoint> Row<E> {
    #[inline]
    pub fn add(&mut self, new: Move<E>, budget: &Budget) -> Outcome<()> {
        if new.weight.as_words().is_none() || self.moves.len() == self.moves.capacity() {
            self.large_bytes += new.weight.bytes();
            let room = 2 * self.moves.capacity() as u64 * MOVE_BYTES;
            budget.allow_transitions(self.moves.len() as u64)?;
            budget.allow_bytes(self.large_bytes + room)?;
        }
        self.moves.push(new);
        Ok(())
    }

    pub(super) fn add_rest(&mut self, rest: Rest<E>) -> Outcome<()> {
        let second = rest.span;
        self.rest
            .replace(rest)
            .map_or(Ok(()), |first| Err(errors::rest_twice(first.span, second).into()))
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        (self.rest, self.remainder, self.large_bytes) = (None, None, 0);
    }

    /// Turns the `rest`, if there is one, into the move that makes the row sum to `total`.
    #[inline]
    pub(super) fn complete(&mut self, machine: &mut Machine, total: i64) -> Outcome<()> {
        let Some(Rest { to, span }) = self.rest.take() else { return Ok(()) };
        let weight = match word_remainder(&self.moves, total) {
            Some(weight) => weight,
            None => {
                let less = |left, other: &Move<E>| {
                    machine.combine(Operator::Subtract, &left, &other.weight.clone().into(), &[])
                };
                let left = self.moves.iter().try_fold(Datum::Integer(total), less).at(span)?;
                left.scalar().expect("a difference of numbers is a number")
            }
        };
        if !weight.is_zero() {
            let at = Provenance { span, rule: 0, explicit: false };
            self.moves.push(Move { to: to?, weight: weight.clone(), at });
        }
        self.remainder = Some((span, weight));
        Ok(())
    }

    /// Puts minus the total rate of leaving in the place of any moves from the state to itself.
    #[inline]
    pub(super) fn imply_diagonal(&mut self, machine: &mut Machine, from: E) -> Outcome<()> {
        self.moves.retain(|own| own.to != from);
        self.rest = self.moves.first().map(|own| Rest { to: Ok(from), span: own.at.span });
        self.complete(machine, 0).map(|()| self.remainder = None)
    }

    /// Refuses an explicit move that another rule gives too.
    pub(super) fn require_no_repeat(&mut self, machine: &mut Machine, from: E) -> Outcome<()> {
        let is_shared = !self.moves.iter().map(|own| own.at.rule).all_equal();
        if !is_shared || !self.moves.iter().any(|own| own.at.explicit) {
            return Ok(());
        }
        self.moves.sort_by_key(|own| own.to);
        for same in self.moves.chunk_by(|a, b| a.to == b.to).filter(|same| same.len() > 1) {
            let explicit = same.iter().filter(|own| own.at.explicit);
            for (own, other) in
                explicit.dedup_by(|a, b| a.at.rule == b.at.rule).cartesian_product(same)
            {
                if ![0, own.at.rule].contains(&other.at.rule)
                    && !take_turns(machine, &own.weight, &other.weight)?
                {
                    let ends =
                        [from, own.to].map(|end| errors::numbered(machine.space, end.number(0)));
                    return Err(errors::move_twice(
                        ends,
                        [own, other].map(|own| (own.at.span, &own.weight)),
                    )
                    .into());
                }
            }
        }
        Ok(())
    }

    /// The same row, with each destination as its number.
    pub fn numbered(self) -> Row<i64> {
        let numbered = |Move { to, weight, at }: Move<E>| Move { to: to.number(0), weight, at };
        Row { remainder: self.remainder, ..Row::of(self.moves.into_iter().map(numbered).collect()) }
    }
}

/// Whether two moves have conditions on the parameters that never hold together.
fn take_turns(machine: &mut Machine, one: &Scalar, other: &Scalar) -> Outcome<bool> {
    if one.is_zero() || other.is_zero() || !(one.is_symbolic() || other.is_symbolic()) {
        return Ok(false);
    }
    let apart = machine.in_every_case(Cause::Reported.into(), |cx| {
        (cx.is_zero(one)? || cx.is_zero(other)?).then_some(()).ok_or(Fault::Undefined("an overlap"))
    });
    match apart {
        Err(halt) if halt.needs_prover() => Err(halt),
        apart => Ok(apart.is_ok()),
    }
}

/// `total` minus the weights, over a common denominator, unless that outgrows a machine word.
#[inline]
fn word_remainder<E>(moves: &[Move<E>], total: i64) -> Option<Scalar> {
    let (mut left, mut whole) = (total, 1_i64);
    for own in moves {
        let (mut top, bottom) = own.weight.as_words()?;
        if bottom != whole {
            if whole % bottom != 0 {
                let factor = bottom / whole.gcd(&bottom);
                (left, whole) = (left.checked_mul(factor)?, whole.checked_mul(factor)?);
            }
            top = top.checked_mul(whole / bottom)?;
        }
        left = left.checked_sub(top)?;
    }
    Scalar::from(left).over(&whole.into())
}
