//! Random piecewise birth–death chains, some with one fault far out, against plain arithmetic.

use crate::number::Scalar;
use crate::proof::Verdict;
use crate::tests::countable::verdicts;
use fastrand::Rng;

/// Every piece starts, and every fault lies, well before this state.
const HORIZON: i64 = 400;

/// A chance for each state: its formula in `k`, and its values.
#[derive(Clone)]
struct Chance {
    text: String,
    values: Vec<Scalar>,
}

impl Chance {
    fn new(text: String, value: impl Fn(i64) -> Scalar) -> Self {
        Self { text, values: (0..=HORIZON + 1).map(value).collect() }
    }

    /// `then` at the states that pass the test, and this at the others.
    fn except(&self, condition: &str, test: impl Fn(i64) -> bool, then: &Self) -> Self {
        let text = format!("(if {condition} then {} else {})", then.text, self.text);
        Self::new(text, |k| if test(k) { then } else { self }.values[k as usize].clone())
    }

    /// Between 0 and 1/4.
    fn piece(rng: &mut Rng) -> Self {
        let (a, b) = (rng.i64(1..6), rng.i64(4..9));
        match rng.u8(..3) {
            0 => Self::new(format!("1/{b}"), |_| Scalar::ratio(1, b)),
            1 => Self::new(format!("(k + 1) / ({b} * (k + {a}))"), |k| {
                Scalar::ratio(k + 1, b * (k + a))
            }),
            _ => Self::new(format!("min(1, {a} / (k + 1)) / {b}"), |k| {
                Scalar::ratio(a.min(k + 1), b * (k + 1))
            }),
        }
    }

    fn piecewise(rng: &mut Rng) -> Self {
        (0..rng.u8(..3)).fold(Self::piece(rng), |chance, _| {
            let end = rng.i64(1..30);
            chance.except(&format!("k < {end}"), |k| k < end, &Self::piece(rng))
        })
    }
}

#[test]
fn verdicts_agree_with_the_states_one_by_one() {
    let mut refuted = 0;
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        // π(k) ∝ (k + c)/2ᵏ. Going up with chance f(k)·π(k + 1)/π(k) and down with f(k − 1) balances it.
        let (f, c) = (Chance::piecewise(&mut rng), rng.i64(1..4));
        let weight = |k: i64| &Scalar::from(k + c) * &Scalar::HALF.pow(k as usize);
        let mut g = f.clone();
        if seed % 2 == 1 {
            let (at, wrong) = (rng.i64(35..300), Chance::piece(&mut rng));
            g = match rng.bool() {
                true => f.except(&format!("k == {at}"), |k| k == at, &wrong),
                false => f.except(&format!("k >= {at}"), |k| k >= at, &wrong),
            };
        }
        let source = format!(
            "states k in 0..\nlet f(k) = {}\nlet g(k) = {}\ntarget pi(k) ~ (k + {c}) / 2^k
            kernel K {{ k -> k + 1: f(k) * (k + 1 + {c}) / (2 * (k + {c})); k -> k - 1: g(k - 1) if k > 0; k -> k: rest }}
            check detailed_balance\ncheck invariant\ncheck irreducible",
            f.text, g.text
        );

        let up = |k: i64| &f.values[k as usize] * &weight(k + 1).over(&weight(k)).unwrap();
        let down = |k: i64| if k == 0 { Scalar::ZERO } else { g.values[k as usize - 1].clone() };
        let balanced = (0..HORIZON).all(|k| &weight(k) * &up(k) == &weight(k + 1) * &down(k + 1));
        let invariant = (0..HORIZON).all(|k| {
            let from_below = if k == 0 { Scalar::ZERO } else { &weight(k - 1) * &up(k - 1) };
            &from_below + &(&weight(k + 1) * &down(k + 1)) == &weight(k) * &(&up(k) + &down(k))
        });
        let verdict = |holds| if holds { Verdict::Proved } else { Verdict::Refuted };
        assert_eq!(verdicts(&source), [balanced, invariant, true].map(verdict), "{source}");
        refuted += usize::from(!balanced);
    }
    assert!((8..=12).contains(&refuted));
}
