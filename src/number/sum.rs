//! Sums of products, with no allocation for each term when the factors are integers.

use super::{IBig, Scalar, UBig};
use crate::limits::{Budget, Exceeded};
use dashu_int::{Sign, Word};
use multiversion::multiversion;

/// A running sum of products.
#[derive(Debug, Default)]
pub struct Sum {
    word: i128,
    long: Option<Box<Long>>,
}

#[derive(Debug, Default)]
struct Long {
    positive: Columns,
    negative: Columns,
    integer: IBig,
    fraction: Option<Scalar>,
}

impl Sum {
    /// Work units for adding the product of integers with so many bits.
    pub fn term_cost(left: u64, right: u64) -> u64 {
        let (short, long) = (left.min(right), left.max(right).div_ceil(64));
        match short {
            _ if long <= 1 => 4,
            ..32 => 15 + long / 2,
            // Beyond some dozens of words, multiplication is better than quadratic.
            _ => 50 + long.saturating_mul(short.div_ceil(128).min(short.isqrt() / 2) + 1),
        }
    }

    /// The caller pays [`Sum::term_cost`]. What fractions cost beyond that is paid here. It is
    /// quickest with the shorter factor first.
    #[inline]
    pub fn add_product(&mut self, a: &Scalar, b: &Scalar, budget: &Budget) -> Result<(), Exceeded> {
        if let (Some(a), Some(b)) = (a.as_i64(), b.as_i64())
            && let Some(sum) = self.word.checked_add(i128::from(a) * i128::from(b))
        {
            self.word = sum;
            return Ok(());
        }
        self.long.get_or_insert_default().add_product(a, b, budget)
    }

    /// Adds the product of two integers. The caller pays [`Sum::term_cost`].
    pub fn add_multiple(&mut self, factor: i32, integer: &IBig) {
        self.long.get_or_insert_default().add_multiple(factor, integer);
    }

    /// The sum, which then starts again from 0.
    #[inline]
    pub fn take(&mut self) -> Scalar {
        let word = std::mem::take(&mut self.word);
        let Some(long) = &mut self.long else { return Scalar::from_wide(word) };
        let integer = long.positive.take() + std::mem::take(&mut long.integer) + word;
        let integer = Scalar::from(integer - long.negative.take());
        match long.fraction.take() {
            Some(fraction) => &integer + &fraction,
            None => integer,
        }
    }
}

impl Long {
    fn add_product(&mut self, a: &Scalar, b: &Scalar, budget: &Budget) -> Result<(), Exceeded> {
        if let Some(short) = a.as_i64().and_then(|a| i32::try_from(a).ok())
            && let Some(long) = b.as_integer()
        {
            self.add_multiple(short, &long);
            return Ok(());
        }
        match (a.as_integer(), b.as_integer()) {
            (Some(a), Some(b)) => self.integer += &*a * &*b,
            _ => {
                budget.spend(a.cost_with(b))?;
                let mut sum = a * b;
                if let Some(before) = &self.fraction {
                    budget.spend(before.sum_cost(&sum))?;
                    sum = before + &sum;
                }
                budget.allow_bits(sum.bits())?;
                self.fraction = Some(sum);
            }
        }
        Ok(())
    }

    fn add_multiple(&mut self, factor: i32, integer: &IBig) {
        let (sign, words) = integer.as_sign_words();
        let negative = (sign == Sign::Negative) != (factor < 0);
        let columns = if negative { &mut self.negative } else { &mut self.positive };
        if u32::try_from(columns.load + u64::from(factor.unsigned_abs())).is_err() {
            let full = columns.take();
            self.integer += if negative { -full } else { full };
        }
        columns.add(factor.unsigned_abs(), words);
    }
}

const HALF: u32 = Word::BITS / 2;

/// A sum of short multiples of long integers, half a word to a column, with the carries put off.
#[derive(Debug, Default)]
struct Columns {
    low: Vec<u64>,
    high: Vec<u64>,
    /// The sum of the multipliers. No column overflows while this is below 2³².
    load: u64,
}

impl Columns {
    fn add(&mut self, factor: u32, words: &[Word]) {
        if self.low.len() < words.len() {
            self.low.resize(words.len(), 0);
            self.high.resize(words.len(), 0);
        }
        self.load += u64::from(factor);
        add_halves(&mut self.low, &mut self.high, factor, words);
    }

    /// Empties the columns into the integer that they stand for.
    fn take(&mut self) -> IBig {
        if std::mem::take(&mut self.load) == 0 {
            return IBig::ZERO;
        }
        let (mut words, mut carried) = (vec![0; self.low.len() + 2], 0);
        for (i, word) in words.iter_mut().enumerate() {
            if let (Some(&low), Some(&high)) = (self.low.get(i), self.high.get(i)) {
                carried += u128::from(low) + (u128::from(high) << HALF);
            }
            *word = carried as Word;
            carried >>= Word::BITS;
        }
        self.low.clear();
        self.high.clear();
        UBig::from_words(&words).into()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_halves(low: &mut [u64], high: &mut [u64], factor: u32, words: &[Word]) {
    let (low, high) = (&mut low[..words.len()], &mut high[..words.len()]);
    for i in 0..words.len() {
        low[i] += u64::from(factor) * u64::from((words[i] & (Word::MAX >> HALF)) as u32);
        high[i] += u64::from(factor) * u64::from((words[i] >> HALF) as u32);
    }
}
