//! Bounds from estimates hold the exact value, and are narrow unless the estimates are wrong.

use super::chains::{integer, kernel, matrix};
use crate::chain::bounds::VectorBounds;
use crate::chain::{Matrix, State, StateSpace, Vector};
use crate::limits::Budget;
use crate::number::{Fixed, IBig, Interval, Scalar};
use crate::proof::bounds::linear;
use crate::proof::parameters::Region;
use crate::proof::{Checker, Fact, Fault, Op, Oracle, Question, Tape, Witness};
use crate::solve::{self, Solver};
use fastrand::Rng;
use std::sync::Arc;

fn tiny(bits: usize) -> Scalar {
    Scalar::ratio(1, IBig::ONE << bits)
}

fn at_most(left: &Scalar, right: &Scalar) -> bool {
    left.compare(right).unwrap().is_le()
}

/// Irreducible chains: plain, in wells with rare moves between, with a drift, and with long entries.
fn chain(rng: &mut Rng, size: usize) -> Matrix {
    let (shape, well, rare) = (rng.u8(..4), rng.usize(1..=size), tiny(rng.usize(40..150)));
    let bits = if shape == 3 { 70 } else { 4 };
    kernel(size, |i| {
        let ends = match shape {
            2 => vec![(i + 1).min(size - 1), i.saturating_sub(1), i.saturating_sub(2)],
            _ => vec![(i + 1) % size, rng.usize(..size), i / well * well],
        };
        let mut weight = |to: usize| match shape {
            1 if to / well != i / well => &rare * &integer(rng, 3).into(),
            2 if to < i => (integer(rng, 3) * 300_u16).into(),
            _ => integer(rng, bits).into(),
        };
        ends.into_iter().map(|to| (to, weight(to))).collect()
    })
}

fn values(rng: &mut Rng, size: usize) -> Vector {
    let entries: Vector = (0..size).map(|_| Scalar::ratio(rng.i8(..), rng.u8(1..9))).collect();
    entries.scaled(&Scalar::ratio(rng.i8(1..), rng.u8(1..)))
}

fn run<T>(oracle: &mut dyn Oracle, rule: impl FnOnce(&mut Checker) -> T) -> T {
    rule(&mut Checker::new(&StateSpace::default(), oracle, &Budget::default()))
}

fn exact_stationary(kernel: &Matrix) -> Vec<Scalar> {
    let space = crate::tests::proof::support::space(kernel.size());
    let (fact, budget) = (Fact::from(kernel.clone()), Budget::default());
    match Checker::new(&space, &mut Solver, &budget).apply(&Op::Stationary, &[&fact]) {
        Ok(Fact::Distribution(pi)) => pi.entries(),
        other => panic!("{other:?}"),
    }
}

/// The widths of the three kinds of bound on a random chain, each checked against the exact value.
fn widths(rng: &mut Rng, oracle: &mut dyn Oracle, bits: u64) -> [Result<Scalar, Fault>; 3] {
    let size = rng.usize(2..16);
    let (kernel, f) = (chain(rng, size), values(rng, size));
    let (pi, all) = (exact_stationary(&kernel), kernel.states().collect::<Vec<_>>());
    let goal = rng.u32(..size as State);
    let unknown: Vec<_> = kernel.states().map(|i| i != goal && rng.u8(..16) > 0).collect();
    let unknowns: Vec<_> = kernel.states().filter(|&i| unknown[i as usize]).collect();
    let masked = |i: State| if unknown[i as usize] { f.get(i) } else { Scalar::ZERO };
    let sources = [kernel.states().map(masked).collect()];
    let x =
        &solve::linear::potentials(&kernel, &unknowns, &sources, &Budget::default()).unwrap()[0];

    let potential =
        run(oracle, |cx| linear::potential(cx, &kernel, &unknown, &f, &Scalar::ZERO, bits));
    let potential = potential.map(|VectorBounds { centre, radius, .. }| {
        let bounds = |i| Interval::around(&centre.get(i), &radius.get(i));
        assert!(kernel.states().all(|i| bounds(i).contains(&x.get(i))), "{kernel:?}");
        radius.entries().into_iter().max_by(|a, b| a.compare(b).unwrap()).unwrap()
    });
    let mean = run(oracle, |cx| linear::mean(cx, &kernel, &all, &f, bits)).map(|bounds| {
        let exact = pi.iter().zip(f.entries()).map(|(mass, value)| mass * &value).sum();
        assert!(bounds.contains(&exact), "{kernel:?}");
        bounds.width()
    });
    let law = run(oracle, |cx| linear::stationary(cx, &kernel, &all, bits)).map(|found| {
        let (law, radius) = (found.centre, found.spread.unwrap());
        let gap =
            |(exact, near): (&Scalar, Scalar)| Interval::point(exact - &near).abs().hi().clone();
        assert!(at_most(&pi.iter().zip(law.entries()).map(gap).sum(), &radius), "{kernel:?}");
        radius
    });
    [potential, mean, law]
}

