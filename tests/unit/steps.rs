//! A step is the update function of the number that the random words spell.

use crate::chain::Value;
use crate::number::{IBig, Scalar};
use crate::simulate::{Endless, Place, Rows, Stepper};

struct OneRow(Vec<Scalar>);

impl Rows for OneRow {
    fn moves(&self, _: Place) -> Vec<(Place, Scalar)> {
        (0..).zip(self.0.iter().cloned()).collect()
    }

    fn size(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

fn step(row: &OneRow, words: &[u64]) -> Place {
    let mut words = words.iter();
    Stepper::new(row).step(0, || *words.next().expect("no more digits are needed"))
}

/// The first 64 binary digits of a probability below 1.
fn first_word(probability: &Scalar) -> u64 {
    let ratio = probability.to_ratio().unwrap();
    u64::try_from((ratio.numer() << 64) / ratio.denom()).unwrap()
}

#[test]
fn an_interval_holds_its_upper_end_and_not_its_lower() {
    let halves = OneRow(vec![Scalar::HALF, Scalar::HALF]);
    let steps = [0, (1 << 63) - 1, 1 << 63, u64::MAX].map(|word| step(&halves, &[word]));
    assert_eq!(steps, [0, 0, 1, 1]);
}

#[test]
fn a_move_far_rarer_than_one_word_can_tell_still_happens() {
    let tiny = Scalar::ratio(1, IBig::ONE << 150);
    let row = OneRow(vec![tiny.clone(), &Scalar::ONE - &tiny]);
    assert_eq!(step(&row, &[0, 0, (1 << 42) - 1]), 0);
    assert_eq!(step(&row, &[0, 0, 1 << 42]), 1);
    assert_eq!(step(&row, &[0, 1]), 1);
}

#[test]
fn draws_near_the_ends_of_intervals_agree_with_plain_sums() {
    const WORDS: usize = 6;
    let mut random = fastrand::Rng::with_seed(5);
    for length in [7; 2000].into_iter().chain([60; 50]) {
        let weight = |_| Scalar::from(IBig::from(random.u64(1..50)).pow(random.usize(..25)));
        let weights: Vec<_> = (0..length).map(weight).collect();
        let total: Scalar = weights.iter().sum();
        let row = OneRow(weights.iter().map(|weight| weight.over(&total).unwrap()).collect());
        let end = |moves: usize| row.0[..moves].iter().sum::<Scalar>();

        let (unit, near) =
            (IBig::ONE << (64 * WORDS), end(random.usize(..=length)).to_ratio().unwrap());
        let offset = IBig::from(random.i64(-9..9) * 2 + 1) << random.usize(64..64 * WORDS - 4);
        let digits = (near.numer() * &unit / near.denom() + offset).clamp(IBig::ZERO, &unit - 1);
        let z = Scalar::ratio(&digits + 1, unit);
        let expected = (0..length).find(|&k| z.compare(&end(k + 1)).unwrap().is_le()).unwrap();

        let word = |place| u64::try_from((&digits >> (64 * place)) & IBig::from(u64::MAX)).unwrap();
        let words: Vec<_> = (0..WORDS).rev().map(word).collect();
        assert_eq!(step(&row, &words), expected as Place);
    }
}

#[test]
fn far_rows_of_a_countable_chain_agree_with_plain_sums() {
    for up in ["1/3", "(k^2 + 1) / (3 * k^2 + 7)", "k^4 / (2 * k^4 + 1)", "1 / (abs(k) + 2)"] {
        let spec =
            format!("states k in integers\nkernel K {{ k -> k + 2: {up}, 0: 1/7, k - 1: rest }}");
        let options = crate::eval::Options { skip_claims: true, ..Default::default() };
        let report = crate::eval::check(spec, &options, &Default::default());
        let (_, node) = report.kernels().next().unwrap();
        let Value::Countable(kernel) = report.log.fact(node).unwrap().value() else { panic!() };
        let rows = Endless::new(kernel.rows().unwrap());
        let mut stepper = Stepper::new(&rows);
        let far = (0..=48).flat_map(|power| [1 << power, -(1 << power)]);
        for state in (-5..5).chain(far) {
            let (moves, mut end) = (rows.moves(state), Scalar::ZERO);
            for pair in moves.windows(2) {
                end = &end + &pair[0].1;
                let word = first_word(&end);
                let room = pair.iter().map(|step| first_word(&step.1)).min().unwrap();
                for gap in (0..64).map(|power| 1 << power).filter(|&gap| gap < room / 2) {
                    assert_eq!(stepper.step(state, || word - gap), pair[0].0, "{up} at {state}");
                    assert_eq!(stepper.step(state, || word + gap), pair[1].0, "{up} at {state}");
                }
            }
        }
    }
}
