//! Dixon's method: solves an integer system one digit in base p at a time, from one factoring.
//!
//! A first pass finds the solution's denominator d from one random combination of its entries.
//! A second solves for the integers d·x, and has proved them when nothing of the source is left.
//! The work of both follows the size of the answer, not a bound on it.

use super::factors::Factors;
use super::prime::Prime;
use super::radix::{self, Radix};
use super::residual::{Multiplier, Residual};
use super::{Side, Solution, scramble};
use crate::chain::Matrix;
use crate::limits::{Budget, Exceeded};
use crate::number::{IBig, Scalar, parallel};
use dashu_int::ops::BitTest;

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
    let guess = system.denominator(&last, 0)?;
    let cost = system.step_cost() * (guess.digits * sources.len()) as u64;
    budget.allow_work(cost / 2)?;
    sources.push(last);
    budget.allow_bytes((sources.len() * system.size()) as u64 * (24 + 4 * guess.digits as u64))?;
    parallel::try_map(sources, cost, |source| system.solve(source, guess.clone()))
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

    fn solve(&self, mut source: Vec<IBig>, mut guess: Guess) -> Result<Solution, Exceeded> {
        let prime = self.factors.prime;
        let (mut numerators, mut denominator) = (vec![IBig::ZERO; self.size()], IBig::ONE);
        let (mut unit, mut round) = (IBig::ONE, 0);
        // Throughout, denominator · x = numerators + unit · A⁻¹ · source.
        loop {
            let (digits, rest) = self.lift_multiple(&source, &guess)?;
            let radix = Radix::new(prime, digits.len());
            let cost = (Radix::cost(digits.len()) + unit.bit_len() as u64 / 8) * self.size() as u64;
            self.budget.spend(cost)?;
            numerators =
                parallel::map(numerators.into_iter().enumerate().collect(), cost, |(i, old)| {
                    let new = radix.join(&digits.iter().map(|step| step[i]).collect::<Vec<_>>());
                    if unit.is_one() { new } else { old * &guess.denominator + new * &unit }
                });
            denominator *= guess.denominator;
            if rest.iter().all(Residual::is_zero) {
                let numerators = numerators.into_iter().map(Scalar::from).collect();
                return Ok(Solution { numerators, denominator: denominator.into() });
            }
            unit *= IBig::from(prime.value()).pow(digits.len());
            source = rest.iter().map(Residual::to_integer).collect();
            // One combination misses a prime factor q once in q times, so each round takes another.
            round += 1;
            guess = self.denominator(&source, round)?;
        }
    }

    /// The digits of the solution for a multiple of the source, and the residual that they leave.
    fn lift_multiple(
        &self,
        source: &[IBig],
        guess: &Guess,
    ) -> Result<(Vec<Vec<i32>>, Vec<Residual>), Exceeded> {
        let source: Vec<Residual> = source.iter().cloned().map(Residual::from).collect();
        let multiplier = radix::digits(guess.denominator.clone(), self.factors.prime);
        let mut lift = Lift::new(self, Side::Column, vec![Residual::Word(0); self.size()]);
        let mut digits = Vec::new();
        for step in 0..guess.digits.max(multiplier.len()) {
            match multiplier.get(step) {
                Some(&digit) => {
                    lift.rest.iter_mut().zip(&source).for_each(|(r, b)| r.add_multiple(b, digit));
                }
                None if lift.rest.iter().all(Residual::is_zero) => break,
                None => {}
            }
            digits.push(lift.step()?);
        }
        Ok((digits, lift.rest))
    }

    /// Lifts x = A⁻¹·b and y = u·A⁻¹ side by side. With k digits of each and the residual r of x,
    /// u·A⁻¹·b is u·x + pᵏ·y·r to 2k digits.
    fn denominator(&self, source: &[IBig], round: u64) -> Result<Guess, Exceeded> {
        let prime = self.factors.prime;
        let probe: Vec<_> =
            (0..self.size() as u64).map(|i| (scramble(round << 32 | i) >> 48) as i64).collect();
        let source = source.iter().cloned().map(Residual::from).collect();
        let mut right = Lift::new(self, Side::Column, source);
        let mut left =
            Lift::new(self, Side::Row, probe.iter().map(|&u| Residual::Word(u.into())).collect());
        let (mut probed, mut left_digits) = (Vec::new(), Vec::new());
        loop {
            let more = 1 + probed.len() / 6;
            let count = probed.len() + more;
            // The answer will be about as long as these digits, and is held twice as they are joined.
            self.budget.allow_bytes(8 * (count * self.size()) as u64)?;
            self.budget.allow_bits((probed.len() * Prime::BITS) as u64)?;
            self.budget.spend(2 * (count as u64).pow(2) + (count * self.size()) as u64)?;
            let probe_right = |_| {
                let terms = right.step()?.into_iter().zip(&probe).map(|(x, u)| i64::from(x) * u);
                probed.push(IBig::from(terms.map(i128::from).sum::<i128>()));
                Ok(())
            };
            let (first, second) = parallel::join(
                self.step_cost() * 2 * more as u64,
                || (0..more).try_for_each(probe_right),
                || (0..more).try_for_each(|_| left.step().map(|digits| left_digits.push(digits))),
            );
            first.and(second)?;
            let high = left_digits.iter().map(|digits| weigh(&right.rest, digits));
            let terms: Vec<_> = probed.iter().cloned().chain(high).collect();
            let value = terms.into_iter().rfold(IBig::ZERO, |sum, term| sum * prime.value() + term);
            if let Some((denominator, bits)) = radix::fraction(value, prime, 2 * count) {
                return Ok(Guess { denominator, digits: bits / Prime::BITS + 2 });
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
    scratch: Vec<i128>,
}

impl<'a> Lift<'a> {
    fn new(system: &'a System, side: Side, source: Vec<Residual>) -> Self {
        Self { system, side, rest: source, scratch: Vec::new() }
    }

    /// The next digit of each unknown.
    fn step(&mut self) -> Result<Vec<i32>, Exceeded> {
        let System { factors, rows, columns, budget } = self.system;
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
