//! The exact matrix that a matrix of binary floats stands for.

use super::{Error, States};
use crate::chain::{Matrix, MatrixBuilder, State};
use crate::number::{BigRatio, IBig, Scalar};
use crate::proof::Time;
use num_traits::float::FloatCore;

type Entry = (State, State, f64);
type Row<'a> = (State, &'a [Entry]);

/// How floats of one precision are read.
#[derive(Clone, Copy)]
struct Reading {
    time: Time,
    /// By how much a row may miss its sum: for rates, as a share of the total rate.
    slack: f64,
    /// How far a float of up to 1 may be from the fraction that it stands for.
    radius: f64,
}

/// `entries` are sorted, and good to so many decimal places.
pub fn matrix(states: &States, time: Time, entries: &[Entry], places: u8) -> Result<Matrix, Error> {
    let epsilon = if places < 7 { f32::EPSILON.into() } else { f64::EPSILON };
    let reading = Reading { time, slack: 0.1_f64.powi(places.into()), radius: 4.0 * epsilon };
    for row in states.rows(entries) {
        reading.require_signs(states, row)?;
        reading.require_sum(states, row, entries)?;
    }
    let build = |fill: fn(Reading, Row, &mut MatrixBuilder) -> Option<()>| {
        let mut matrix = MatrixBuilder::default();
        for row in states.rows(entries) {
            fill(reading, row, &mut matrix)?;
            matrix.end_row();
        }
        Some(matrix.finish())
    };
    let built = build(Reading::as_fractions).or_else(|| build(Reading::as_they_are));
    Ok(built.expect("a row that is near 1 has an entry"))
}

fn diagonal((state, row): Row) -> f64 {
    row.iter().find(|entry| entry.1 == state).map_or(0.0, |entry| entry.2)
}

impl Reading {
    fn require_signs(self, states: &States, (state, row): Row) -> Result<(), Error> {
        // A diagonal that was computed as 1 less the others may fall just below 0.
        let least = if self.time == Time::Steps { -self.slack } else { f64::MIN };
        let is_sound =
            |&&(_, to, x): &&Entry| x.is_finite() && x >= if to == state { least } else { 0.0 };
        let Some(&(_, to, x)) = row.iter().find(|entry| !is_sound(entry)) else { return Ok(()) };
        let help = match self.time {
            Time::Steps => "a probability is a number from 0 to 1",
            Time::Continuous => "a rate is a number from 0 up",
        };
        let (from, to) = (states.name(state), states.name(to));
        Err(Error::new(format!("the entry from {from} to {to} is {x}")).help(help))
    }

    fn require_sum(self, states: &States, (state, row): Row, all: &[Entry]) -> Result<(), Error> {
        let (total, own) = (self.time.row_total() as f64, diagonal((state, row)));
        let slack = if self.time == Time::Steps { self.slack } else { self.slack * own.abs() };
        let sum = row.iter().fold(0.0, |sum, entry| sum + entry.2);
        if (sum - total).abs() <= slack || self.time == Time::Continuous && own == 0.0 {
            return Ok(());
        }
        let column: f64 = all.iter().filter(|entry| entry.1 == state).map(|entry| entry.2).sum();
        let help = match self.time {
            _ if (column - total).abs() <= slack => {
                "its column does: if columns hold the moves out of a state, transpose the matrix"
            }
            Time::Steps => {
                "if the entries are counts, weights or rounded, divide each row by its sum"
            }
            Time::Continuous => "the diagonal is minus the sum of the other rates, or is left 0",
        };
        let message = format!("the row of {} sums to {sum}, not {total}", states.name(state));
        Err(Error::new(message).help(help))
    }

    /// Fails unless each float stands for a fraction, and those of a kernel sum to exactly 1.
    fn as_fractions(self, (state, row): Row, matrix: &mut MatrixBuilder) -> Option<()> {
        let (mut total, is_rates) = (Scalar::ZERO, self.time == Time::Continuous);
        let is_read = |&&(_, to, x): &&Entry| match to == state {
            true => !is_rates && x > self.radius,
            false => x > 0.0,
        };
        for &(_, to, x) in row.iter().filter(is_read) {
            let fraction = self.fraction(x)?;
            total = Some(&total + &fraction).filter(|total| total.bits() < 1024)?;
            matrix.push(to, fraction);
        }
        if is_rates {
            matrix.push(state, -&total);
        }
        (is_rates || total.is_one()).then_some(())
    }

    /// A fraction so simple that it is hardly this near by chance, as a table's floats are read.
    /// It is far nearer than the slack, however small the float is.
    fn fraction(self, x: f64) -> Option<Scalar> {
        let radius = self.radius * x.max(1.0);
        let (mut last, mut before, mut rest) = ((1.0, 0.0), (0.0, 1.0), x);
        loop {
            let whole = rest.floor();
            (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
            if 64.0 * last.1 * last.1 * radius > 1.0 {
                return None;
            }
            if (last.0 / last.1 - x).abs() <= radius.min(x * self.slack / 10.0) {
                return Some(Scalar::ratio(last.0 as i64, last.1 as i64));
            }
            rest = (rest - whole).recip();
        }
    }

    /// The diagonal makes up the row where it can, as no flow between states depends on it.
    fn as_they_are(self, (state, row): Row, matrix: &mut MatrixBuilder) -> Option<()> {
        let rest = match self.time == Time::Continuous || diagonal((state, row)) > 2.0 * self.slack
        {
            true => state,
            false => row.iter().max_by(|a, b| a.2.total_cmp(&b.2))?.1,
        };
        let others = row.iter().filter(|entry| entry.1 != rest && entry.2 > 0.0);
        others.clone().for_each(|&(_, to, x)| matrix.push(to, exactly(x)));
        // Over one power of 2 the sum needs no gcd.
        let others = others.map(|entry| entry.2.integer_decode());
        let least = others.clone().map(|(_, exponent, _)| exponent).fold(0, i16::min);
        let units = |(digits, exponent, _)| IBig::from(digits) << (exponent - least) as usize;
        let total = IBig::from(self.time.row_total()) << usize::from(least.unsigned_abs());
        matrix.push(rest, binary(total - others.map(units).sum::<IBig>(), least.into()));
        Some(())
    }
}

/// The value of a finite float.
pub fn exactly(x: f64) -> Scalar {
    let (digits, exponent, sign) = x.integer_decode();
    binary((digits as i64 * i64::from(sign)).into(), exponent.into())
}

/// `digits` times 2 to a power.
fn binary(digits: IBig, exponent: isize) -> Scalar {
    let Some(zeros) = digits.trailing_zeros() else { return Scalar::ZERO };
    let (odd, exponent) = (digits >> zeros, exponent + zeros as isize);
    match usize::try_from(exponent) {
        Ok(places) => (odd << places).into(),
        Err(_) => BigRatio::new_raw(odd, IBig::ONE << exponent.unsigned_abs()).into(),
    }
}
