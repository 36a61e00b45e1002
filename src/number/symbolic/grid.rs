//! Between polynomials and their values at a grid of points, modulo a prime.

use super::{Layout, Polynomial};
use crate::number::modular::prime::{Prime, dot};
use std::iter::successors;

/// As many points as a layout has places, so that their values fix a polynomial that fits it.
pub struct Grid<'a> {
    layout: &'a Layout,
    prime: Prime,
    /// The distinct values that each variable takes.
    axes: Vec<Vec<i32>>,
    /// For each variable and degree, the weights that give that coefficient from the values.
    weights: Vec<Vec<Vec<i32>>>,
}

impl<'a> Grid<'a> {
    pub fn new(layout: &'a Layout, prime: Prime) -> Self {
        // Steps of 1 from scattered starts, where no everyday formula vanishes.
        let mut starts = successors(Some(123_456_791), |&x| Some(prime.minus_product(71, x, x)));
        let axis = |&side: &usize| starts.nth(2).map(|x| (x..x + side as i32).collect());
        let axes: Vec<Vec<_>> = layout.sides.iter().filter_map(axis).collect();
        let weights = axes.iter().map(|points| lagrange(points, prime)).collect();
        Self { layout, prime, axes, weights }
    }

    /// Work units for making a grid, and for interpolating so many polynomials on it.
    pub fn cost(layout: &Layout, count: usize) -> u64 {
        let entries = layout.places() as u64 * count as u64;
        let axis = |&side: &usize| 8 * (side as u64).pow(2) + entries * (10 + side as u64 / 4);
        layout.sides.iter().map(axis).sum::<u64>() + 100_000
    }

    /// The values of polynomials in the layout's variables. `None` if one fits no layout.
    pub fn values(&self, polynomials: &[Polynomial]) -> Option<Vec<Vec<i32>>> {
        let (prime, variables) = (self.prime, &self.layout.variables);
        let powers = |(x, points): (_, &Vec<i32>)| -> Vec<Vec<_>> {
            let degree = polynomials.iter().map(|f| f.degree(x)).max().unwrap_or(0);
            let of = |&at| successors(Some(1), move |&power| Some(prime.times(power, at)));
            points.iter().map(|at| of(at).take(degree + 1).collect()).collect()
        };
        let powers: Vec<_> = variables.iter().zip(&self.axes).map(powers).collect();
        let evaluate = |f: &Polynomial| {
            let own = Layout::new(variables.iter().cloned().collect(), |x| f.degree(x))?;
            let mut residues = vec![0; own.places()];
            own.terms(f).into_iter().for_each(|(place, x)| residues[place] = prime.reduce_big(x));
            Some(transform(residues, &own.sides, &powers, prime))
        };
        polynomials.iter().map(evaluate).collect()
    }

    /// The coefficients, by place, of the polynomial with these values.
    pub fn coefficients(&self, values: Vec<i32>) -> Vec<i32> {
        transform(values, &self.layout.sides, &self.weights, self.prime)
    }
}

/// Applies a matrix along each axis. The fastest axis becomes the slowest, so all come round.
fn transform(array: Vec<i32>, sides: &[usize], maps: &[Vec<Vec<i32>>], prime: Prime) -> Vec<i32> {
    sides.iter().zip(maps).rfold(array, |array, (&side, rows)| {
        let mut next = Vec::with_capacity(array.len() / side * rows.len());
        for row in rows {
            next.extend(array.chunks(side).map(|line| prime.reduce(dot(line, row))));
        }
        next
    })
}

/// Column j holds the polynomial that is 1 at point j and 0 at the others.
fn lagrange(points: &[i32], prime: Prime) -> Vec<Vec<i32>> {
    let mut vanishing = vec![1];
    for &point in points {
        vanishing.insert(0, 0);
        for k in 1..vanishing.len() {
            vanishing[k - 1] = prime.minus_product(vanishing[k - 1], point, vanishing[k]);
        }
    }
    // Synthetic division by each x − point, and the quotient's value there by Horner's rule.
    let (mut rows, mut sizes) = (Vec::<Vec<i32>>::new(), vec![0; points.len()]);
    for &coefficient in vanishing[1..].iter().rev() {
        let next = |(j, &point): (usize, &i32)| {
            let entry = prime.minus_product(coefficient, -point, rows.last().map_or(0, |x| x[j]));
            sizes[j] = prime.minus_product(entry, -point, sizes[j]);
            entry
        };
        rows.push(points.iter().enumerate().map(next).collect());
    }
    let shares = prime.inverses(&sizes).expect("the points are distinct");
    let scaled =
        |row: &Vec<i32>| row.iter().zip(&shares).map(|(&x, &y)| prime.times(x, y)).collect();
    rows.iter().rev().map(scaled).collect()
}
