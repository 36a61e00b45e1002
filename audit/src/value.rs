//! Values, and the states among them.

use crate::fault::{Result, expect, require, spend, wrong};
use crate::matrix::Matrix;
use crate::number::Number;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

/// A vector is a sequence, and so is a matrix with infinite entries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(Number),
    /// With its sign.
    Infinity(Ordering),
    Truth(bool),
    Name(String),
    Sequence(Rc<[Value]>),
    Set(Rc<[Value]>),
    Matrix(Rc<Matrix>),
}

pub const INFINITY: Value = Value::Infinity(Ordering::Greater);

impl From<Number> for Value {
    fn from(x: Number) -> Self {
        Self::Number(x)
    }
}

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        Self::Matrix(matrix.into())
    }
}

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::Sequence(items.into_iter().map(Into::into).collect())
}

pub fn each<T, U>(
    all: impl IntoIterator<Item = T>,
    f: impl FnMut(T) -> Result<U>,
) -> Result<Vec<U>> {
    all.into_iter().map(f).collect()
}

impl Value {
    pub fn number(&self) -> Result<&Number> {
        if let Self::Number(x) = self { Ok(x) } else { wrong("expected a number") }
    }

    pub fn truth(&self) -> Result<bool> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { wrong("expected a truth") }
    }

    pub fn matrix(&self) -> Result<&Matrix> {
        if let Self::Matrix(matrix) = self { Ok(matrix) } else { wrong("expected a matrix") }
    }

    pub fn items(&self) -> Result<Rc<[Value]>> {
        match self {
            Self::Sequence(items) | Self::Set(items) => spend(items.len()).map(|()| items.clone()),
            Self::Matrix(m) => {
                spend(10 * m.size().pow(2))?;
                Ok((0..m.size()).map(|i| list(m.row(i))).collect())
            }
            _ => wrong("expected a collection"),
        }
    }

    pub fn vector(&self, size: usize) -> Result<Vec<Number>> {
        require(matches!(self, Self::Sequence(all) if all.len() == size), "expected a vector")?;
        each(self.items()?.iter(), |item| item.number().cloned())
    }

    /// With every set sorted, so that equal exact values are identical.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Sequence(items) => list(items.iter().map(Self::canonical)),
            Self::Set(items) => {
                let sorted: std::collections::BTreeSet<_> =
                    items.iter().map(Self::canonical).collect();
                Self::Set(sorted.into_iter().collect())
            }
            _ => self.clone(),
        }
    }

    /// As a result is stored, with matrices as sequences.
    pub fn written(&self) -> Result<Self> {
        match self {
            Self::Sequence(_) | Self::Matrix(_) => {
                Ok(list(each(self.items()?.iter(), Self::written)?))
            }
            Self::Set(items) => Ok(Self::Set(each(items.iter(), Self::written)?.into())),
            _ => Ok(self.clone()),
        }
    }

    pub fn order(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Infinity(x), Self::Infinity(y)) => Ok(x.cmp(y)),
            (Self::Infinity(sign), Self::Number(_)) => Ok(*sign),
            (Self::Number(_), Self::Infinity(sign)) => Ok(sign.reverse()),
            _ => (self.number()? - other.number()?).sign(),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool> {
        // One sure difference settles it, whatever the bounds on other entries leave open.
        let all = |same: Vec<Result<bool>>| {
            Ok(!same.contains(&Ok(false)) && each(same, |same| same).map(|_| true)?)
        };
        match (self, other) {
            (Self::Number(_), Self::Number(_)) => Ok(self.order(other)?.is_eq()),
            (Self::Matrix(a), Self::Matrix(b)) => {
                let places = a.entries().chain(b.entries());
                all(places
                    .map(|(i, j, _)| Self::from(a.at(i, j)).equals(&b.at(i, j).into()))
                    .collect())
            }
            (Self::Sequence(_) | Self::Matrix(_), Self::Sequence(_) | Self::Matrix(_)) => {
                let (xs, ys) = (self.items()?, other.items()?);
                Ok(xs.len() == ys.len()
                    && all(xs.iter().zip(&*ys).map(|(x, y)| x.equals(y)).collect())?)
            }
            (Self::Set(xs), Self::Set(ys)) => {
                let found = each(xs.iter(), |x| x.is_in(ys))?;
                Ok(xs.len() == ys.len() && !found.contains(&false))
            }
            _ => Ok(self == other),
        }
    }

    pub fn is_in(&self, items: &[Self]) -> Result<bool> {
        spend(items.len())?;
        Ok(each(items, |item| self.equals(item))?.contains(&true))
    }
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(x) if x.is_exact() => write!(f, "{}", x.low),
            Self::Number(x) => write!(f, "between {} and {}", x.low, x.high),
            Self::Infinity(sign) => write!(f, "{}infinity", if sign.is_lt() { "-" } else { "" }),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Sequence(items) => write!(f, "[{}]", joined(items.iter())),
            Self::Set(items) => write!(f, "{{{}}}", joined(items.iter())),
            Self::Matrix(m) => {
                let entries = m.entries().map(|(i, j, x)| format!("{i}→{j}: {}", Self::from(x)));
                write!(f, "matrix({})", joined(entries))
            }
        }
    }
}

#[derive(Default)]
pub struct Space {
    pub states: Vec<Value>,
    pub places: BTreeMap<Value, usize>,
}

impl Space {
    pub fn state(&self, value: &Value) -> Result<usize> {
        expect(self.places.get(&value.canonical()).copied(), "a state")
    }

    /// A state, or else a set of states.
    pub fn subset(&self, value: &Value) -> Result<Vec<usize>> {
        match (self.state(value), value) {
            (Err(_), Value::Set(items)) => each(items.iter(), |item| self.state(item)),
            (state, _) => Ok(vec![state?]),
        }
    }

    pub fn set(&self, places: impl IntoIterator<Item = usize>) -> Value {
        Value::Set(places.into_iter().map(|i| self.states[i].clone()).collect())
    }
}