#[test]
fn bounds_hold_the_exact_value_and_are_as_narrow_as_asked() {
    for seed in 0..400 {
        let bits = [1, 20, 60, 300][seed as usize % 4];
        for (kind, width) in widths(&mut Rng::with_seed(seed), &mut Solver, bits).iter().enumerate()
        {
            let is_narrow =
                width.as_ref().is_ok_and(|width| at_most(width, &tiny(bits as usize - 1)));
            assert!(is_narrow, "seed {seed}, kind {kind}: {width:?}");
        }
    }
}

/// Spoils the solver's estimates.
struct Spoiler(Rng);

impl Oracle for Spoiler {
    fn answer(
        &mut self,
        region: &Arc<Region>,
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Witness, Fault> {
        let Witness::Estimates(all) = Solver.answer(region, question, budget)? else { panic!() };
        let (mut all, rng) = (all.to_vec(), &mut self.0);
        let place = rng.usize(..all.len());
        let x = &mut all[place];
        let (state, bits) = (rng.usize(..x.units.len()), rng.usize(1..x.bits() as usize + 4));
        match rng.u8(..6) {
            0 => x.units[state] += integer(rng, bits) * rng.i8(-1..=1),
            1 => x.units[state] *= rng.i8(-1..=0),
            2 => x.units.iter_mut().for_each(|units| *units >>= bits),
            3 => x.units.swap(0, state),
            4 => x.shift = rng.u32(..2 * x.shift),
            // So coarse that the rounding of each product matters.
            _ => {
                let dropped = x.shift - rng.u32(..4);
                x.units.iter_mut().for_each(|units| *units >>= dropped as usize);
                x.shift -= dropped;
            }
        }
        Ok(Witness::Estimates(all.into()))
    }
}

#[test]
fn a_wrong_estimate_is_rejected_or_only_widens_the_bounds() {
    let (mut rejected, mut widened) = ([0; 3], [0; 3]);
    for seed in 0..250 {
        let outcomes = widths(&mut Rng::with_seed(seed), &mut Spoiler(Rng::with_seed(!seed)), 30);
        for (kind, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(width) => widened[kind] += u32::from(!at_most(&width, &tiny(20))),
                Err(Fault::Witness(_)) => rejected[kind] += 1,
                Err(other) => panic!("{other}"),
            }
        }
    }
    assert!(widened.iter().all(|&count| count > 30), "{widened:?}");
    assert!(rejected[0] > 30 && rejected[2] > 30, "{rejected:?}");
}

