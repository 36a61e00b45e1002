//! A formula in n for a power, and its parts that belong to each eigenvalue.

use super::budget;
use crate::chain::{Matrix, Vector, product};
use crate::explain::prelude::*;
use crate::number::symbolic::{Monomial, Polynomial, Variable};
use crate::proof::Fault;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The most parts that a closed form is split into.
const MOST_TERMS: usize = 5;

/// A closed form: the rows of `Kⁿ`, or the one row of `μ·Kⁿ`.
pub struct ClosedForm {
    pub n: Variable,
    pub rows: Vec<Vec<Scalar>>,
    pub is_matrix: bool,
    /// The least n for which it holds.
    pub from: i64,
}

/// An eigenvalue, and the rows that its power multiplies.
pub type Part = (Scalar, Vec<Vec<Scalar>>);

impl ClosedForm {
    pub fn exponent(&self) -> Term {
        Scalar::from(self.n.clone()).into()
    }

    pub fn range(&self) -> Term {
        match self.from {
            0 => self.exponent(),
            from => self.exponent().related(Relation::GreaterOrEqual, from.into()),
        }
    }

    pub fn at(&self, steps: &Scalar) -> Outcome<Vec<Vec<Scalar>>> {
        let (values, budget) = ([(self.n.clone(), steps.clone())], budget());
        let row = |row: &Vec<Scalar>| row.iter().map(|x| x.substitute(&values, &budget)).collect();
        Ok(self.rows.iter().map(row).collect::<Result<_, _>>().map_err(Fault::from)?)
    }

    pub fn term(&self, rows: &[Vec<Scalar>]) -> Term {
        let mut rows =
            rows.iter().map(|row| row.iter().map(Term::from).collect_vec()).collect_vec();
        if self.is_matrix {
            Term::Matrix { labels: Vec::new(), rows }
        } else {
            Term::Tuple(rows.remove(0))
        }
    }

    /// The terms λⁿ·A of this formula with each λ, if it has no others and each A·K is λ·A.
    pub fn geometric_parts(&self, kernel: &Matrix) -> Option<Vec<Part>> {
        let zero = vec![vec![Scalar::ZERO; kernel.size()]; self.rows.len()];
        let mut parts = BTreeMap::<Monomial, Vec<Vec<Scalar>>>::new();
        for (i, j) in (0..self.rows.len()).cartesian_product(0..kernel.size()) {
            let (above, below) = self.rows[i][j].fraction();
            for (monomial, number) in above.terms() {
                let (weight, rest) =
                    monomial.into_iter().partition(|power| depends(&power.0, &self.n));
                let share = Scalar::from(Polynomial::from_terms(&[(rest, number)]))
                    .over(&below.clone().into())?;
                let entry = &mut parts.entry(weight).or_insert_with(|| zero.clone())[i][j];
                *entry = &*entry + &share;
            }
        }
        let with_root = |(weight, rows): (Monomial, Vec<Vec<Scalar>>)| {
            let weight = Scalar::from(Polynomial::from_terms(&[(weight, 1.into())]));
            let root = weight.substitute(&[(self.n.clone(), Scalar::ONE)], &budget()).ok()?;
            let scaled =
                rows.iter().map(|row| row.iter().map(|x| x * &root).collect_vec()).collect_vec();
            let geometric = root.raised(&self.n.clone().into(), &budget()).ok()? == weight;
            (geometric && stepped(&rows, kernel).ok()? == scaled).then_some((root, rows))
        };
        (parts.len() <= MOST_TERMS).then(|| parts.into_iter().map(with_root).collect())?
    }
}

pub fn depends(variable: &Variable, n: &Variable) -> bool {
    Scalar::from(variable.clone()).parameters().contains(n)
}

/// Each row times the kernel.
pub fn stepped(rows: &[Vec<Scalar>], kernel: &Matrix) -> Outcome<Vec<Vec<Scalar>>> {
    let budget = budget();
    let step = |row: &Vec<Scalar>| {
        Ok(product::vector_matrix(&row.iter().cloned().collect::<Vector>(), kernel, &budget)?
            .entries())
    };
    rows.iter().map(step).collect()
}
