//! Iteration, for systems whose factors would fill in: Gauss–Seidel sweeps while they gain quickly,
//! and then BiCGSTAB on top of them.

use super::convert::two_to;
use super::refine::{LEAST_GAIN, Stop};
use super::substitution::{add_multiple, dot};
use super::system::System;
use crate::limits::{Budget, Exceeded};

/// How many steps may pass without halving the residual.
const PATIENCE: u32 = 80;

/// Solves outflow(i)·x(i) − Σ weight(i, j)·x(j) = b(i).
pub struct Iteration<'a> {
    system: &'a System,
    /// 1 over each outflow.
    shares: Vec<f64>,
    /// A system with no leak is singular. It is solved for b less a constant, which the sum of x
    /// stands for. This is what sweeps make of a source of ones, and 1 over its sum.
    border: Option<(Vec<f64>, f64)>,
}

impl<'a> Iteration<'a> {
    /// The outflows are those of `forward`, which is `system` or its reverse.
    pub fn new(system: &'a System, forward: &System) -> Self {
        let shares = (0..system.len()).map(|state| forward.outflow(state).recip()).collect();
        let mut iteration = Self { system, shares, border: None };
        if forward.leaks.iter().all(|&leak| leak == 0.0) {
            let mut border = vec![0.0; system.len()];
            iteration.sweep(&mut border, |_| 1.0);
            let share = sum(&border).recip();
            iteration.border = Some((border, share));
        }
        iteration
    }

    /// Updates each state in turn, forwards and then backwards.
    #[inline]
    fn sweep(&self, x: &mut [f64], source: impl Fn(usize) -> f64) {
        let last = x.len() - 1;
        for turn in 0..=2 * last {
            let state = turn.min(2 * last - turn);
            let terms = self.system.moves(state).map(|(to, weight)| weight * x[to]);
            x[state] = terms.fold(source(state), |sum, term| sum + term) * self.shares[state];
        }
    }

    /// The constant that was taken from the source of this solution.
    pub fn constant(&self, x: &[f64]) -> f64 {
        self.border.as_ref().map_or(0.0, |(_, share)| share * sum(x))
    }

    /// What is left of a residual after it is added to the solution.
    fn reduce(&self, residual: &mut [f64], budget: &Budget) -> Result<(), Exceeded> {
        budget.spend(2 * self.system.ends.len() as u64 + 4 * residual.len() as u64)?;
        let constant = self.constant(residual);
        self.sweep(residual, |_| -0.0);
        self.border.as_ref().inspect(|(border, _)| add_multiple(residual, -constant, border));
        Ok(())
    }

    /// An x that shortens the residual by about so many bits, or by at least a few.
    pub fn solve(&self, source: &[f64], gain: u64, budget: &Budget) -> Result<Vec<f64>, Stop> {
        budget.allow_bytes(100 * source.len() as u64 + 24 * self.system.ends.len() as u64)?;
        let (mut x, mut residual) = (vec![0.0; source.len()], vec![0.0; source.len()]);
        self.sweep(&mut residual, |state| source[state]);
        let mut size = largest(&residual);
        let enough = size * two_to(-(LEAST_GAIN as i64));
        let (goal, mut pace) = (size * two_to(-(gain as i64)), 16.0 * size);
        while size > goal && size < pace {
            add_multiple(&mut x, 1.0, &residual);
            self.reduce(&mut residual, budget)?;
            (size, pace) = (largest(&residual), 0.6 * pace.min(16.0 * size));
        }
        if size > goal {
            self.accelerate(&mut x, &mut residual, goal, budget)?;
        }
        if largest(&residual) <= enough { Ok(x) } else { Err(Stop::Stalled) }
    }

    /// Van der Vorst's BiCGSTAB. It starts afresh where it would break down.
    fn accelerate(
        &self,
        x: &mut [f64],
        residual: &mut [f64],
        goal: f64,
        budget: &Budget,
    ) -> Result<(), Exceeded> {
        let apply = |vector: &[f64], image: &mut Vec<f64>| {
            image.copy_from_slice(vector);
            self.reduce(image, budget)?;
            image.iter_mut().zip(vector).for_each(|(image, own)| *image = own - *image);
            Ok(())
        };
        let [mut shadow, mut path, mut image, mut turn] = [(); 4].map(|()| residual.to_vec());
        let (mut rho, mut best, mut idle) = (dot(&shadow, residual), largest(residual), 0);
        while idle < PATIENCE {
            apply(&path, &mut image)?;
            let alpha = rho / dot(&shadow, &image);
            if !alpha.is_finite() {
                break;
            }
            add_multiple(x, alpha, &path);
            add_multiple(residual, -alpha, &image);
            apply(residual, &mut turn)?;
            let omega = dot(&turn, residual) / dot(&turn, &turn);
            if !omega.is_finite() {
                break;
            }
            add_multiple(x, omega, residual);
            add_multiple(residual, -omega, &turn);
            let size = largest(residual);
            if size <= goal {
                break;
            }
            (best, idle) = if 2.0 * size < best { (size, 0) } else { (best, idle + 1) };
            let next = dot(&shadow, residual);
            let beta = next / rho * alpha / omega;
            if beta.is_normal() {
                rho = next;
                let parts = path.iter_mut().zip(&*residual).zip(&image);
                parts.for_each(|((path, own), image)| *path = own + beta * (*path - omega * image));
            } else {
                shadow.copy_from_slice(residual);
                path.copy_from_slice(residual);
                rho = dot(&shadow, residual);
            }
        }
        Ok(())
    }
}

fn sum(values: &[f64]) -> f64 {
    in_lanes(values, |sum, value| sum + value)
}

pub fn largest(values: &[f64]) -> f64 {
    in_lanes(values, |most, value| if value.abs() > most { value.abs() } else { most })
}

/// A fold from 0, in an order that lets several steps run at once.
#[inline]
fn in_lanes(values: &[f64], step: impl Fn(f64, f64) -> f64) -> f64 {
    let ((runs, end), mut lanes) = (values.as_chunks::<8>(), [0.0; 8]);
    for run in runs {
        (0..8).for_each(|lane| lanes[lane] = step(lanes[lane], run[lane]));
    }
    lanes.iter().chain(end).copied().fold(0.0, step)
}
