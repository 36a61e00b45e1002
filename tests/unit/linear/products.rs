use crate::chain::product::{
    Powers, matrix_matrix, matrix_vector, power, vector_matrix, vector_power,
};
use crate::chain::{Matrix, Vector};
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::tests::linear::chains::{
    Dense, dense, fraction, integer, kernel, matrix, random_kernel,
};
use fastrand::Rng;

fn times(left: &Dense, right: &Dense) -> Dense {
    let entry = |row: &[Scalar], j: usize| row.iter().zip(right).map(|(x, r)| x * &r[j]).sum();
    left.iter().map(|row| (0..right[0].len()).map(|j| entry(row, j)).collect()).collect()
}

/// Short fractions, integers at the edge of a word, or anything.
fn entry(rng: &mut Rng, kind: u8) -> Scalar {
    match kind {
        0 => Scalar::ratio(rng.i64(-3..9), rng.i64(1..7)),
        1 => Scalar::from(i64::MAX - rng.i64(0..2)),
        _ => fraction(rng),
    }
}

fn random_matrix(rng: &mut Rng, size: usize) -> Matrix {
    let (kind, tenths) = (rng.u8(..3), rng.u8(2..=10));
    matrix(size, |_| {
        let columns: Vec<_> = (0..size).filter(|_| rng.u8(..10) < tenths).collect();
        columns.into_iter().map(|j| (j, entry(rng, kind))).collect()
    })
}

fn random_vector(rng: &mut Rng, size: usize) -> Vector {
    let kind = rng.u8(..3);
    (0..size).map(|_| entry(rng, kind)).collect::<Vector>().scaled(&fraction(rng))
}

#[test]
fn products_agree_with_their_definitions() {
    for seed in 0..400 {
        let (rng, budget) = (&mut Rng::with_seed(seed), &Budget::default());
        let size = rng.usize(1..7);
        let (a, b, x) =
            (random_matrix(rng, size), random_matrix(rng, size), random_vector(rng, size));
        assert_eq!(dense(&matrix_matrix(&a, &b, budget).unwrap()), times(&dense(&a), &dense(&b)));
        let row = vec![x.entries()];
        assert_eq!(vector_matrix(&x, &a, budget).unwrap().entries(), times(&row, &dense(&a))[0]);
        let expected = times(&row, &dense(&a.transpose()));
        assert_eq!(matrix_vector(&a, &x, budget).unwrap().entries(), expected[0]);
    }
}

#[test]
fn powers_agree_with_repeated_products() {
    for seed in 0..60 {
        let (rng, budget) = (&mut Rng::with_seed(seed), &Budget::default());
        let size = rng.usize(1..6);
        let (base, exponent) = match seed % 3 {
            0 => (random_matrix(rng, size), rng.u64(..7)),
            1 => (random_kernel(rng, size, 4, 3), rng.u64(..300)),
            _ => (random_kernel(rng, 2 * size, 12, 9), rng.u64(..20)),
        };
        let identity = dense(&Matrix::identity(base.size()));
        let expected = (0..exponent).fold(identity, |power, _| times(&power, &dense(&base)));
        assert_eq!(dense(&power(&base, exponent, budget).unwrap()), expected);
        let mu = random_vector(rng, base.size());
        let evolved = vector_power(&mu, &base, exponent, budget).unwrap();
        assert_eq!(evolved.entries(), times(&vec![mu.entries()], &expected)[0]);
    }
}

#[test]
fn powers_that_stay_short_take_any_exponent() {
    let budget = &Budget::default();
    let shift = |by: usize| kernel(1000, |i| vec![((i + by) % 1000, Scalar::ONE)]);
    assert_eq!(dense(&power(&shift(1), 1_000_000_007, budget).unwrap()), dense(&shift(7)));
    let projection = kernel(3, |_| (0..3).map(|j| (j, Scalar::from(j as i64 + 2))).collect());
    assert_eq!(dense(&power(&projection, u64::MAX, budget).unwrap()), dense(&projection));
    for exponent in [100, 10_000_000, u64::MAX] {
        let evolved = vector_power(&Vector::point(3, 0), &projection, exponent, budget).unwrap();
        assert_eq!(evolved.entries(), projection.dense_row(0));
    }
    let evolved = vector_power(&Vector::point(1000, 0), &shift(1), 1_000_000_007, budget).unwrap();
    assert_eq!(evolved.get(7), Scalar::ONE);
}

#[test]
fn a_hopeless_power_is_refused_at_once() {
    let doubling = matrix(2, |_| vec![(0, Scalar::ONE), (1, Scalar::ONE)]);
    for base in [random_kernel(&mut Rng::with_seed(1), 30, 60, 7), doubling] {
        let budget = Budget::default();
        let refusal = Exceeded::Bits(budget.limits().bits);
        assert_eq!(power(&base, 1_000_000_000, &budget), Err(refusal));
        let start = Vector::point(base.size(), 0);
        assert_eq!(vector_power(&start, &base, 1_000_000_000, &budget), Err(refusal));
        assert!(budget.spent() < 10_000_000);
    }
}

/// Such squares go through the transform. Digits that are all ones give its largest coefficients.
#[test]
fn squares_of_long_dense_matrices_agree_with_their_definition() {
    for (seed, size, bits) in [(0, 12, 3000), (1, 9, 12_288), (2, 20, 1536), (3, 4, 500_000)] {
        let (rng, budget) = (&mut Rng::with_seed(seed), &Budget::default());
        let ones = &Scalar::from(2).pow(bits) - &Scalar::ONE;
        let mut entry = || match rng.u8(..12) {
            0 => Scalar::ZERO,
            1 => &Scalar::from(3).pow(rng.usize(..bits / 2)) + &Scalar::ONE,
            _ => ones.clone(),
        };
        let rows: Dense = (0..size).map(|_| (0..size).map(|_| entry()).collect()).collect();
        let base = matrix(size, |i| rows[i].iter().cloned().enumerate().collect());
        assert!(dense(&power(&base, 2, budget).unwrap()) == times(&rows, &rows), "seed {seed}");
    }
}

#[test]
fn so_do_products_of_two_different_powers() {
    let (rng, budget) = (&mut Rng::with_seed(4), &Budget::default());
    let rows: Dense =
        (0..12).map(|_| (0..12).map(|_| integer(rng, 1500).into()).collect()).collect();
    let base = matrix(12, |i| rows[i].iter().cloned().enumerate().collect());
    let powers = Powers::of(&base, 5, budget).unwrap();
    let square = powers.next(&powers.first()).unwrap();
    let cube = powers.next(&square).unwrap();
    let fifth = powers.product(&cube, &square).unwrap();
    assert!(dense(&fifth.whole) == times(&dense(&cube.whole), &dense(&square.whole)));
}
