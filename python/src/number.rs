//! Python's `int`, `Fraction` and `float`, to and fro, and arithmetic that is exact until it meets
//! a float.

use chaincheck::Fraction;
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyFloat, PyInt, PyType};
use std::cmp::Ordering;

type Short = Ratio<i64>;

/// A fraction has a positive denominator.
#[derive(Clone)]
pub enum Number {
    Short(Short),
    Long(Box<Fraction>),
    Float(f64),
}

impl Number {
    pub const ZERO: Self = Self::Short(Ratio::new_raw(0, 1));
    pub const ONE: Self = Self::Short(Ratio::new_raw(1, 1));

    pub fn read(value: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(float) = value.cast::<PyFloat>() {
            return Ok(Self::Float(float.value()));
        }
        let above = value.getattr(intern!(value.py(), "numerator"))?;
        let below = value.getattr(intern!(value.py(), "denominator"))?;
        Ok(match (above.extract(), below.extract()) {
            (Ok(above), Ok(below @ 1..)) if above != i64::MIN => {
                Self::Short(Ratio::new_raw(above, below))
            }
            _ => Self::Long(Fraction::new_raw(integer(&above)?, integer(&below)?).into()),
        })
    }

    pub fn ratio(above: usize, below: usize) -> Self {
        Self::Short(Ratio::new(above as i64, below as i64))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn exact(&self) -> Option<Fraction> {
        match self {
            Self::Short(x) => Some(Fraction::new_raw((*x.numer()).into(), (*x.denom()).into())),
            Self::Long(x) => Some((**x).clone()),
            Self::Float(_) => None,
        }
    }

    pub fn float(&self) -> f64 {
        match self {
            Self::Short(x) => *x.numer() as f64 / *x.denom() as f64,
            Self::Long(x) => {
                // Either part alone may be beyond a float's range.
                let spare = |part: &IBig| part.bit_len().saturating_sub(64);
                let leading = |part: &IBig| (part >> spare(part)).to_f64().value();
                let power = spare(x.numer()) as f64 - spare(x.denom()) as f64;
                let half = (power / 2.0).floor();
                leading(x.numer()) / leading(x.denom()) * half.exp2() * (power - half).exp2()
            }
            Self::Float(x) => *x,
        }
    }

    fn combine(
        &self,
        other: &Self,
        short: impl Fn(&Short, &Short) -> Option<Short>,
        long: impl Fn(Fraction, Fraction) -> Fraction,
        float: impl Fn(f64, f64) -> f64,
    ) -> Self {
        if let (Self::Short(a), Self::Short(b)) = (self, other)
            && let Some(result) = short(a, b)
        {
            return Self::Short(result);
        }
        match self.both_exact(other) {
            Some((a, b)) => Self::Long(long(a, b).into()),
            None => Self::Float(float(self.float(), other.float())),
        }
    }

    fn both_exact(&self, other: &Self) -> Option<(Fraction, Fraction)> {
        if self.is_float() || other.is_float() { None } else { self.exact().zip(other.exact()) }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combine(other, Short::checked_add, |a, b| a + b, |a, b| a + b)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(other, Short::checked_sub, |a, b| a - b, |a, b| a - b)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.combine(other, Short::checked_mul, |a, b| a * b, |a, b| a * b)
    }

    /// The divisor is not 0.
    pub fn over(&self, other: &Self) -> Self {
        self.combine(other, Short::checked_div, |a, b| a / b, |a, b| a / b)
    }

    pub fn into_python(self, py: Python) -> PyResult<Bound<PyAny>> {
        match self.exact() {
            Some(exact) => fraction(py, &exact),
            None => Ok(PyFloat::new(py, self.float()).into_any()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if let (Self::Short(a), Self::Short(b)) = (self, other) {
            let side = |x: &Short, y: &Short| i128::from(*x.numer()) * i128::from(*y.denom());
            return Some(side(a, b).cmp(&side(b, a)));
        }
        match self.both_exact(other) {
            Some((a, b)) => Some((a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))),
            None => self.float().partial_cmp(&other.float()),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

// Long integers travel as bytes, as Python limits the length of their decimal text.
fn integer(value: &Bound<PyAny>) -> PyResult<IBig> {
    let value = value.call_method0("__index__")?;
    let length = value.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let signed = [("signed", true)].into_py_dict(value.py())?;
    let bytes = value.call_method("to_bytes", (length, "little"), Some(&signed))?;
    Ok(IBig::from_le_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
}

fn python_integer<'py>(py: Python<'py>, value: &IBig) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(word) = i64::try_from(value) {
        return Ok(PyInt::new(py, word).into_any());
    }
    let (bytes, signed) = (PyBytes::new(py, &value.to_le_bytes()), [("signed", true)]);
    let signed = signed.into_py_dict(py)?;
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}

pub fn fraction<'py>(py: Python<'py>, value: &Fraction) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let parts = (python_integer(py, value.numer())?, python_integer(py, value.denom())?);
    CLASS.import(py, "fractions", "Fraction")?.call1(parts)
}
