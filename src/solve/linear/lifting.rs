//! Dixon's method: solves an integer system one digit in base p at a time, from one factoring.
//!
//! A first pass finds the solution's denominator d from one random combination of its entries.
//! The integers d·x then come from those digits, or from a second pass, and are proved when nothing
//! of the source is left. The work follows the size of the answer, not a bound on it.

use super::factors::Factors;
use super::prime::Prime;
use super::radix::{self, Radix};
use super::residual::{Multiplier, Residual};
use super::{Side, Solution, integer, scramble};
use crate::chain::{Matrix, Vector, product};
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar, Sum, parallel};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivEuclid, UnsignedAbs};

/// Solves A·x = b for each source b. No principal minor of A may be 0.
pub fn solve(
    matrix: Matrix,
    mut sources: Vec<Vec<IBig>>,
    budget: &Budget,
) -> Result<Vec<Solution>, Exceeded> {
    let transpose = matrix.transpose();
    let factors = Factors::new(&matrix, &transpose, budget)?;
    let (rows, columns) = (Multiplier::new(matrix), Multiplier::new(transpose));
    let system = System { factors, rows, columns, budget };
    let Some(last) = sources.pop() else { return Ok(Vec::new()) };
    // Solutions of one system mostly share their denominator.
    let (guess, digits) = system.denominator(&last, 0)?;
    let cost = system.step_cost() * (guess.digits * sources.len()) as u64;
    budget.allow_work(cost / 2)?;
    let count = ((sources.len() + 1) * system.size()) as u64;
    budget.allow_bytes(count * (24 + 4 * guess.digits as u64))?;
    let last = system.solve(last, guess.clone(), digits)?;
    let others = |source| system.solve(source, guess.clone(), Vec::new());
    Ok(parallel::try_map(sources, cost, others)?.into_iter().chain([last]).collect())
}

const LONG_SOURCE_BITS: usize = 512;

fn longest(integers: &[IBig]) -> usize {
    integers.iter().map(IBig::bit_len).max().unwrap_or(0)
}

/// For each power of p, that digit of every unknown.
type Digits = Vec<Vec<i32>>;

/// Integers y and a rest r such that A·y + unit·r is a multiple of the source.
struct Part {
    numerators: Vec<IBig>,
    unit: IBig,
    rest: Vec<IBig>,
}

struct System<'a> {
    factors: Factors,
    rows: Multiplier,
    columns: Multiplier,
    budget: &'a Budget,
}

/// A likely denominator of a solution, and how many digits its numerators then have.
#[derive(Clone)]
struct Guess {
    denominator: IBig,
    digits: usize,
}

