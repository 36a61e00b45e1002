use crate::chain::{Matrix, Shape, State, StateSpace, Vector};
use crate::limits::{Budget, Exceeded, Limits};
use crate::number::{IBig, Scalar};
use crate::proof::{Checker, Classes, Fact, Op};
use crate::solve::{Solver, linear};
use crate::tests::linear::chains::{fraction, integer, kernel, random_kernel};
use fastrand::Rng;
use std::sync::Arc;

/// The first primes that the solver tries.
const PRIMES: [i64; 3] = [268_435_399, 268_435_367, 268_435_361];

/// Solves the system whose last column is the right-hand side.
fn gauss(mut rows: Vec<Vec<Scalar>>) -> Vec<Scalar> {
    for k in 0..rows.len() {
        let pivot = (k..rows.len()).find(|&i| !rows[i][k].is_zero()).unwrap();
        rows.swap(k, pivot);
        let pivot: Vec<_> = rows[k].iter().map(|x| x.over(&rows[k][k]).unwrap()).collect();
        for row in rows.iter_mut().filter(|row| !row[k].is_zero()) {
            *row = row.iter().zip(&pivot).map(|(x, p)| x - &(&row[k] * p)).collect();
        }
        rows[k] = pivot;
    }
    rows.into_iter().map(|mut row| row.pop().unwrap()).collect()
}

fn laplacian(kernel: &Matrix, i: State, j: State) -> Scalar {
    &Scalar::from(i64::from(i == j)) - kernel.get(i, j)
}

fn classes(kernel: &Matrix) -> Arc<Classes> {
    let (budget, len) = (Budget::default(), kernel.size() as u64);
    let space = StateSpace::new(Shape::Range { first: 0, len }, &budget).unwrap();
    let kernel = Fact::from(kernel.clone());
    match Checker::new(&space, &mut Solver, &budget).apply(&Op::Classify, &[&kernel]) {
        Ok(Fact::Classes(classes)) => classes,
        other => panic!("{other:?}"),
    }
}

fn assert_measure_agrees_with_gauss(kernel: &Matrix) {
    let classes = classes(kernel);
    let measure = linear::invariant_measure(&classes, &Budget::default()).unwrap();
    for class in &classes.classes {
        let found: Vec<_> = class.states.iter().map(|&state| measure.get(state)).collect();
        if !class.closed {
            assert!(found.iter().all(Scalar::is_zero));
            continue;
        }
        let total: Scalar = found.iter().sum();
        assert!(total.sign().unwrap().is_gt());
        let inflow = |&j: &State| {
            class.states.iter().map(|&i| laplacian(kernel, i, j)).chain([Scalar::ZERO]).collect()
        };
        let mut rows: Vec<Vec<_>> = class.states[1..].iter().map(inflow).collect();
        rows.push(found.iter().map(|_| Scalar::ONE).chain([total]).collect());
        assert_eq!(found, gauss(rows));
    }
}

/// The states that are not the first of a closed class. Each has a path out of them.
fn unknowns(kernel: &Matrix) -> Vec<State> {
    let classes = classes(kernel);
    let settled = |&state: &State| classes.of(state).closed && classes.of(state).states[0] == state;
    kernel.states().filter(|state| !settled(state)).collect()
}

fn source(kernel: &Matrix, unknowns: &[State], mut entry: impl FnMut() -> Scalar) -> Vector {
    let entry = |state| if unknowns.binary_search(&state).is_ok() { entry() } else { Scalar::ZERO };
    kernel.states().map(entry).collect()
}

fn assert_potentials_agree_with_gauss(kernel: &Matrix, rng: &mut Rng) {
    let unknowns = unknowns(kernel);
    let sources = [
        source(kernel, &unknowns, || Scalar::ONE).scaled(&Scalar::ratio(-2, 7)),
        source(kernel, &unknowns, || fraction(rng)),
        source(kernel, &unknowns, || Scalar::ZERO),
        source(kernel, &unknowns, || {
            let bits = rng.choice([5, 700, 1728, 4000]).unwrap();
            (integer(rng, bits) * rng.i8(-1..=1)).into()
        }),
        source(kernel, &unknowns, || Scalar::from(i64::from(rng.u8(..8) == 0))),
    ];
    let found = linear::potentials(kernel, &unknowns, &sources, &Budget::default()).unwrap();
    assert_eq!(found.len(), sources.len());
    for (found, source) in found.iter().zip(&sources) {
        let equation = |&i: &State| {
            unknowns.iter().map(|&j| laplacian(kernel, i, j)).chain([source.get(i)]).collect()
        };
        let mut expected = gauss(unknowns.iter().map(equation).collect()).into_iter();
        assert_eq!(
            found.entries(),
            self::source(kernel, &unknowns, || expected.next().unwrap()).entries()
        );
    }
}

/// For chains too large for elimination: both kinds of answer satisfy their equations.
fn assert_equations_hold(kernel: &Matrix) {
    let budget = Budget::default();
    let measure = linear::invariant_measure(&classes(kernel), &budget).unwrap();
    assert!(measure.pool().iter().any(|weight| !weight.is_zero()));
    let columns = kernel.transpose();
    for j in kernel.states() {
        let inflow: Scalar = columns.row(j).map(|(i, entry)| entry * measure.weight(i)).sum();
        assert_eq!(&inflow, measure.weight(j));
    }
    let unknowns = unknowns(kernel);
    let ones = source(kernel, &unknowns, || Scalar::ONE);
    let times = linear::potentials(kernel, &unknowns, &[ones], &budget).unwrap().remove(0);
    for &i in &unknowns {
        let after: Scalar = kernel.row(i).map(|(j, entry)| entry * times.weight(j)).sum();
        assert_eq!(times.weight(i) - &after, times.scale().reciprocal().unwrap());
    }
}

