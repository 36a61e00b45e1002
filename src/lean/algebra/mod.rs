//! Proofs for all values of the parameters, as terms built from `prelude/algebra.lean`.
//!
//! Lean searches for nothing: its tactics only multiply polynomials out. The proofs of signs are
//! those that `solve` finds, translated step by step.

mod fractions;
mod scope;
mod signs;
mod steps;

use super::Reason;
use super::notation::{Names, Notation};
use super::subjects::Sides;
use crate::limits::Budget;
use crate::number::symbolic::{ChoiceKind, Polynomial};
use crate::number::{Scalar, Signs};
use crate::proof::Log;
use crate::proof::parameters::Point;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use scope::Scope;
use std::rc::Rc;

/// The bytes of lemmas for one spec that Lean checks in a few minutes.
const MAX_TEXT: usize = 500_000;

/// One side of an equation, in the shape that Lean gets by unfolding the sparse lemmas.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Expression {
    Value(Scalar),
    /// `x + (y + 0)`
    Sum(Vec<Expression>),
    Product(Box<[Expression; 2]>),
}

impl Expression {
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::Sum(terms.into_iter().collect())
    }

    pub fn times(self, other: Self) -> Self {
        Self::Product([self, other].into())
    }
}

impl From<&Scalar> for Expression {
    fn from(value: &Scalar) -> Self {
        Self::Value(value.clone())
    }
}

pub struct Algebra {
    pub names: Names,
    pub notation: Notation,
    budget: Budget,
    /// All the admissible values.
    whole: Result<Rc<Scope>, Reason>,
    /// The definition of `Admissible`.
    pub domain: String,
    pub lemmas: String,
    /// The proof for each statement that has a lemma.
    proved: FxHashMap<String, String>,
}

impl Algebra {
    pub fn new(log: &Log, names: Names, notation: Notation, budget: Budget) -> Self {
        let (domain, lemmas, proved) = Default::default();
        let mut algebra =
            Self { names, notation, budget, whole: Err(Reason::NoProof), domain, lemmas, proved };
        if !algebra.notation.parameters.is_empty() {
            algebra.whole =
                algebra.admissible(log).map(Rc::new).inspect_err(|_| algebra.lemmas.clear());
        }
        algebra
    }

    /// What a theorem about all admissible values starts with.
    pub fn binders(&self) -> String {
        let arguments = self.notation.arguments();
        format!(" {{{} : 𝔽}} (admissible : Admissible{arguments})", arguments.trim_start())
    }

    /// The parameters' values at a point, each after a space.
    pub fn at(&self, point: &Point) -> String {
        let value = |(x, _): &(_, String)| point.iter().find(|(own, _)| own == x);
        self.notation
            .parameters
            .iter()
            .filter_map(value)
            .map(|(_, value)| format!(" ({value} : Rat)"))
            .collect()
    }

    pub fn nonnegative(&mut self, value: &Scalar) -> Result<String, Reason> {
        let statement = format!("0 ≤ {}", self.notation.term(value)?);
        self.lemma(statement, |this, scope| {
            let fraction = this.value(scope, value)?;
            Ok(format!("Sign.nonneg {}", this.prove(scope, &fraction, Signs::NonNegative)?.proof))
        })
    }

    pub fn equation(&mut self, [left, right]: &Sides) -> Result<String, Reason> {
        let statement = format!("({} : 𝔽) = {}", self.text(left)?, self.text(right)?);
        self.lemma(statement, |this, scope| {
            let gap = this.expression(scope, left)?.minus(this.expression(scope, right)?);
            Ok(format!("Sign.eq.mpr {}", this.prove(scope, &gap, Signs::Zero)?.proof))
        })
    }

    /// That the denominators which vary are not 0, and its proof. Lean would take x/0 for 0.
    pub fn denominators<'a>(
        &mut self,
        values: impl Iterator<Item = &'a Scalar>,
    ) -> Result<Option<(String, String)>, Reason> {
        let mut found = IndexSet::new();
        values.for_each(|value| collect_denominators(value, &mut found));
        let (mut statements, mut proofs) = (Vec::new(), Vec::new());
        for below in &found {
            statements.push(format!("{} ≠ 0", self.notation.value(&below.clone().into())?));
            proofs.push(self.never_zero(&*self.whole.clone()?, below)?);
        }
        let proof = proofs.into_iter().rev().reduce(|rest, first| format!("⟨{first}, {rest}⟩"));
        Ok(proof.map(|proof| (statements.join(" ∧ "), proof)))
    }

    /// A proof that a polynomial is not 0: a shared lemma, unless it may hold only in this case.
    fn never_zero(&mut self, scope: &Scope, polynomial: &Polynomial) -> Result<String, Reason> {
        let statement = format!("{} ≠ 0", self.notation.polynomial(polynomial)?);
        if scope.depth > 0 && !polynomial.is_constant() && !self.proved.contains_key(&statement) {
            return self.nonzero(scope, polynomial);
        }
        self.lemma(statement, |this, scope| this.nonzero(scope, polynomial))
    }

    /// A proof of a statement for all admissible values, which is written only once.
    fn lemma(
        &mut self,
        statement: String,
        prove: impl FnOnce(&mut Self, &Scope) -> Result<String, Reason>,
    ) -> Result<String, Reason> {
        if let Some(proof) = self.proved.get(&statement) {
            return Ok(proof.clone());
        }
        let proof = prove(self, &*self.whole.clone()?)?;
        if self.lemmas.len() + proof.len() > MAX_TEXT {
            return Err(Reason::TooLarge);
        }
        let proof = self.state(&statement, &proof);
        self.proved.insert(statement, proof.clone());
        Ok(proof)
    }

    /// Writes a lemma about all admissible values, and gives the term that uses it.
    fn state(&mut self, statement: &str, proof: &str) -> String {
        let (name, binders) = (self.names.numbered("step"), self.binders());
        self.lemmas += &format!("theorem {name}{binders} :\n    {statement} :=\n  {proof}\n\n");
        format!("({name} admissible)")
    }

    fn text(&mut self, expression: &Expression) -> Result<String, Reason> {
        Ok(match expression {
            Expression::Value(value) => format!("({})", self.notation.value(value)?),
            Expression::Product(factors) => {
                format!("({} * {})", self.text(&factors[0])?, self.text(&factors[1])?)
            }
            Expression::Sum(terms) => {
                let terms =
                    terms.iter().map(|term| self.text(term)).collect::<Result<Vec<_>, _>>()?;
                format!(
                    "{}0{}",
                    terms.iter().map(|term| format!("({term} + ")).join(""),
                    ")".repeat(terms.len())
                )
            }
        })
    }
}

/// A branch of an `if` needs a value only where it is chosen, so those are proved case by case.
fn collect_denominators(value: &Scalar, found: &mut IndexSet<Polynomial>) {
    found.extend(Some(value.fraction().1).filter(|below| !below.is_constant()));
    for variable in value.variables() {
        match variable.as_choice() {
            Some(choice) if choice.kind == ChoiceKind::If => {
                collect_denominators(&choice.test, found)
            }
            Some(choice) => [&choice.then, &choice.otherwise]
                .into_iter()
                .for_each(|x| collect_denominators(x, found)),
            None => {}
        }
    }
}
