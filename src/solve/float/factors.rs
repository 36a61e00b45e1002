//! Elimination with no subtraction (Grassmann, Taksar and Heyman), a front at a time.
//!
//! A pivot is the sum of what is left of its row. So every entry of the factors has nearly all its
//! digits right, however rarely the chain leaves a set of states.

use super::fronts::{Fronts, NONE};
use super::system::System;
use crate::limits::{Budget, Exceeded};
use crate::number::parallel;
use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use multiversion::multiversion;
use std::ops::Range;
use std::sync::Mutex;

pub struct Factors {
    pub plan: Fronts,
    /// For each front, its pivots' rows, and then its pivots' columns in the other rows. A pivot's
    /// row holds the weights of moves to earlier pivots; its own outflow; and the chances of moving
    /// to each later pivot, and last of leaking.
    pub values: Vec<Box<[f64]>>,
}

/// What each front leaves to its parent: a row for each later pivot, with its leak last.
type Leftovers = [Mutex<Vec<f64>>];

impl Factors {
    pub fn new(plan: Fronts, system: &System, budget: &Budget) -> Result<Self, Exceeded> {
        let cost = plan.cost();
        budget.spend(cost)?;
        let leftovers: Vec<_> = plan.fronts.iter().map(|_| Mutex::default()).collect();
        let mut values = vec![Box::default(); plan.fronts.len()];
        for batch in schedule(&plan) {
            let shared = batch.len() == 1;
            let run = |task: Vec<usize>| {
                let (mut full, mut local) = (Vec::new(), vec![0; system.len()]);
                let factor = |own| {
                    assemble(&plan, system, own, &leftovers, &mut full, &mut local);
                    (own, factor(&plan, own, &mut full, &leftovers, shared))
                };
                task.into_iter().map(factor).collect::<Vec<_>>()
            };
            let done = parallel::map(batch, cost / 16, run);
            done.into_iter().flatten().for_each(|(own, factors)| values[own] = factors);
        }
        Ok(Self { plan, values })
    }
}

/// Two batches of tasks: branches of the tree that can run side by side, and then its trunk.
fn schedule(plan: &Fronts) -> [Vec<Vec<usize>>; 2] {
    let share = plan.cost() / 16;
    let mut below = vec![0; plan.fronts.len()];
    for (own, front) in plan.fronts.iter().enumerate() {
        below[own] += front.cost();
        if front.parent != NONE {
            below[front.parent as usize] += below[own];
        }
    }
    let (mut task_of, mut tasks, mut load) = (vec![0; below.len()], vec![Vec::new()], u64::MAX);
    for (own, front) in plan.fronts.iter().enumerate().rev() {
        let inherited = task_of.get(front.parent as usize).copied().unwrap_or(0);
        task_of[own] = inherited;
        if inherited == 0 && below[own] <= share {
            if load > share / 2 {
                tasks.push(Vec::new());
                load = 0;
            }
            load += below[own];
            task_of[own] = tasks.len() - 1;
        }
    }
    task_of.into_iter().enumerate().for_each(|(own, task)| tasks[task].push(own));
    [tasks.split_off(1), tasks]
}

fn assemble(
    plan: &Fronts,
    system: &System,
    own: usize,
    leftovers: &Leftovers,
    full: &mut Vec<f64>,
    local: &mut [u32],
) {
    let (pivots, size) = (plan.fronts[own].pivots.clone(), plan.fronts[own].size());
    let members = pivots.clone().chain(plan.rest(own).iter().map(|&pivot| pivot as usize));
    members.zip(0..).for_each(|(pivot, place)| local[pivot] = place);
    let (width, place) = (size + 1, |pivot: u32| local[pivot as usize] as usize);
    full.clear();
    full.resize(size * width, 0.0);
    for (row, pivot) in pivots.clone().enumerate() {
        full[row * width + size] = system.leaks[plan.order[pivot] as usize];
    }
    for entry in plan.entries(pivots) {
        full[place(entry.from) * width + place(entry.to)] = system.weights[entry.index as usize];
    }
    for child in plan.children(own) {
        let left = std::mem::take(&mut *leftovers[child].lock().expect("no task panics"));
        let rest = plan.rest(child);
        for (&from, weights) in rest.iter().zip(left.chunks_exact(rest.len() + 1)) {
            let row = &mut full[place(from) * width..][..width];
            rest.iter().zip(weights).for_each(|(&to, weight)| row[place(to)] += weight);
            row[size] += weights[rest.len()];
        }
    }
}

