//! Sums of products, with no allocation for each term when the factors are integers.

use super::{IBig, Scalar, UBig};
use crate::limits::{Budget, Exceeded};
use dashu_int::{Sign, Word};

/// A running sum of fewer than 2³² products.
#[derive(Debug, Default)]
pub struct Sum {
    word: i128,
    long: Option<Box<Long>>,
}

#[derive(Debug, Default)]
struct Long {
    /// Products of a short and a long integer, word by word, with the carries put off.
    positive: Vec<u128>,
    negative: Vec<u128>,
    integer: IBig,
    fraction: Option<Scalar>,
}

impl Sum {
    /// Work units for adding the product of integers with so many bits.
    pub fn term_cost(left: u64, right: u64) -> u64 {
        let (short, long) = (left.min(right), left.max(right).div_ceil(64));
        match short {
            _ if long <= 1 => 4,
            ..32 => 10 + long / 2,
            // Beyond some dozens of words, multiplication is better than quadratic.
            _ => 50 + long.saturating_mul(short.div_ceil(128).min(short.isqrt() / 2) + 1),
        }
    }

    /// The caller pays [`Sum::term_cost`]. What fractions cost beyond that is paid here.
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
        let integer = carry(&mut long.positive) + std::mem::take(&mut long.integer) + word;
        let integer = Scalar::from(integer - carry(&mut long.negative));
        match long.fraction.take() {
            Some(fraction) => &integer + &fraction,
            None => integer,
        }
    }
}

impl Long {
    fn add_product(&mut self, a: &Scalar, b: &Scalar, budget: &Budget) -> Result<(), Exceeded> {
        let short = |x: &Scalar| i32::try_from(x.as_i64()?).ok();
        match (a.as_integer(), b.as_integer(), short(a), short(b)) {
            (Some(long), _, _, Some(short)) | (_, Some(long), Some(short), _) => {
                self.add_multiple(short, &long);
            }
            (Some(a), Some(b), ..) => self.integer += &*a * &*b,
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
        if columns.len() < words.len() {
            columns.resize(words.len(), 0);
        }
        for (column, &word) in columns.iter_mut().zip(words) {
            *column += u128::from(factor.unsigned_abs()) * u128::from(word);
        }
    }
}

/// Empties the columns into the integer that they stand for.
fn carry(columns: &mut Vec<u128>) -> IBig {
    let (mut words, mut carried) = (Vec::with_capacity(columns.len() + 2), 0);
    for column in columns.drain(..) {
        carried += column;
        words.push(carried as Word);
        carried >>= Word::BITS;
    }
    while carried > 0 {
        words.push(carried as Word);
        carried >>= Word::BITS;
    }
    UBig::from_words(&words).into()
}