#[test]
fn estimates_of_the_wrong_shape_are_rejected() {
    let walk = kernel(4, |i| vec![((i + 1).min(3), 1.into()), (i.saturating_sub(1), 1.into())]);
    let offer = |all: &[&[i64]]| {
        let fixed =
            |x: &&[i64]| Fixed { shift: 8, units: x.iter().map(|&x| (x << 8).into()).collect() };
        Tape::new(vec![Witness::Estimates(all.iter().map(fixed).collect())])
    };
    let ones = Vector::constant(4, Scalar::ONE);
    let times = |unknown: [bool; 4], all: &[&[i64]]| {
        run(&mut offer(all), |cx| linear::potential(cx, &walk, &unknown, &ones, &Scalar::ZERO, 4))
            .map(drop)
    };
    let law = |all: &[&[i64]]| {
        run(&mut offer(all), |cx| linear::stationary(cx, &walk, &[0, 1, 2, 3], 4)).map(drop)
    };
    let (open, good, flat) = ([false, true, true, true], &[0, 12, 20, 24][..], &[1, 1, 1, 1][..]);
    assert_eq!([times(open, &[good, good]), law(&[flat, good])], [Ok(()), Ok(())]);
    let wrong = [
        times(open, &[good]),
        times(open, &[good, &good[..3]]),
        times(open, &[&[1, 7, 11, 13], good]),
        times(open, &[good, &[-9, 3, 11, 15]]),
        times(open, &[good, &[0, 5, 8, 10]]),
        times([true; 4], &[good, good]),
        law(&[&[0; 4], good]),
        law(&[&[1, 1, 1, -1], good]),
        law(&[flat, &[1, 13, 21, 25]]),
        law(&[flat, &[0, 12, 12, 0]]),
    ];
    for (place, outcome) in wrong.into_iter().enumerate() {
        assert!(matches!(outcome, Err(Fault::Witness(_))), "{place}: {outcome:?}");
    }
}

/// Sums of permutations keep the uniform distribution, and a return then takes `size` steps on average.
#[test]
fn large_chains_are_factored_or_iterated() {
    let torus = |side: usize, places: u32| {
        let step = move |i: usize, unit: usize, by| {
            i / (unit * side) * unit * side + (i + by * unit) % (unit * side)
        };
        kernel(side.pow(places), move |i| {
            let both = |unit| [(step(i, unit, 1), 3.into()), (step(i, unit, side - 1), 2.into())];
            (0..places).flat_map(|place| both(side.pow(place))).collect()
        })
    };
    let expander =
        kernel(1999, |i| [i + 1, 3 * i + 1, 7 * i].map(|to| (to % 1999, 1.into())).into());
    // It has so many moves that it is swept in two halves.
    let crowded =
        kernel(1999, |i| (1..=220).map(|by| ((by * i + by * by) % 1999, 1.into())).collect());
    for kernel in [torus(40, 2), torus(5, 5), expander, crowded] {
        let (size, all) = (kernel.size(), kernel.states().collect::<Vec<_>>());
        let (point, share) = (Vector::point(size, 5), Scalar::ratio(1, size));
        let mass = run(&mut Solver, |cx| linear::mean(cx, &kernel, &all, &point, 60)).unwrap();
        assert!(mass.contains(&share) && at_most(&mass.width(), &tiny(59)));
        let law = run(&mut Solver, |cx| linear::stationary(cx, &kernel, &all, 30)).unwrap();
        assert!(law.get(7).contains(&share) && at_most(&law.spread.unwrap(), &tiny(29)));

        let unknown: Vec<_> = (0..size).map(|i| i > 0).collect();
        let ones = Vector::constant(size, Scalar::ONE);
        let VectorBounds { centre, radius, .. } = run(&mut Solver, |cx| {
            linear::potential(cx, &kernel, &unknown, &ones, &Scalar::ZERO, 40)
        })
        .unwrap();
        let [centre, radius] = [centre, radius]
            .map(|x| kernel.row(0).map(|(to, chance)| chance * &x.get(to)).sum::<Scalar>());
        assert!(Interval::around(&centre, &radius).contains(&(size as i64 - 1).into()));
        assert!(at_most(&radius, &tiny(39)));
    }
}

#[test]
fn only_the_moves_between_different_states_count() {
    let rates = matrix(2, |i| {
        [vec![(0, (-3000).into()), (1, 3000.into())], vec![(0, 1000.into())]][i].clone()
    });
    let mass = run(&mut Solver, |cx| linear::mean(cx, &rates, &[0, 1], &Vector::point(2, 0), 50));
    assert!(mass.is_ok_and(|x| x.contains(&Scalar::ratio(1, 4)) && at_most(&x.width(), &tiny(49))));
}
