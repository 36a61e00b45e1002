//! Bounds on a gap hold its exact value, whatever the witnesses say.

use crate::chain::{Matrix, MatrixBuilder, Shape, StateSpace, Value};
use crate::limits::Budget;
use crate::number::{Fixed, IBig, Interval, Scalar};
use crate::proof::parameters::Region;
use crate::proof::{Fault, Log, Op, Oracle, Question, Witness};
use crate::solve::Solver;
use fastrand::Rng;
use std::sync::Arc;

/// Changes each true answer before it is given.
struct Tamper<F>(F);

impl<F: FnMut(&mut Witness)> Oracle for Tamper<F> {
    fn answer(
        &mut self,
        on: &Arc<Region>,
        asked: Question,
        budget: &Budget,
    ) -> Result<Witness, Fault> {
        let mut witness = Solver.answer(on, asked, budget)?;
        self.0(&mut witness);
        Ok(witness)
    }
}

fn run(
    op: &Op,
    of: Value,
    bits: Option<u32>,
    change: impl FnMut(&mut Witness),
) -> Result<Value, Fault> {
    let (mut log, budget) = (Log::default(), Budget::default());
    let len = if let Value::Matrix(matrix) = &of { matrix.size() as u64 } else { 1 };
    log.declare(Arc::new(StateSpace::new(Shape::Range { first: 0, len }, &budget)?));
    let literal = log.push(Op::Literal(of), Vec::new(), None, &mut Solver, &budget)?;
    let node = log.push(op.clone(), vec![literal], bits, &mut Tamper(change), &budget)?;
    Ok(log.fact(node)?.value())
}

fn interval(value: &Value) -> Interval {
    value.as_bounds().unwrap().at(&[]).unwrap()
}

/// Independent bits, of which a random one is updated, with both gaps. Each eigenvalue of I − K is a
/// sum of some of the bits' own. Some bits hardly ever flip.
fn random_bits(rng: &mut Rng, count: u32) -> (Matrix, [Scalar; 2]) {
    let chance = |rng: &mut Rng| {
        let rarity = Scalar::ratio(1, 10).pow([0, 0, 0, 30][rng.usize(..4)]);
        [(); 2].map(|()| &Scalar::ratio(rng.i64(1..5), 4 * count) * &rarity)
    };
    let flips: Vec<_> = (0..count).map(|_| chance(rng)).collect();
    let mut builder = MatrixBuilder::default();
    for state in 0..1u32 << count {
        let flip = |bit: u32| {
            (state ^ (1 << bit), flips[bit as usize][(state >> bit & 1) as usize].clone())
        };
        let mut row: Vec<_> = (0..count).map(flip).collect();
        row.push((state, &Scalar::ONE - &row.iter().map(|entry| &entry.1).sum()));
        row.sort_by_key(|entry| entry.0);
        row.into_iter().for_each(|(to, entry)| builder.push(to, entry));
        builder.end_row();
    }
    let own = flips.iter().map(|[up, down]| up + down);
    let gap = own.clone().reduce(|a, b| a.lesser(&b)).unwrap();
    (builder.finish(), [gap.clone(), gap.lesser(&(&Scalar::from(2) - &own.sum()))])
}

const GAPS: [Op; 2] = [Op::SpectralGap, Op::AbsoluteGap];

#[test]
fn bounds_hold_the_gap_and_are_as_narrow_as_asked() {
    let mut rng = Rng::with_seed(3);
    // The last is large enough for floats.
    for (count, bits) in
        [(1, 60), (2, 24), (3, 130), (4, 60)].repeat(5).into_iter().chain([(7, 30)])
    {
        let (kernel, gaps) = random_bits(&mut rng, count);
        for (op, gap) in GAPS.iter().zip(gaps) {
            let bounds = interval(&run(op, kernel.clone().into(), Some(bits), |_| {}).unwrap());
            let allowed = Scalar::ratio(4, IBig::ONE << bits as usize);
            assert!(bounds.contains(&gap), "{gap} is not in {bounds:?}");
            assert!(bounds.width().compare(&allowed).unwrap().is_le(), "{bounds:?}, {bits} bits");
            if count < 4 {
                assert_eq!(run(op, kernel.clone().into(), None, |_| {}), Ok(gap.into()));
            }
        }
    }
}

#[test]
fn a_wrong_estimate_is_rejected_or_only_widens_the_bounds() {
    let (mut rng, mut accepted) = (Rng::with_seed(4), 0);
    for round in 0..120 {
        let (kernel, gaps) = random_bits(&mut rng, 2 + round as u32 % 2);
        let change = |witness: &mut Witness| match witness {
            Witness::Estimates(parts) => {
                let mut all = parts.to_vec();
                let Fixed { shift, units } = &mut all[rng.usize(..parts.len())];
                match (rng.u8(..4), rng.usize(..units.len())) {
                    (0, _) => units.fill(IBig::ONE << *shift as usize),
                    (1, _) => units.fill(IBig::ZERO),
                    (2, place) => drop(units.remove(place)),
                    (_, place) => units[place] += IBig::ONE << rng.usize(..*shift as usize),
                }
                *parts = all.into();
            }
            Witness::Indices(places) if round % 10 == 0 => places[0] = places[1],
            _ => {}
        };
        let which = round / 2 % 2;
        match run(&GAPS[which], kernel.into(), Some(30), change) {
            Ok(value) => {
                assert!(
                    interval(&value).contains(&gaps[which]) && round % 10 != 0,
                    "round {round}"
                );
                accepted += 1;
            }
            Err(fault) => assert!(matches!(fault, Fault::Witness(_)), "{fault}"),
        }
    }
    assert!(accepted > 40);
}

#[test]
fn a_wrong_root_gives_no_closed_form() {
    let offer = |op: Op, of: Value, root: Scalar| {
        run(&op, of, None, |witness| *witness = Witness::Formulas(vec![root.clone()]))
    };
    let mut builder = MatrixBuilder::default();
    for row in [[1, 1, 0], [1, 0, 1], [0, 1, 1]] {
        (0..).zip(row).for_each(|(to, halves)| builder.push(to, Scalar::ratio(halves, 2)));
        builder.end_row();
    }
    // The eigenvalues are 1, 1/2 and −1/2.
    let path = Value::from(builder.finish());
    assert_eq!(offer(Op::SpectralGap, path.clone(), Scalar::HALF), Ok(Scalar::HALF.into()));
    for root in [-&Scalar::HALF, Scalar::ONE, Scalar::ratio(3, 4)] {
        assert!(offer(Op::SpectralGap, path.clone(), root).is_err());
    }
    // G(s) = s at 1, 1/2 and −3/2.
    let law = Value::Sequence([3, 0, 0, 4].map(|k| Value::from(Scalar::ratio(k, 7))).into());
    assert_eq!(offer(Op::Extinction, law.clone(), Scalar::HALF), Ok(Scalar::HALF.into()));
    for root in [Scalar::ONE, Scalar::ratio(-3, 2), Scalar::ratio(1, 3)] {
        assert!(offer(Op::Extinction, law.clone(), root).is_err());
    }
    let bounds = interval(&run(&Op::Extinction, law, Some(50), |_| {}).unwrap());
    assert!(bounds.contains(&Scalar::HALF) && bounds.width().round(14).unwrap().is_zero());
}
