//! Iteration, for systems whose factors would fill in: Gauss–Seidel sweeps while they gain quickly,
//! and then BiCGSTAB on top of them.

use super::convert::two_to;
use super::refine::{LEAST_GAIN, Stop};
use super::substitution::{add_multiple, dot};
use super::sweeps::{Sweeps, largest, sum};
use super::system::System;
use crate::limits::{Budget, Exceeded};

/// How many steps may pass without halving the residual.
const PATIENCE: u32 = 80;

/// Solves outflow(i)·x(i) − Σ weight(i, j)·x(j) = b(i). It works on the vector that a backward sweep
/// turns into x.
pub struct Iteration {
    sweeps: Sweeps,
    /// A system with no leak is singular. It is solved for b less a constant, which the sum of x
    /// stands for. This is what a forward sweep makes of a source of ones, and 1 over the sum of its x.
    border: Option<(Vec<f64>, f64)>,
}

impl Iteration {
    /// The outflows are those of `forward`, which is `system` or its reverse.
    pub fn new(system: &System, forward: &System) -> Self {
        let sweeps = Sweeps::new(system, forward);
        let border = forward.leaks.iter().all(|&leak| leak == 0.0).then(|| {
            let border = sweeps.forwards(|_| 1.0);
            let share = sum(&sweeps.backwards(border.clone())).recip();
            (border, share)
        });
        Self { sweeps, border }
    }

    /// The constant that was taken from the source of this solution.
    pub fn constant(&self, x: &[f64]) -> f64 {
        self.border.as_ref().map_or(0.0, |(_, share)| share * sum(x))
    }

    /// Leaves what is left of a residual after it is added to the solution, and gives its size.
    fn reduce(
        &self,
        residual: &mut [f64],
        room: &mut [Vec<f64>; 2],
        budget: &Budget,
    ) -> Result<f64, Exceeded> {
        budget.spend(self.sweeps.cost())?;
        let border = self.border.as_ref().map(|(border, share)| (&border[..], *share));
        Ok(self.sweeps.both_ways(residual, border, room))
    }

    /// An x that shortens the residual by about so many bits, or by at least a few.
    pub fn solve(&self, source: &[f64], gain: u64, budget: &Budget) -> Result<Vec<f64>, Stop> {
        budget.allow_bytes(116 * source.len() as u64 + 2 * self.sweeps.bytes())?;
        let zeros = || vec![0.0; source.len()];
        let (mut x, mut room) = (zeros(), [zeros(), zeros()]);
        let mut residual = self.sweeps.forwards(|state| source[state]);
        let mut size = largest(&residual);
        let enough = size * two_to(-(LEAST_GAIN as i64));
        let (goal, mut pace) = (size * two_to(-(gain as i64)), 16.0 * size);
        while size > goal && size < pace {
            add_multiple(&mut x, 1.0, &residual);
            pace = 0.6 * pace.min(16.0 * size);
            size = self.reduce(&mut residual, &mut room, budget)?;
        }
        if size > goal {
            self.accelerate(&mut x, &mut residual, goal, &mut room, budget)?;
        }
        if largest(&residual) <= enough { Ok(self.sweeps.backwards(x)) } else { Err(Stop::Stalled) }
    }

    /// Van der Vorst's BiCGSTAB. It starts afresh where it would break down.
    fn accelerate(
        &self,
        x: &mut [f64],
        residual: &mut [f64],
        goal: f64,
        room: &mut [Vec<f64>; 2],
        budget: &Budget,
    ) -> Result<(), Exceeded> {
        let mut apply = |vector: &[f64], image: &mut Vec<f64>| {
            image.copy_from_slice(vector);
            self.reduce(image, room, budget)?;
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
