//! Rational functions of parameters.

use super::Scalar;
use std::fmt;

/// A rational function that is not constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbolic {}

impl Symbolic {
    pub(super) fn plus(&self, _other: &Scalar) -> Scalar {
        match *self {}
    }

    pub(super) fn times(&self, _other: &Scalar) -> Scalar {
        match *self {}
    }

    pub(super) fn reciprocal(&self) -> Scalar {
        match *self {}
    }

    pub(super) fn bits(&self) -> u64 {
        match *self {}
    }
}

impl fmt::Display for Symbolic {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}
