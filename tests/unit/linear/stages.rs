//! Systems solved in stages, and characteristic polynomials, against plain elimination.

use super::chains::{fraction, integer, kernel, matrix, random_kernel};
use crate::chain::{Matrix, State, Value, Vector};
use crate::limits::{Budget, Limits};
use crate::number::{KnownPrimes, Scalar};
use crate::proof::stages::{self, System};
use crate::proof::{Checker, Fault, Op, Question, Witness, characteristic_polynomial};
use crate::solve::parameters::Spectrum;
use crate::solve::{Solver, linear};
use crate::tests::proof::liar::Liar;
use crate::tests::proof::support::{apply_with, space};
use fastrand::Rng;
use itertools::Itertools;

/// Groups of states with loops inside them, and moves on to later ones. The last state absorbs.
fn staged(rng: &mut Rng, groups: &[usize]) -> (Matrix, Vec<u32>) {
    let labels = (0..).zip(groups).flat_map(|(label, &size)| vec![label; size]).chain([u32::MAX]);
    let labels = labels.collect_vec();
    let last = labels.len() - 1;
    let moves = |i: usize| {
        let first = labels.partition_point(|&label| label < labels[i]);
        let anywhere = [(); 2].map(|()| rng.usize(first..=last.min(i + 4)));
        let targets = anywhere.into_iter().chain([last.min(i + 1)]);
        targets.map(|to| (to, Scalar::from(integer(rng, 4)))).collect()
    };
    (kernel(labels.len(), moves), labels)
}

#[test]
fn stages_agree_with_one_system() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    for round in 0..12 {
        let sizes = [&[1][..], &[1, 1, 2, 3], &[1, 2, 16, 17]][round % 3];
        let groups =
            (0..[300, 60, 8][round % 3]).map(|_| *rng.choice(sizes).unwrap()).collect_vec();
        let (kernel, labels) = staged(&mut rng, &groups);
        let last = kernel.size() as State - 1;
        let unknown = kernel.states().map(|state| state < last).collect_vec();
        let paid = |&unknown: &bool| match unknown && rng.u8(..20) == 0 {
            true if round < 6 => Scalar::ONE,
            true => fraction(&mut rng),
            false => Scalar::ZERO,
        };
        let sources = [unknown.iter().map(paid).collect::<Vector>().scaled(&Scalar::ratio(-3, 7))];
        let whole =
            linear::potentials(&kernel, &(0..last).collect_vec(), &sources, &budget).unwrap();
        let wanted = kernel.states().map(|_| round % 2 == 0 || rng.u8(..30) == 0).collect_vec();
        let system =
            System { kernel: &kernel, unknown: &unknown, source: &sources[0], wanted: &wanted };
        let space = space(kernel.size());
        let found = stages::solve(&mut Checker::new(&space, &mut Solver, &budget), system, &labels);
        let found = found.unwrap();
        for state in kernel.states().filter(|&state| wanted[state as usize]) {
            assert_eq!(found.get(state), whole[0].get(state));
        }
    }
}

#[test]
fn a_move_may_not_lower_the_label_of_a_stage() {
    // Each state steps on, but 20 may also fall back to 10.
    let next = |i: usize| [40.min(i + 1)].into_iter().chain((i == 20).then_some(10));
    let line = kernel(41, |i| next(i).map(|to| (to, Scalar::ONE)).collect());
    let arguments = [Value::from(line), Scalar::from(40).into()];
    let from_start = |labels: Vec<u32>| {
        let mut liar = Liar(|asked| matches!(asked, Question::Stages(_)), Witness::Indices(labels));
        let Value::Vector(times) =
            apply_with(&mut liar, &space(41), Op::HittingTime, &arguments)?.value()
        else {
            panic!("every time is finite")
        };
        Ok(times.get(0))
    };
    let merged = |from, to| (0..41).map(|i| if from <= i && i <= to { from } else { i }).collect();
    for labels in [merged(10, 20), merged(5, 30), vec![7; 41]] {
        assert_eq!(from_start(labels), Ok(51.into()));
    }
    for labels in [merged(11, 20), merged(10, 19), (0..41).rev().collect(), vec![0; 40]] {
        assert!(matches!(from_start(labels), Err(Fault::Witness(_))));
    }
}