impl System<'_> {
    fn size(&self) -> usize {
        self.rows.matrix.size()
    }

    fn step_cost(&self) -> u64 {
        self.factors.solving_cost() + self.rows.cost
    }

    /// Whether a source is far longer than the matrix's entries, as an earlier solution is.
    fn is_long(&self, source: &[IBig]) -> bool {
        let beyond = longest(source).saturating_sub(LONG_SOURCE_BITS) as u64 / 2;
        beyond > 0 && self.rows.matrix.pool().iter().all(|entry| entry.bits() < beyond)
    }

    /// `digits` are those of the solution, or none.
    fn solve(&self, source: Vec<IBig>, guess: Guess, digits: Digits) -> Result<Solution, Exceeded> {
        let rescaling = 4 * Radix::cost(digits.len()) * self.size() as u64;
        let mut known =
            if !digits.is_empty() && rescaling < 2 * self.step_cost() * guess.digits as u64 {
                self.rescale(&source, &guess.denominator, digits)?
            } else {
                drop(digits);
                self.lift_multiple(source, &guess)?
            };
        let mut denominator = guess.denominator;
        // One combination misses a prime factor q once in q times, so each round takes another.
        for round in 1.. {
            if known.rest.iter().all(IBig::is_zero) {
                break;
            }
            let (guess, _) = self.denominator(&known.rest, round)?;
            let more = self.lift_multiple(known.rest, &guess)?;
            let each = 2 * Sum::term_cost(known.unit.bit_len() as u64, more.unit.bit_len() as u64);
            self.budget.spend(each * self.size() as u64)?;
            for (old, new) in known.numerators.iter_mut().zip(more.numerators) {
                *old = &*old * &guess.denominator + new * &known.unit;
            }
            (known.unit, known.rest) = (known.unit * more.unit, more.rest);
            denominator *= guess.denominator;
        }
        let numerators = known.numerators.into_iter().map(Scalar::from).collect();
        Ok(Solution { numerators, denominator: denominator.into() })
    }

    /// Each unknown's digits as an integer, passed through `finish`.
    fn join(
        &self,
        digits: Digits,
        effort: u64,
        finish: impl Fn(IBig) -> IBig + Sync,
    ) -> Result<Vec<IBig>, Exceeded> {
        let radix = Radix::new(self.factors.prime, digits.len());
        let cost = effort * Radix::cost(digits.len()) * self.size() as u64;
        self.budget.spend(cost)?;
        Ok(parallel::map((0..self.size()).collect(), cost, |i| {
            finish(radix.join(&digits.iter().map(|step| step[i]).collect::<Vec<_>>()))
        }))
    }

    fn unit(&self, digits: &Digits) -> IBig {
        IBig::from(self.factors.prime.value()).pow(digits.len())
    }

    /// Lifts the solution for a multiple of the source.
    fn lift_multiple(&self, source: Vec<IBig>, guess: &Guess) -> Result<Part, Exceeded> {
        let (mut lift, source, multiplier) = if self.is_long(&source) {
            let each = Sum::term_cost(longest(&source) as u64, guess.denominator.bit_len() as u64);
            self.budget.spend(each * self.size() as u64)?;
            let multiple = source.into_iter().map(|b| b * &guess.denominator).collect();
            (Lift::by_digits(self, multiple)?, Vec::new(), Vec::new())
        } else {
            (
                Lift::new(self, Side::Column, vec![Residual::Word(0); self.size()]),
                source.into_iter().map(Residual::from).collect(),
                radix::digits(guess.denominator.clone(), self.factors.prime),
            )
        };
        let mut digits = Vec::new();
        for step in 0..guess.digits.max(multiplier.len()).max(lift.coming.len()) {
            match multiplier.get(step) {
                Some(&digit) => {
                    lift.rest.iter_mut().zip(&source).for_each(|(r, b)| r.add_multiple(b, digit));
                }
                None if lift.coming.is_empty() && lift.rest.iter().all(Residual::is_zero) => break,
                None => {}
            }
            digits.push(lift.step()?);
        }
        let (unit, rest) =
            (self.unit(&digits), lift.rest.iter().map(Residual::to_integer).collect());
        Ok(Part { numerators: self.join(digits, 1, |joined| joined)?, unit, rest })
    }

    /// The same from the solution's own digits, which is quicker when a step is dear.
    fn rescale(
        &self,
        source: &[IBig],
        multiplier: &IBig,
        digits: Digits,
    ) -> Result<Part, Exceeded> {
        let unit = self.unit(&digits);
        let (ring, half) = (ConstDivisor::new((&unit).unsigned_abs()), &unit >> 1);
        let numerators = self.join(digits, 4, |joined| {
            let shifted = ring.reduce(joined * multiplier + &half).residue();
            IBig::from(shifted) - &half
        })?;
        // The rest is whole, so leading bits that put it within a half settle it.
        let matrix = &self.rows.matrix;
        let longest = matrix.pool().iter().map(Scalar::bits).max().unwrap_or(0) as usize;
        let dropped = unit.bit_len().saturating_sub(longest + 40);
        let leading: Vector = numerators.iter().map(|y| Scalar::from(y >> dropped)).collect();
        let images = product::matrix_vector(matrix, &leading, self.budget)?;
        let rest = source.iter().zip(0..).map(|(b, i)| {
            let gap = b * multiplier - (integer(images.weight(i)) << dropped);
            (gap + &half).div_euclid(&unit)
        });
        Ok(Part { rest: rest.collect(), numerators, unit })
    }

    /// A solution is either short, or not much shorter than the product of the diagonal. So once
    /// many digits have not been enough, a sixteenth of that must be within the limits.
    fn foresee(&self, digits: usize) -> Result<(), Exceeded> {
        let patience = self.budget.limits().work.saturating_mul(1_000_000 / 32);
        if self.step_cost().saturating_mul(2 * digits as u64) < patience {
            return Ok(());
        }
        let matrix = &self.rows.matrix;
        let bits: u64 = matrix.states().map(|i| matrix.get(i, i).bits() - 1).sum();
        let likely = bits / 16 / Prime::BITS as u64;
        self.budget.allow_bytes(likely.saturating_mul(6 * self.size() as u64))?;
        let to_come = likely.saturating_sub(2 * digits as u64);
        self.budget.allow_work(self.step_cost().saturating_mul(to_come))
    }

    /// Lifts x = A⁻¹·b and y = u·A⁻¹ side by side. With k digits of each and the residual r of x,
    /// u·A⁻¹·b is u·x + pᵏ·y·r to 2k digits.
    fn denominator(&self, source: &[IBig], round: u64) -> Result<(Guess, Digits), Exceeded> {
        let prime = self.factors.prime;
        let random = |i| Residual::Word((scramble(round << 32 | i) >> 48).into());
        let probe: Vec<_> = (0..self.size() as u64).map(random).collect();
        let mut right = match self.is_long(source) {
            true => Lift::by_digits(self, source.to_vec())?,
            false => {
                Lift::new(self, Side::Column, source.iter().cloned().map(Residual::from).collect())
            }
        };
        let mut left = Lift::new(self, Side::Row, probe.clone());
        let (mut right_digits, mut left_digits, mut probed) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let more = 1 + probed.len() / 8;
            let count = probed.len() + more;
            // An answer as long as these digits is held three times over while it is checked.
            self.budget.allow_bytes(12 * (count * self.size()) as u64)?;
            self.budget.allow_bits((probed.len() * Prime::BITS) as u64)?;
            self.foresee(count)?;
            self.budget.spend(2 * (count as u64).pow(2) + (count * self.size()) as u64)?;
            let cost = self.step_cost() * 2 * more as u64;
            let (new_right, new_left) =
                parallel::join(cost, || right.steps(more), || left.steps(more));
            right_digits.extend(new_right?);
            left_digits.extend(new_left?);
            probed.extend(right_digits[count - more..].iter().map(|digits| weigh(&probe, digits)));
            if !right.coming.is_empty() {
                continue;
            }
            let high = left_digits.iter().map(|digits| weigh(&right.rest, digits));
            let terms = probed.iter().cloned().chain(high);
            let value = terms.rfold(IBig::ZERO, |sum, term| sum * prime.value() + term);
            if let Some((denominator, bits)) = radix::fraction(value, prime, 2 * count) {
                return Ok((Guess { denominator, digits: bits / Prime::BITS + 2 }, right_digits));
            }
        }
    }
}

