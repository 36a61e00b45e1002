//! A step is the update function of the number that the random words spell.

use chaincheck::number::{IBig, Scalar};
use chaincheck::simulate::{Place, Rows, Stepper};

struct OneRow(Vec<Scalar>);

impl Rows for OneRow {
    fn moves(&self, _: Place) -> Vec<(Place, Scalar)> {
        (0..).zip(self.0.iter().cloned()).collect()
    }

    fn kept(&self) -> usize {
        1
    }
}

fn step(row: &OneRow, words: &[u64]) -> Place {
    let mut words = words.iter();
    Stepper::new(row).step(0, || *words.next().expect("no more digits are needed"))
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
    for _ in 0..2000 {
        let weight = |_| Scalar::from(IBig::from(random.u64(1..50)).pow(random.usize(..25)));
        let weights: Vec<_> = (0..7).map(weight).collect();
        let total: Scalar = weights.iter().sum();
        let row = OneRow(weights.iter().map(|weight| weight.over(&total).unwrap()).collect());
        let end = |moves: usize| row.0[..moves].iter().sum::<Scalar>();

        let (unit, near) = (IBig::ONE << (64 * WORDS), end(random.usize(..=7)).to_ratio().unwrap());
        let offset = IBig::from(random.i64(-9..9) * 2 + 1) << random.usize(64..64 * WORDS - 4);
        let digits = (near.numer() * &unit / near.denom() + offset).clamp(IBig::ZERO, &unit - 1);
        let z = Scalar::ratio(&digits + 1, unit);
        let expected = (0..7).find(|&k| z.compare(&end(k + 1)).unwrap().is_le()).unwrap();

        let word = |place| u64::try_from((&digits >> (64 * place)) & IBig::from(u64::MAX)).unwrap();
        let words: Vec<_> = (0..WORDS).rev().map(word).collect();
        assert_eq!(step(&row, &words), expected as Place);
    }
}