#[test]
fn a_sum_with_known_primes_is_in_lowest_terms() {
    let (mut rng, budget, mut primes) =
        (Rng::with_seed(2), Budget::default(), KnownPrimes::default());
    let bases = [Scalar::ratio(1, 12), Scalar::ratio(1, 10), Scalar::ratio(1, 49)];
    bases.iter().for_each(|base| primes.admit(base, &budget).unwrap());
    for _ in 0..100 {
        let mut smooth = |most| {
            let below: Scalar = bases.iter().map(|base| base.pow(rng.usize(..most))).product();
            below * integer(&mut rng, 900).into()
        };
        // The first cancels but for a part of its denominator.
        let (left, sum) = (smooth(300), smooth(100));
        assert_eq!(primes.add(&left, &(&sum - &left), &budget), Ok(sum));
        assert_eq!(primes.add(&left, &-&left, &budget), Ok(Scalar::ZERO));
    }
}

fn determinant(mut rows: Vec<Vec<Scalar>>) -> Scalar {
    let Some(place) = rows.iter().position(|row| !row[0].is_zero()) else {
        return i64::from(rows.is_empty()).into();
    };
    let pivot = rows.remove(place);
    let reduced = |row: &Vec<Scalar>| {
        let factor = row[0].over(&pivot[0]).unwrap();
        (1..row.len()).map(|j| &row[j] - &(&factor * &pivot[j])).collect()
    };
    let product = &pivot[0] * &determinant(rows.iter().map(reduced).collect());
    if place % 2 == 0 { product } else { -&product }
}

fn characteristic(matrix: &Matrix) -> Vec<Scalar> {
    let (space, budget) = (space(matrix.size()), Budget::default());
    characteristic_polynomial(&Checker::new(&space, &mut Solver, &budget), matrix).unwrap()
}

#[test]
fn a_characteristic_polynomial_gives_the_determinants() {
    let mut rng = Rng::with_seed(3);
    for round in 0..24 {
        let size = rng.usize(6..11);
        let matrix = match round % 4 {
            0 => random_kernel(&mut rng, size, 2, 3),
            1 => random_kernel(&mut rng, size, 12, 20),
            2 => {
                matrix(size, |_| (0..2).map(|_| (rng.usize(..size), fraction(&mut rng))).collect())
            }
            // The first prime is a denominator.
            _ => matrix(size, |i| vec![((i + 3) % size, Scalar::ratio(i + 1, (1 << 28) - 57))]),
        };
        let coefficients = characteristic(&matrix);
        for x in [0, 1, -3].map(Scalar::from) {
            let entry = |i, j| &(&x * &i64::from(i == j).into()) - matrix.get(i, j);
            let rows = matrix.states().map(|i| matrix.states().map(|j| entry(i, j)).collect());
            let value = coefficients.iter().rfold(Scalar::ZERO, |sum, next| &(&sum * &x) + next);
            assert_eq!(value, determinant(rows.collect()));
        }
    }
}

#[test]
fn every_rational_eigenvalue_of_a_long_polynomial_is_found() {
    let urn = |k: usize| {
        let moves = [(k + 1, 60 - k), (k.saturating_sub(1), k)].into_iter();
        moves.filter(|own| own.1 > 0).map(|(to, ways)| (to, (ways as i64).into())).collect()
    };
    let spectrum = Spectrum::of(&characteristic(&kernel(61, urn)));
    assert_eq!(spectrum.roots, (0..=60).map(|k| (Scalar::ratio(30 - k, 30), 1)).collect_vec());
}

#[test]
fn a_hopeless_solution_is_given_up_early_and_a_short_one_is_found() {
    let solve = |lean: fn(usize) -> i64| {
        let moves =
            |i: usize| vec![(i.saturating_sub(1), lean(i).into()), (4000.min(i + 1), 500.into())];
        let budget = Budget::new(Limits { work: 12, ..Limits::default() });
        let ones = [(0..=4000).map(|state| i64::from(state > 0).into()).collect()];
        let found =
            linear::potentials(&kernel(4001, moves), &(1..=4000).collect_vec(), &ones, &budget);
        (found.is_ok(), budget.spent() / 1_000_000)
    };
    assert!(solve(|_| 500).0);
    assert!(matches!(solve(|i| 100_001 + i as i64), (false, ..8)));
}