fn weigh(residuals: &[Residual], digits: &[i32]) -> IBig {
    let (mut words, mut big) = (0i128, IBig::ZERO);
    for (residual, &digit) in residuals.iter().zip(digits) {
        match residual {
            Residual::Word(word) if *word == i128::from(*word as i64) => {
                words += i128::from(*word as i64) * i128::from(digit);
            }
            _ => big += residual.to_integer() * digit,
        }
    }
    big + words
}

/// One solution, as its digits come.
struct Lift<'a> {
    system: &'a System<'a>,
    side: Side,
    rest: Vec<Residual>,
    /// The digits of the source that are not yet in `rest`, the next one last.
    coming: Digits,
    scratch: Vec<i128>,
}

impl<'a> Lift<'a> {
    fn new(system: &'a System, side: Side, source: Vec<Residual>) -> Self {
        Self { system, side, rest: source, coming: Vec::new(), scratch: Vec::new() }
    }

    /// Takes a long source a digit at a time, so that no step divides all of it.
    fn by_digits(system: &'a System<'a>, source: Vec<IBig>) -> Result<Self, Exceeded> {
        let (count, size) = (longest(&source) / Prime::BITS + 1, system.size());
        let cost = 2 * Radix::cost(count) * size as u64;
        system.budget.spend(cost)?;
        system.budget.allow_bytes(8 * (count * size) as u64)?;
        let radix = Radix::new(system.factors.prime, count);
        let split = parallel::map(source, cost, |integer| {
            let mut digits = vec![0; count];
            radix.split(integer, &mut digits);
            digits
        });
        let coming = (0..count).rev().map(|k| split.iter().map(|own| own[k]).collect()).collect();
        Ok(Self { coming, ..Self::new(system, Side::Column, vec![Residual::Word(0); size]) })
    }

    fn steps(&mut self, count: usize) -> Result<Digits, Exceeded> {
        (0..count).map(|_| self.step()).collect()
    }

    /// The next digit of each unknown.
    fn step(&mut self) -> Result<Vec<i32>, Exceeded> {
        let System { factors, rows, columns, budget } = self.system;
        for (rest, digit) in self.rest.iter_mut().zip(self.coming.pop().unwrap_or_default()) {
            rest.add_multiple(&Residual::Word(1), digit);
        }
        let long: u64 = self.rest.iter().map(Residual::words).sum();
        budget.spend(self.system.step_cost() + 8 * long)?;
        let mut digits: Vec<_> = self.rest.iter().map(|rest| rest.residue(factors.prime)).collect();
        factors.solve(self.side, &mut digits, &mut self.scratch);
        let matrix = self.side.choose(rows, columns);
        for (rest, row) in self.rest.iter_mut().zip(0..) {
            rest.shift(matrix.row_times(row, &digits), factors.prime);
        }
        Ok(digits)
    }
}
