//! Small random chains on 0, 1, …, and their text.

use crate::number::Scalar;
use crate::tests::proof::plain::Dense;
use crate::tests::questions::ratio;
use fastrand::Rng;
use itertools::Itertools;
use std::fmt::Display;

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().join(", "))
}

pub fn rows(rows: &[Vec<impl Display>]) -> String {
    list(rows.iter().map(list))
}

pub fn set(states: &[usize]) -> String {
    format!("{{{}}}", states.iter().join(", "))
}

/// One or two states.
pub fn subset(rng: &mut Rng, size: usize) -> Vec<usize> {
    (0..rng.usize(1..3)).map(|_| rng.usize(..size)).unique().collect()
}

/// A law on up to three of these states.
pub fn law(rng: &mut Rng, size: usize, among: &[usize]) -> Vec<Scalar> {
    let mut weights = vec![0; size];
    (0..rng.usize(1..4)).for_each(|_| weights[among[rng.usize(..among.len())]] += rng.i64(1..4));
    weights.iter().map(|&weight| ratio(weight, weights.iter().sum())).collect()
}

pub fn any_law(rng: &mut Rng, size: usize) -> Vec<Scalar> {
    law(rng, size, &Vec::from_iter(0..size))
}

/// Often reducible. In one of three, the states from the second on move around a cycle of layers.
pub fn kernel(rng: &mut Rng, size: usize) -> Dense {
    let period = if rng.usize(..3) == 0 { rng.usize(2..4).min(size - 1) } else { 1 };
    let row = |from: usize| {
        let is_next =
            |to: &usize| period == 1 || from == 0 || *to > 0 && to % period == (from + 1) % period;
        law(rng, size, &(0..size).filter(is_next).collect_vec())
    };
    (0..size).map(row).collect()
}

/// A chain with finitely many endless paths: it moves upwards into the last three states, where
/// it has no choice. So from time `size` on, each path repeats every six steps.
pub fn settling_kernel(rng: &mut Rng, size: usize) -> Dense {
    let row = |from: usize| match from + 3 < size {
        true => law(rng, size, &Vec::from_iter(from + 1..size)),
        false => {
            let only = rng.usize(size - 3..size);
            law(rng, size, &[only])
        }
    };
    (0..size).map(row).collect()
}

pub fn head(kernel: &[Vec<impl Display>]) -> String {
    format!("states 0..{}\nkernel K = {}\n", kernel.len() - 1, rows(kernel))
}
