//! Eigenvalues, and the closed form of a matrix's powers where they are rational.

use super::linear;
use crate::chain::{Matrix, Shape, StateSpace, Vector, product};
use crate::limits::Budget;
use crate::number::symbolic::{Polynomial, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Region;
use crate::proof::{Checker, Fault, characteristic_polynomial, induction_variable};
use crate::solve::Solver;
use itertools::Itertools;
use std::sync::Arc;

/// Closed forms are sought for chains of at most this many states.
const MAX_STATES: usize = 128;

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
    coefficients.iter().rev().fold(Scalar::ZERO, |sum, next| &(&sum * &x) + next).fraction().0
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
    let rows = Rows { matrix, budget };
    let fixed = |all, start: &Vector| {
        Ok::<_, Fault>(
            all && rows.shifted(&start.entries(), &Scalar::ONE)?.iter().all(Scalar::is_zero),
        )
    };
    if starts.iter().try_fold(true, fixed)? {
        return Ok(starts);
    }
    if matrix.size() > MAX_STATES {
        return Err(Fault::Undecided(format!(
            "a formula for the powers is sought only up to {MAX_STATES} states"
        )));
    }
    let space = StateSpace::new(Shape::Range { first: 0, len: matrix.size() as u64 }, budget)?;
    let polynomial = characteristic_polynomial(&Checker::new(&space, &mut Solver, budget), matrix)?;
    let roots = Spectrum::of(&polynomial).roots;
    starts.iter().map(|start| rows.closed_form(&start.entries(), &roots)).collect()
}

/// Arithmetic on row vectors.
struct Rows<'a> {
    matrix: &'a Matrix,
    budget: &'a Budget,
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

    /// Splits the start into a part u for each eigenvalue λ, on which N = K − λ is nilpotent.
    /// Then u·Kᵗ = Σ C(t, j)·λᵗ⁻ʲ·u·Nʲ.
    fn closed_form(&self, start: &[Scalar], roots: &[(Scalar, usize)]) -> Result<Vector, Fault> {
        let (t, zero) = (Scalar::from(induction_variable()), vec![Scalar::ZERO; start.len()]);
        let (mut formula, mut missing) = (zero.clone(), start.to_vec());
        for (root, multiplicity) in roots {
            let mut part = start.to_vec();
            for (other, times) in roots.iter().filter(|other| other.0 != *root) {
                let inverse = (root - other).reciprocal().ok_or(Fault::DivisionByZero)?;
                // (K − μ) removes μ's part; the series for 1/(λ − μ + N) undoes it on λ's.
                for _ in 0..*times {
                    part = self.shifted(&part, other)?;
                }
                for _ in 0..*times {
                    let mut term = self.plus(&zero, &inverse, &part)?;
                    part = term.clone();
                    for _ in 1..*multiplicity {
                        term = self.plus(&zero, &-&inverse, &self.shifted(&term, root)?)?;
                        part = self.plus(&part, &Scalar::ONE, &term)?;
                    }
                }
            }
            missing = self.plus(&missing, &-&Scalar::ONE, &part)?;
            let mut weight = root.raised(&t, self.budget)?;
            for j in 1..=*multiplicity as i64 {
                formula = self.plus(&formula, &weight, &part)?;
                part = self.shifted(&part, root)?;
                weight = match (root * &j.into()).reciprocal() {
                    Some(share) => &(&weight * &share) * &(&t - &(j - 1).into()),
                    None => {
                        Scalar::choice(&(&t - &j.into()), Signs::Zero, &Scalar::ONE, &Scalar::ZERO)
                    }
                };
            }
            if !part.iter().all(Scalar::is_zero) {
                return Err(irrational());
            }
        }
        match missing.iter().all(Scalar::is_zero) {
            true => Ok(formula.into_iter().collect()),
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
