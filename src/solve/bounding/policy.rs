//! When bounds are cheaper than the exact value, and how many bits to ask for. Only speed rests on it.

use crate::chain::{Matrix, Value};
use crate::limits::{Budget, Limits};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fact, Fault, Log, Node, Op};
use crate::solve::Solver;

/// Work units up to which a value is found exactly, so that its solution can be worked by hand.
pub const LIGHT: u64 = 3_000_000;
/// How many entries a product of matrices may have, to be multiplied out at once.
const FEW_ENTRIES: u64 = 100_000;
const FEW_FORMULAS: u64 = 64;
/// Up to so many states, a gap is worked out from the characteristic polynomial.
const SMALL_CHAIN: usize = 12;
/// The bits that are tried in turn for the digits of a shown value.
pub const SHOWN_BITS: [u32; 3] = [40, 100, 400];
/// Bounds with more bits than this, and than was first asked, that settle nothing suggest a tie.
const TIE_BITS: u32 = 200;
/// How many more are tried when the exact value is out of reach.
const LAST_BITS: u32 = 1600;

pub fn is_heavy(log: &Log, op: &Op, arguments: &[Node]) -> bool {
    let value = |place: usize| Some(log.fact(*arguments.get(place)?).ok()?.value());
    let long_power = |place: usize, vectors: usize| match (value(place), value(place + 1)) {
        (Some(Value::Matrix(matrix)), Some(Value::Number(steps))) => {
            let steps = steps.as_i64().and_then(|steps| u64::try_from(steps).ok());
            steps.is_some_and(|steps| is_long_power(&matrix, steps, vectors as u64))
                && !Value::Matrix(matrix).has_parameters()
        }
        _ => false,
    };
    match op {
        Op::Power => long_power(0, log.space().len()),
        Op::Evolve => long_power(1, 1),
        Op::Multiply => is_long_product(log, arguments),
        Op::SpectralGap | Op::AbsoluteGap => value(0).is_some_and(|matrix| {
            let most = if matrix.is_symbolic() { SMALL_CHAIN / 3 } else { SMALL_CHAIN };
            log.space().len() > most && !matrix.has_parameters()
        }),
        Op::StartingAt | Op::Entry => super::one_start::vector_read(log, op, arguments).is_some(),
        Op::MixingTime => passes_allowance(log, op, arguments),
        _ => super::systems::is_heavy(log, op, arguments),
    }
}

/// Any other operation has a composition multiplied out, and is then judged as usual.
pub fn takes_compositions(op: &Op) -> bool {
    matches!(
        op,
        Op::Add
            | Op::Multiply
            | Op::Divide
            | Op::Kernel
            | Op::Define(_)
            | Op::Sequence
            | Op::Invariant
    )
}

/// Whether exact matrices are better left as a composition than multiplied out.
fn is_long_product(log: &Log, factors: &[Node]) -> bool {
    let (size, mut fill, mut is_symbolic) = (log.space().len() as u64, 1u64, false);
    for &factor in factors {
        let Ok(Value::Matrix(matrix)) = log.fact(factor).map(Fact::value) else { return false };
        fill = fill.saturating_mul((matrix.stored() as u64).div_ceil(size.max(1)));
        is_symbolic |= matrix.pool().iter().any(Scalar::is_symbolic);
    }
    let entries = size * fill.min(size);
    factors.len() > 1 && entries > if is_symbolic { FEW_FORMULAS } else { FEW_ENTRIES }
}

fn is_long_power(matrix: &Matrix, steps: u64, vectors: u64) -> bool {
    // A formula in exponentials gains terms at each step, as well as digits.
    let growth =
        |x: &Scalar| if x.is_symbolic() { 64 * steps.min(1 << 20) } else { x.denominator_bits() };
    let growth = matrix.pool().iter().map(growth).max().unwrap_or(0);
    let bits = growth.saturating_sub(1).saturating_mul(steps);
    let work = [matrix.stored() as u64, steps, vectors, bits / 64 + 300];
    bits > 128 && work.into_iter().fold(1, u64::saturating_mul) > LIGHT
}

/// Tries the exact rule with a little work, where its cost cannot be foreseen.
fn passes_allowance(log: &Log, op: &Op, arguments: &[Node]) -> bool {
    let facts = arguments.iter().map(|&argument| log.fact(argument));
    let Ok(facts) = facts.collect::<Result<Vec<&Fact>, _>>() else { return false };
    let budget = Budget::new(Limits { work: LIGHT / 1_000_000, ..Limits::default() });
    !facts.iter().any(|fact| fact.value().has_parameters())
        && matches!(
            Checker::new(log.space(), &mut Solver, &budget).apply(op, &facts),
            Err(Fault::Limit(_) | Fault::Bounds(_))
        )
}

/// How many entries or means of one vector or matrix are bounded each on its own.
pub fn most_pieces(dimensions: usize, states: usize) -> usize {
    if dimensions == 2 { 2 + states / 8 } else { 2 }
}

/// The bits that one step asks for, rising each time that they are too few.
pub struct Ladder {
    pub bits: u32,
    first: u32,
    /// After so many the exact value is tried, once.
    tie: Option<u32>,
}

impl Ladder {
    pub fn new(log: &Log, op: &Op, arguments: &[Node], own: Option<u32>) -> Self {
        let digits = || log.fact(*arguments.get(1)?).ok()?.number().ok()?.as_i64();
        let first = match op {
            _ if let Some(own @ 1..) = own => own,
            Op::Round => digits().map_or(0, |digits| digits.clamp(0, 1 << 24) * 10 / 3) as u32 + 8,
            _ => 24,
        };
        // A claim of equality is usually true, and then only the exact value proves it.
        let tie = if *op == Op::Compare(Signs::Zero) { first } else { first + TIE_BITS };
        Self { bits: first, first, tie: Some(tie) }
    }

    pub fn suggests_tie(&mut self) -> bool {
        self.tie.take_if(|tie| self.bits >= *tie).is_some()
    }

    pub fn climb(&mut self) -> Option<u32> {
        self.bits += (self.bits - self.first).max(16) * 2;
        Some(self.bits).filter(|&bits| bits <= self.first + 2 * LAST_BITS)
    }
}
