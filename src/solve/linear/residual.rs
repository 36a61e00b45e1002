//! What is left of the source of A·x = b once some digits of x, in base p, are known.

use super::prime::{Prime, dot};
use crate::chain::{Matrix, State};
use crate::number::{IBig, Sum};

/// Coefficients up to this size keep a residual within the range of [`Prime::reduce`].
const WORD_LIMIT: u64 = 1 << 60;
const DENSE_LIMIT: u64 = 1 << 27;

/// An integer that needs no allocation while it is small.
#[derive(Clone, Debug)]
pub enum Residual {
    Word(i128),
    Big(IBig),
}

impl From<IBig> for Residual {
    fn from(integer: IBig) -> Self {
        match i64::try_from(&integer) {
            Ok(word) if word.unsigned_abs() < WORD_LIMIT => Self::Word(word.into()),
            _ => Self::Big(integer),
        }
    }
}

impl Residual {
    pub fn to_integer(&self) -> IBig {
        match self {
            Self::Word(word) => IBig::from(*word),
            Self::Big(big) => big.clone(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Word(0))
    }

    pub fn words(&self) -> u64 {
        match self {
            Self::Word(_) => 0,
            Self::Big(big) => big.as_sign_words().1.len() as u64 + 30,
        }
    }

    /// `other` is as `from` made it.
    #[inline]
    pub fn add_multiple(&mut self, other: &Self, digit: i32) {
        match (&mut *self, other) {
            (Self::Word(word), Self::Word(other)) => *word += other * i128::from(digit),
            _ => *self = (self.to_integer() + other.to_integer() * digit).into(),
        }
    }

    #[inline]
    pub fn residue(&self, prime: Prime) -> i32 {
        match self {
            Self::Word(word) => prime.reduce(*word),
            Self::Big(big) => prime.reduce_big(big),
        }
    }

    /// Subtracts a number with the same residue, and divides by the prime.
    #[inline]
    pub fn shift(&mut self, known: Self, prime: Prime) {
        match (&mut *self, known) {
            (Self::Word(word), Self::Word(known)) => *word = prime.divide(*word - known),
            (_, known) => *self = ((self.to_integer() - known.to_integer()) / prime.value()).into(),
        }
    }
}

/// An integer matrix, with each row in the form that is fastest to multiply by digits.
pub struct Multiplier {
    pub matrix: Matrix,
    rows: Vec<Row>,
    /// The pool of the matrix, where it fits.
    words: Vec<i64>,
    /// Work units for one product.
    pub cost: u64,
}

enum Row {
    Dense(Box<[i32]>),
    Words,
    Big,
}

impl Multiplier {
    pub fn new(matrix: Matrix) -> Self {
        let words: Vec<_> = matrix.pool().iter().map(|x| x.as_i64().unwrap_or(i64::MAX)).collect();
        let (size, mut cost) = (matrix.size(), 0);
        let mut arrange = |i| {
            let cells = matrix.cells(i);
            let sizes = cells.iter().map(|cell| words[cell.1 as usize].unsigned_abs());
            let largest = sizes.max().unwrap_or(0);
            if largest >= WORD_LIMIT {
                cost += 300 + matrix.row(i).map(|(_, x)| 10 + x.bits() / 16).sum::<u64>();
                return Row::Big;
            }
            if largest >= DENSE_LIMIT || 4 * cells.len() < size.max(64) {
                cost += 5 + cells.len() as u64;
                return Row::Words;
            }
            let mut dense = vec![0; size];
            cells.iter().for_each(|&(j, id)| dense[j as usize] = words[id as usize] as i32);
            cost += 10 + size as u64 / 6;
            Row::Dense(dense.into())
        };
        let rows = matrix.states().map(&mut arrange).collect();
        Self { matrix, rows, words, cost }
    }

    #[inline]
    pub fn row_times(&self, row: State, digits: &[i32]) -> Residual {
        match &self.rows[row as usize] {
            Row::Dense(entries) => Residual::Word(dot(entries, digits)),
            Row::Words => {
                let term = |&(j, id): &(State, u32)| {
                    i128::from(self.words[id as usize]) * i128::from(digits[j as usize])
                };
                Residual::Word(self.matrix.cells(row).iter().map(term).sum())
            }
            Row::Big => {
                let mut sum = Sum::default();
                for (j, entry) in self.matrix.row(row) {
                    sum.add_multiple(digits[j as usize], &entry.as_integer().expect("it is whole"));
                }
                super::integer(&sum.take()).into()
            }
        }
    }
}
