//! The formulas inside vectors, matrices and collections.

use crate::chain::{MatrixBuilder, Table, Value, Vector};
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::Fault;
use std::collections::BTreeSet;
use std::sync::Arc;

impl Vector {
    /// Replaces the scale and each distinct weight.
    pub fn map_formulas<E>(
        &self,
        mut new: impl FnMut(&Scalar) -> Result<Scalar, E>,
    ) -> Result<Self, E> {
        let mut done = vec![None; self.pool().len()];
        let mut weight = |&id: &u32| match &done[id as usize] {
            Some(weight) => Ok(Scalar::clone(weight)),
            None => Ok(done[id as usize].insert(new(&self.pool()[id as usize])?).clone()),
        };
        let weights = self.ids().iter().map(&mut weight).collect::<Result<Self, E>>()?;
        Ok(weights.scaled(&new(self.scale())?))
    }

    pub fn is_symbolic(&self) -> bool {
        self.scale().is_symbolic() || self.pool().iter().any(Scalar::is_symbolic)
    }
}

impl Value {
    /// Whether some number in this depends on a parameter.
    pub fn has_parameters(&self) -> bool {
        match self {
            Self::Sequence(items) | Self::Set(items) => items.iter().any(Self::has_parameters),
            Self::Countable(_) | Self::AllSizes(_) => true,
            _ => self.is_symbolic() && !self.variables().iter().all(Variable::is_constant),
        }
    }

    /// Whether some number in this is a formula, with parameters or without.
    pub fn is_symbolic(&self) -> bool {
        match self {
            Self::Number(number) => number.is_symbolic(),
            Self::Sequence(items) | Self::Set(items) => items.iter().any(Self::is_symbolic),
            Self::Vector(vector) => vector.is_symbolic(),
            Self::Matrix(matrix) => matrix.pool().iter().any(Scalar::is_symbolic),
            Self::Table(table) => table.entries.iter().flatten().any(Scalar::is_symbolic),
            // Its tails are formulas in the state.
            Self::Countable(_) | Self::AllSizes(_) => true,
            Self::Infinity
            | Self::MinusInfinity
            | Self::Random
            | Self::Bounded(..)
            | Self::Truth(_)
            | Self::Name(_) => false,
        }
    }

    /// The variables of all the numbers in this, without those inside a choice or a power.
    pub fn variables(&self) -> BTreeSet<Variable> {
        let of = |numbers: &[Scalar]| -> BTreeSet<_> {
            numbers.iter().flat_map(Scalar::variables).collect()
        };
        match self {
            Self::Number(number) => number.variables(),
            Self::Sequence(items) | Self::Set(items) => {
                items.iter().flat_map(Self::variables).collect()
            }
            Self::Vector(vector) => &of(vector.pool()) | &vector.scale().variables(),
            Self::Matrix(matrix) => of(matrix.pool()),
            Self::AllSizes(own) => {
                let size = own.segment().size.clone();
                own.formulas().flat_map(Scalar::variables).chain([size]).collect()
            }
            Self::Countable(countable) => {
                countable.formulas().flat_map(Scalar::variables).collect()
            }
            Self::Table(table) => {
                table.entries.iter().flatten().flat_map(Scalar::variables).collect()
            }
            Self::Infinity
            | Self::MinusInfinity
            | Self::Random
            | Self::Bounded(..)
            | Self::Truth(_)
            | Self::Name(_) => BTreeSet::new(),
        }
    }

    /// Replaces the numbers of a symbolic value, visiting them in the order of the states.
    pub fn map_formulas(
        &self,
        new: &mut dyn FnMut(&Scalar) -> Result<Scalar, Fault>,
    ) -> Result<Self, Fault> {
        Ok(match self {
            _ if !self.is_symbolic() => self.clone(),
            Self::Number(number) => new(number)?.into(),
            Self::Sequence(items) => Self::Sequence(
                items.iter().map(|item| item.map_formulas(new)).collect::<Result<_, _>>()?,
            ),
            Self::Vector(vector) => vector.map_formulas(new)?.into(),
            Self::Countable(countable) => countable.map_formulas(new)?.into(),
            // Each of its formulas holds for some sizes only. A rule simplifies those that it reads.
            Self::AllSizes(_) => self.clone(),
            Self::Matrix(matrix) => {
                let mut builder = MatrixBuilder::default();
                let mut done = vec![None; matrix.pool().len()];
                for row in matrix.states() {
                    for &(column, id) in matrix.cells(row) {
                        let known = match done[id as usize] {
                            Some(known) => known,
                            None => builder.id(new(&matrix.pool()[id as usize])?),
                        };
                        builder.push_id(column, *done[id as usize].insert(known));
                    }
                    builder.end_row();
                }
                builder.finish().into()
            }
            Self::Table(table) => {
                let entries =
                    table.entries.iter().map(|entry| entry.as_ref().map(&mut *new).transpose());
                let entries = entries.collect::<Result<_, _>>()?;
                Self::Table(Arc::new(Table { columns: table.columns, entries }))
            }
            _ => return Err(Fault::Undecided("the items of a set depend on a parameter".into())),
        })
    }
}
