//! Kernels built from others. Each is stochastic by its construction.

use super::arguments::Argument;
use super::{Outcome, balance, vectors};
use crate::chain::{Matrix, MatrixBuilder, Vector, product};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fact, Fault};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a new entry at (i, j) may depend on: π's weights at i and j, and the entries both ways.
struct Move<'a> {
    from: &'a Scalar,
    to: &'a Scalar,
    forward: &'a Scalar,
    backward: &'a Scalar,
}

/// Replaces each stored entry, working each distinct move out once. With `stay`, the diagonal
/// gets what the rest of its row leaves.
fn map_moves(
    cx: &mut Checker,
    (matrix, pi): (&Matrix, &Vector),
    stay: bool,
    entry: impl Fn(&mut Checker, Move) -> Outcome<Scalar>,
) -> Outcome<Matrix> {
    const REMEMBERED: usize = 1 << 16;
    cx.budget.spend(60 * matrix.stored() as u64)?;
    let (mut builder, mut known) = (MatrixBuilder::default(), FxHashMap::default());
    for i in matrix.states() {
        let mut rest = Scalar::ONE;
        for &(j, id) in matrix.cells(i).iter().filter(|cell| !stay || cell.0 != i) {
            let key = (pi.ids()[i as usize], pi.ids()[j as usize], id, matrix.id(j, i));
            let new = match known.get(&key) {
                Some(&new) => new,
                None => {
                    let (forward, backward) = (matrix.get(i, j), matrix.get(j, i));
                    builder.id(entry(
                        cx,
                        Move { from: pi.weight(i), to: pi.weight(j), forward, backward },
                    )?)
                }
            };
            if known.len() < REMEMBERED {
                known.insert(key, new);
            }
            if stay {
                rest = cx.add(&rest, &-builder.value(new))?;
            }
            builder.push_id(j, new);
        }
        if stay {
            builder.push(i, rest);
        }
        builder.end_row();
        cx.budget.allow_bytes(builder.bytes())?;
    }
    Ok(builder.finish())
}

pub fn flow(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (kernel, pi) = (k.transitions(cx)?, pi.distribution(cx)?);
    let flow =
        |cx: &mut Checker, m: Move| cx.multiply(&cx.multiply(m.from, m.forward)?, pi.scale());
    Ok(map_moves(cx, (&kernel, &pi), false, flow)?.into())
}

/// K, and its time reversal K*(i, j) = π(j)·K(j, i)/π(i).
fn with_reversal(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome<(Arc<Matrix>, Matrix)> {
    let (kernel, pi) = (k.transitions(cx)?, pi.distribution(cx)?);
    if let Some(state) = balance::first_imbalance(cx, &kernel, k.time(), &pi)? {
        return Err(Fault::NotInvariant(state));
    }
    if let Some(state) = vectors::first_weight_without(cx, Signs::NonZero, &pi)? {
        return Err(Fault::ZeroMass(state));
    }
    let entry = |cx: &mut Checker, m: Move| cx.divide(&cx.multiply(m.to, m.forward)?, m.from);
    let reversal = map_moves(cx, (&kernel.transpose(), &pi), false, entry)?;
    Ok((kernel, reversal))
}

fn average(cx: &Checker, left: &Matrix, right: &Matrix) -> Outcome {
    vectors::matrix_scaled(cx, &vectors::matrix_sum(cx, &[left, right])?, &Scalar::HALF)
        .map(Fact::kernel)
}

pub fn reverse(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    Ok(Fact::Chain(k.time(), with_reversal(cx, k, pi)?.1.into()))
}

pub fn additive(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (forward, reversal) = with_reversal(cx, k, pi)?;
    average(cx, &forward, &reversal)
}

pub fn multiplicative(cx: &mut Checker, k: &Argument, pi: &Argument) -> Outcome {
    let (forward, reversal) = with_reversal(cx, k, pi)?;
    Ok(Fact::kernel(product::matrix_matrix(&forward, &reversal, cx.budget)?))
}

pub fn lazy(cx: &mut Checker, k: &Argument) -> Outcome {
    let moving = k.kernel(cx)?;
    average(cx, &Matrix::identity(moving.size()), &moving)
}

pub fn stopped(cx: &mut Checker, k: &Argument, set: &Argument) -> Outcome {
    let (moving, stops) = (k.transitions(cx)?, set.marks(cx)?);
    cx.budget.spend(vectors::pooling_cost(moving.pool()).saturating_mul(moving.stored() as u64))?;
    let time = k.time();
    let stopped = Matrix::from_rows(moving.size(), cx.budget, |i, row| -> Outcome<()> {
        match stops[i as usize] {
            true => row.push(i, time.row_total().into()),
            false => moving.row(i).for_each(|(j, entry)| row.push(j, entry.clone())),
        }
        Ok(())
    });
    Ok(Fact::Chain(time, stopped?.into()))
}

/// How a sampler accepts a proposed move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceptance {
    Metropolis,
    Barker,
}

impl Acceptance {
    /// The chance of accepting a move, from the proposal's flows along it and against it.
    pub fn chance(self, cx: &mut Checker, along: &Scalar, against: &Scalar) -> Outcome<Scalar> {
        if cx.is_zero(along)? {
            return Ok(Scalar::ONE);
        }
        match self {
            Self::Metropolis => {
                cx.divide(against, along).and_then(|ratio| cx.min(&Scalar::ONE, &ratio))
            }
            Self::Barker => cx.divide(against, &cx.add(along, against)?),
        }
    }
}

pub fn accept_or_stay(cx: &mut Checker, rule: Acceptance, q: &Argument, pi: &Argument) -> Outcome {
    let (proposal, pi) = (q.kernel(cx)?, pi.distribution(cx)?);
    let accepted = |cx: &mut Checker, m: Move| {
        let chance =
            rule.chance(cx, &cx.multiply(m.from, m.forward)?, &cx.multiply(m.to, m.backward)?)?;
        cx.multiply(m.forward, &chance)
    };
    map_moves(cx, (&proposal, &pi), true, accepted).map(Fact::kernel)
}