fn weights<const N: usize>(moves: [(usize, i64); N]) -> Vec<(usize, Scalar)> {
    moves.into_iter().map(|(to, weight)| (to, weight.into())).collect()
}

fn path(size: usize, down: i64, up: i64) -> Matrix {
    kernel(size, |i| weights([(i.saturating_sub(1), down), ((i + 1).min(size - 1), up)]))
}

#[test]
fn random_chains_agree_with_gaussian_elimination() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (size, moves) = (rng.usize(1..16), rng.usize(1..8));
        let bits = rng.choice([1, 3, 10, 26, 40, 59, 70]).unwrap();
        let kernel = random_kernel(rng, size, moves, bits);
        assert_measure_agrees_with_gauss(&kernel);
        assert_potentials_agree_with_gauss(&kernel, rng);
    }
}

#[test]
fn reversible_chains_and_near_misses_agree_with_gaussian_elimination() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(2..12);
        let mut edges = vec![weights([]); size];
        for i in (0..size).chain(0..size) {
            let (j, weight) = (rng.usize(..size), Scalar::from(integer(rng, 40)));
            edges[i].push((j, weight.clone()));
            edges[j].push((i, weight));
        }
        if seed % 2 == 0 {
            edges[rng.usize(..size)].push((rng.usize(..size), Scalar::ONE));
        }
        assert_measure_agrees_with_gauss(&kernel(size, |i| edges[i].clone()));
    }
}

#[test]
fn larger_chains_of_every_density_are_solved() {
    for (size, moves, bits) in
        [(120, 500, 2), (40, 100, 40), (300, 9, 3), (500, 3, 2), (150, 20, 2)]
    {
        assert_equations_hold(&random_kernel(&mut Rng::with_seed(1), size, moves, bits));
    }
}

#[test]
fn a_prime_that_divides_a_pivot_is_replaced() {
    let all = PRIMES.iter().map(|&p| IBig::from(p)).product::<IBig>();
    for (size, moves) in [(8, 2), (40, 30)] {
        for total in [IBig::from(PRIMES[0]), all.clone()] {
            // Every row has this denominator and no loop, so the first pivot is `total`.
            let rng = &mut Rng::with_seed(2);
            let kernel = kernel(size, |i| {
                let to = |step| ((i + step) % size, Scalar::from(rng.i64(1..9)));
                let mut row: Vec<_> = (2..=moves).map(to).collect();
                let rest = &Scalar::from(total.clone()) - &row.iter().map(|m| &m.1).sum();
                row.push(((i + 1) % size, rest));
                row
            });
            assert_equations_hold(&kernel);
        }
    }
}

#[test]
fn wells_joined_by_tiny_chances_are_solved() {
    let rng = &mut Rng::with_seed(3);
    let tiny = Scalar::ratio(1, IBig::from(10).pow(134));
    let kernel = kernel(12, |i| {
        let mut row: Vec<_> = (0..4).map(|j| (i / 4 * 4 + j, rng.i64(1..9).into())).collect();
        row.extend((i % 4 == 0).then(|| ((i + 5) % 12, tiny.clone())));
        row
    });
    assert_measure_agrees_with_gauss(&kernel);
    assert_potentials_agree_with_gauss(&kernel, rng);
}

#[test]
fn long_paths_and_many_classes_are_solved() {
    assert_equations_hold(&path(20_000, 1, 1));
    assert_equations_hold(&path(600, 3, 2));
    assert_equations_hold(&path(600, 2, 3));
    let triangle = |i: usize| weights([(i, 1 + i as i64 % 7), (i / 3 * 3 + (i + 1) % 3, 2)]);
    assert_equations_hold(&kernel(6000, triangle));
}

#[test]
fn symmetry_makes_a_large_cube_cheap() {
    let cube = kernel(1 << 12, |i| (0..12).map(|bit| (i ^ 1 << bit, Scalar::ONE)).collect());
    let unknowns = unknowns(&cube);
    let ones = source(&cube, &unknowns, || Scalar::ONE);
    let budget = Budget::new(Limits { work: 20, ..Limits::default() });
    let times = linear::potentials(&cube, &unknowns, &[ones], &budget).unwrap();
    assert_eq!(times[0].get(1), Scalar::from((1 << 12) - 1));
}

#[test]
fn a_hopeless_system_is_refused_before_it_is_factored() {
    let rng = &mut Rng::with_seed(4);
    let kernel = kernel(8000, |i| {
        weights([((i + 1) % 8000, 1), (rng.usize(..8000), 2), (rng.usize(..8000), 3)])
    });
    let budget = Budget::new(Limits { work: 200, ..Limits::default() });
    assert_eq!(linear::invariant_measure(&classes(&kernel), &budget), Err(Exceeded::Work(200)));
    assert!(budget.spent() < 20_000_000);
}
