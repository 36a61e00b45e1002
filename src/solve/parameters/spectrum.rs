//! Eigenvalues, and the closed form of a matrix's powers where they are rational.

use super::linear;
use crate::chain::{Matrix, Shape, StateSpace, Vector, product};
use crate::limits::{Budget, Pace};
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Region;
use crate::proof::{
    CLOSED_FORM_STATES, Checker, Fault, Time, characteristic_polynomial, induction_variable,
};
use crate::solve::Solver;
use itertools::Itertools;
use std::iter::repeat_n;
use std::sync::Arc;

/// The factors of a characteristic polynomial.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The rational eigenvalues, each with its multiplicity: numbers first, falling.
    pub roots: Vec<(Scalar, usize)>,
    /// The other factors, each with its exponent, as coefficients by rising degree that end in 1.
    pub others: Vec<(Vec<Scalar>, usize)>,
}

impl Spectrum {
    /// The coefficients rise in degree.
    pub fn of(coefficients: &[Scalar]) -> Self {
        let x = induction_variable();
        let mut spectrum = Self { roots: Vec::new(), others: Vec::new() };
        for (factor, exponent) in in_variable(coefficients, &x).factors().powers {
            let parts = factor.coefficients(&x).into_iter().map(Scalar::from).collect_vec();
            let monic = parts.iter().filter_map(|part| part.over(parts.last()?)).collect_vec();
            match &monic[..] {
                [_] => {}
                [constant, _] => spectrum.roots.push((-constant, exponent)),
                _ => spectrum.others.push((monic, exponent)),
            }
        }
        spectrum.roots.sort_by(|(a, _), (b, _)| {
            b.compare(a)
                .unwrap_or_else(|| (a.is_symbolic(), a.bits()).cmp(&(b.is_symbolic(), b.bits())))
        });
        spectrum
    }
}

pub(super) fn in_variable(coefficients: &[Scalar], x: &Variable) -> Polynomial {
    let x = Scalar::from(x.clone());
    let (mut power, mut parts) = (x, coefficients.to_vec());
    while parts.len() > 1 {
        let join = |pair: &[Scalar]| pair.iter().rfold(Scalar::ZERO, |sum, c| &(&sum * &power) + c);
        parts = parts.chunks(2).map(join).collect();
        power = &power * &power;
    }
    parts.iter().sum::<Scalar>().fraction().0
}

/// `start·Kᵗ` for each start, in the variable of the induction.
pub fn closed_forms(
    region: &Arc<Region>,
    starts: &[Vector],
    matrix: &Matrix,
    budget: &Budget,
) -> Result<Vec<Vector>, Fault> {
    let plain = |value: &Scalar| linear::without_choices(region, value, budget);
    let matrix = &matrix.map(plain)?;
    let starts =
        starts.iter().map(|start| start.map_formulas(plain)).collect::<Result<Vec<_>, _>>()?;
    let rows = Rows { matrix, time: Time::Steps, budget };
    let fixed = |all, start: &Vector| {
        Ok::<_, Fault>(
            all && rows.shifted(&start.entries(), &Scalar::ONE)?.iter().all(Scalar::is_zero),
        )
    };
    if starts.iter().try_fold(true, fixed)? {
        return Ok(starts);
    }
    if matrix.size() > CLOSED_FORM_STATES {
        return Err(Fault::Undecided(format!(
            "a formula for the powers is sought only up to {CLOSED_FORM_STATES} states"
        )));
    }
    let space = StateSpace::new(Shape::Range { first: 0, len: matrix.size() as u64 }, budget)?;
    let polynomial = characteristic_polynomial(&Checker::new(&space, &mut Solver, budget), matrix)?;
    let roots = Spectrum::of(&polynomial).roots;
    let mut pace = Pace::new(starts.len() as u64, budget);
    let formula = |(done, start): (u64, &Vector)| {
        pace.check(done, budget)?;
        rows.closed_form(&start.entries(), &roots)
    };
    (0..).zip(&starts).map(formula).collect()
}

/// A root, and its multiplicity.
type Eigenvalue = (Scalar, usize);

/// Arithmetic on row vectors.
pub(super) struct Rows<'a> {
    pub matrix: &'a Matrix,
    /// Whether the formula is for the powers of the matrix, or for its exponential.
    pub time: Time,
    pub budget: &'a Budget,
}