fn factor(
    plan: &Fronts,
    own: usize,
    full: &mut [f64],
    leftovers: &Leftovers,
    shared: bool,
) -> Box<[f64]> {
    let front = &plan.fronts[own];
    let (count, width) = (front.pivots.len(), front.size() + 1);
    let dense = Dense { width, shared };
    let (top, bottom) = full.split_at_mut(count * width);
    dense.eliminate(top, 0);
    dense.absorb(top, 0..count, bottom, width);
    let mut values = Vec::with_capacity(front.stored());
    let mut left = Vec::with_capacity((width - count) * (width - count - 1));
    values.extend_from_slice(top);
    for row in bottom.chunks_exact(width) {
        values.extend_from_slice(&row[..count]);
        left.extend_from_slice(&row[count..]);
    }
    *leftovers[own].lock().expect("no task panics") = left;
    values.into()
}

/// Work on the rows of one front.
#[derive(Clone, Copy)]
struct Dense {
    width: usize,
    /// Whether the other cores are free to help.
    shared: bool,
}

impl Dense {
    /// Makes pivots of some rows, from which all earlier pivots are gone.
    fn eliminate(self, rows: &mut [f64], first: usize) {
        let half = rows.len() / self.width / 2;
        if half == 0 {
            rows[first] = rows[first + 1..].iter().sum();
            let share = rows[first].recip();
            return rows[first + 1..].iter_mut().for_each(|weight| *weight *= share);
        }
        let (upper, lower) = rows.split_at_mut(half * self.width);
        self.eliminate(upper, first);
        self.absorb(upper, first..first + half, lower, self.width);
        self.eliminate(lower, first + half);
    }

    /// Sends the moves from `rows` to some pivots on to where those lead, in the columns before `end`.
    fn absorb(self, top: &[f64], pivots: Range<usize>, rows: &mut [f64], end: usize) {
        let (width, count, height) = (self.width, pivots.len(), rows.len() / self.width);
        let products = height * count * (end - pivots.start);
        if products < 2000 || count == 1 || (count <= 8 && end == pivots.end) {
            return absorb_plainly(top, pivots, rows, width, end);
        }
        if end == pivots.end {
            let middle = pivots.start + count / 2;
            let (upper, lower) = top.split_at(count / 2 * width);
            self.absorb(upper, pivots.start..middle, rows, end);
            return self.absorb(lower, middle..end, rows, end);
        }
        self.absorb(top, pivots.clone(), rows, pivots.end);
        let onward = MatRef::from_row_major_slice(top, count, width);
        let (into, beyond) =
            MatMut::from_row_major_slice_mut(rows, height, width).split_at_col_mut(pivots.end);
        matmul(
            beyond.subcols_mut(0, end - pivots.end),
            Accum::Add,
            into.as_ref().subcols(pivots.start, count),
            onward.subcols(pivots.end, end - pivots.end),
            1.0,
            if self.shared && products > 1 << 22 {
                faer::get_global_parallelism()
            } else {
                Par::Seq
            },
        );
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn absorb_plainly(top: &[f64], pivots: Range<usize>, rows: &mut [f64], width: usize, end: usize) {
    for (pivot, onward) in pivots.zip(top.chunks_exact(width)) {
        for row in rows.chunks_exact_mut(width) {
            let weight = row[pivot];
            for (entry, chance) in row[pivot + 1..end].iter_mut().zip(&onward[pivot + 1..end]) {
                *entry += weight * chance;
            }
        }
    }
}