impl Rows<'_> {
    /// `a + c·b`
    fn plus(&self, a: &[Scalar], c: &Scalar, b: &[Scalar]) -> Result<Vec<Scalar>, Fault> {
        let entry = |(a, b): (&Scalar, &Scalar)| {
            self.budget.allow_bits(a.bits().max(b.bits()))?;
            self.budget.spend(c.cost_with(b) + a.cost_with(b))?;
            Ok(a + &(c * b))
        };
        a.iter().zip(b).map(entry).collect()
    }

    /// `v·(K − λ)`
    fn shifted(&self, v: &[Scalar], root: &Scalar) -> Result<Vec<Scalar>, Fault> {
        let stepped =
            product::vector_matrix(&v.iter().cloned().collect(), self.matrix, self.budget)?;
        self.plus(&stepped.entries(), &-root, v)
    }

    /// For each root, `v` times the factors (K − μ)ᵐ of all the others. Halves share their work.
    fn isolated(&self, v: Vec<Scalar>, roots: &[Eigenvalue]) -> Result<Vec<Vec<Scalar>>, Fault> {
        if roots.len() <= 1 {
            return Ok(vec![v; roots.len()]);
        }
        let (first, second) = roots.split_at(roots.len() / 2);
        let without = |others: &[Eigenvalue]| {
            let mut factors = others.iter().flat_map(|(root, times)| repeat_n(root, *times));
            factors.try_fold(v.clone(), |v, root| self.shifted(&v, root))
        };
        Ok([self.isolated(without(second)?, first)?, self.isolated(without(first)?, second)?]
            .concat())
    }

    /// The series in N for the inverse of those factors, each of which is λ − μ + N.
    fn undoing(&self, own: &Eigenvalue, roots: &[Eigenvalue]) -> Result<Vec<Scalar>, Fault> {
        let mut series = vec![Scalar::ZERO; own.1];
        series[0] = Scalar::ONE;
        for (other, times) in roots.iter().filter(|other| other.0 != own.0) {
            let inverse = (&own.0 - other).reciprocal().ok_or(Fault::DivisionByZero)?;
            for _ in 0..*times {
                let mut before = Scalar::ZERO;
                for term in &mut series {
                    self.budget.allow_bits(term.bits())?;
                    self.budget.spend(term.sum_cost(&before) + term.cost_with(&inverse))?;
                    *term = &(&*term - &before) * &inverse;
                    before = term.clone();
                }
            }
        }
        Ok(series)
    }

    /// The sum of some vectors, by halves, as a sum of formulas takes as long as the longer one.
    fn total(&self, terms: &[Vec<Scalar>]) -> Result<Vec<Scalar>, Fault> {
        match terms {
            [] => Ok(vec![Scalar::ZERO; self.matrix.size()]),
            [only] => Ok(only.clone()),
            _ => {
                let (first, second) = terms.split_at(terms.len() / 2);
                self.plus(&self.total(first)?, &Scalar::ONE, &self.total(second)?)
            }
        }
    }

    /// Splits the start into a part u for each eigenvalue λ, on which N = K − λ is nilpotent.
    /// Then u·Kᵗ = Σ C(t, j)·λᵗ⁻ʲ·u·Nʲ, and u·exp(t·K) = Σ exp(λ·t)·tʲ/j!·u·Nʲ.
    pub fn closed_form(&self, start: &[Scalar], roots: &[Eigenvalue]) -> Result<Vector, Fault> {
        let (t, zero) = (Scalar::from(induction_variable()), vec![Scalar::ZERO; start.len()]);
        let (mut terms, mut missing) = (Vec::new(), start.to_vec());
        for (own, mut isolated) in roots.iter().zip(self.isolated(start.to_vec(), roots)?) {
            let (root, multiplicity) = own;
            let mut part = zero.clone();
            for share in self.undoing(own, roots)? {
                part = self.plus(&part, &share, &isolated)?;
                isolated = self.shifted(&isolated, root)?;
            }
            if !isolated.iter().all(Scalar::is_zero) {
                return Err(irrational());
            }
            missing = self.plus(&missing, &-&Scalar::ONE, &part)?;
            let mut weight = match self.time {
                Time::Steps => root.raised(&t, self.budget)?,
                Time::Continuous => (root * &t).exp(),
            };
            for j in 1..=*multiplicity as i64 {
                terms.push(self.plus(&zero, &weight, &part)?);
                part = self.shifted(&part, root)?;
                if part.iter().all(Scalar::is_zero) {
                    break;
                }
                weight = match (root * &j.into()).reciprocal() {
                    _ if self.time == Time::Continuous => &(&weight * &t) * &Scalar::ratio(1, j),
                    Some(share) => &(&weight * &share) * &(&t - &(j - 1).into()),
                    None => {
                        Scalar::choice(&(&t - &j.into()), Signs::Zero, &Scalar::ONE, &Scalar::ZERO)
                    }
                };
            }
        }
        match missing.iter().all(Scalar::is_zero) {
            true => Ok(self.total(&terms)?.into_iter().collect()),
            false => Err(irrational()),
        }
    }
}

/// Why a power has no closed form.
pub fn irrational() -> Fault {
    Fault::Undecided(
        "some eigenvalues are not rational, so the powers have no formula to compare".into(),
    )
}
