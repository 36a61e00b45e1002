//! The sequences λⁿ, n·λⁿ, rⁿ·cos(nθ) and rⁿ·sin(nθ), of which the powers of a matrix are made.

use super::is_surely;
use super::surd::Surd;
use crate::explain::prelude::*;
use crate::number::Signs;
use itertools::Itertools;

/// `n^degree` times a power of an eigenvalue, or a part of one.
#[derive(Clone)]
pub struct Mode {
    /// For a wave, the root stands for i times itself.
    pub root: Surd,
    pub kind: Kind,
    pub degree: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rational,
    /// The greater root of a quadratic. The next mode is that of the lesser.
    Greater,
    Lesser,
    /// The real part of the powers of a complex root. The next mode is their imaginary part.
    Cosine,
    Sine,
}

/// The two modes of `x² + b·x + c`, given as `[c, b, 1]`. Its roots must be surely real and apart,
/// or surely not real.
pub fn of_quadratic(log: LogView, factor: &[Scalar]) -> Outcome<[Mode; 2]> {
    let [product, linear, _] = factor else { return Err(Gap::Unsuited) };
    let middle = linear * &Scalar::ratio(-1, 2);
    let square = &middle.pow(2) - product;
    let is_real = is_surely(log, &square, Signs::Positive)?;
    if !is_real && !is_surely(log, &square, Signs::Negative)? {
        return Err(Gap::Unsuited);
    }
    let width = Surd::root(&if is_real { square } else { -&square });
    let root = width.with(middle, width.multiple.clone());
    let modes = match is_real {
        true => [(root.clone(), Kind::Greater), (root.conjugate(), Kind::Lesser)],
        false => [(root.clone(), Kind::Cosine), (root, Kind::Sine)],
    };
    let modes = modes.map(|(root, kind)| Mode { root, kind, degree: 0 });
    for mode in &modes {
        let (root, squared) = (&mode.root, mode.power(2));
        let rational =
            Term::sum([squared.rational, linear * &root.rational, product.clone()].map(Term::from));
        Equation::equal([rational, 0.into()])?;
        Equation::equal([squared.multiple.into(), (-&(linear * &root.multiple)).into()])?;
    }
    Ok(modes)
}

impl Mode {
    pub fn is_wave(&self) -> bool {
        matches!(self.kind, Kind::Cosine | Kind::Sine)
    }

    fn power(&self, steps: usize) -> Surd {
        let square = if self.is_wave() { -&self.root.radicand } else { self.root.radicand.clone() };
        let one = self.root.with(Scalar::ONE, Scalar::ZERO);
        (0..steps).fold(one, |power, _| power.times(&self.root, &square))
    }

    /// Its value after so many steps, which is real.
    pub fn at(&self, steps: usize) -> Surd {
        let (power, factor) = (self.power(steps), Scalar::from(steps as i64).pow(self.degree));
        let part =
            |part: &Scalar, is_dropped| if is_dropped { Scalar::ZERO } else { part * &factor };
        power.with(
            part(&power.rational, self.kind == Kind::Sine),
            part(&power.multiple, self.kind == Kind::Cosine),
        )
    }

    /// Its eigenvalue. That of a sine is the conjugate of its cosine's.
    pub fn eigenvalue(&self) -> Term {
        if !self.is_wave() {
            return self.root.term();
        }
        let height = self.root.with(Scalar::ZERO, self.root.multiple.clone());
        let height = height.multiple_of(Term::word("i"));
        let height = if self.kind == Kind::Sine { height.negative() } else { height };
        let middle = (!self.root.rational.is_zero()).then(|| (&self.root.rational).into());
        Term::sum(middle.into_iter().chain([height]))
    }

    fn squared_modulus(&self) -> Scalar {
        &self.root.rational.pow(2) + &(&self.root.multiple.pow(2) * &self.root.radicand)
    }

    pub fn modulus(&self) -> Term {
        Surd::root(&self.squared_modulus()).term()
    }

    /// The cosine of a wave's angle, which lies between 0 and π.
    pub fn cosine(&self) -> Option<Term> {
        let middle = &self.root.rational;
        let Some(sign) = middle.sign() else {
            return Some(Term::from(middle).over(self.modulus()));
        };
        let size = Surd::root(&middle.pow(2).over(&self.squared_modulus())?).term();
        Some(if sign.is_lt() { size.negative() } else { size })
    }

    /// A wave's angle times the factors, if the angle is a rational multiple of π.
    pub fn angle(&self, factors: impl IntoIterator<Item = Term>) -> Option<Term> {
        let middle = &self.root.rational;
        let below = match middle.pow(2).over(&self.squared_modulus())?.as_words()? {
            (0, _) => 2,
            (1, 4) => 3,
            (1, 2) => 4,
            (3, 4) => 6,
            _ => return None,
        };
        let above = middle.sign()?.is_lt().then(|| Term::from(below - 1));
        let mut above = above.into_iter().chain(factors).chain([Term::symbol("π")]).collect_vec();
        let above = if above.len() == 1 { above.remove(0) } else { Term::Juxtaposed(above) };
        Some(above.over(below.into()))
    }

    /// Its formula in `n`. `theta` names a wave's angle, unless that has a closed form.
    pub fn term(&self, n: &Term, theta: &Term) -> Term {
        let base = if self.is_wave() { self.modulus() } else { self.root.term() };
        let count = (self.degree > 0).then(|| n.clone().raised(self.degree));
        let power = (base != 1.into()).then(|| base.power(n.clone()));
        let wave = self.is_wave().then(|| {
            let angle = self.angle([n.clone()]);
            let angle = angle.unwrap_or_else(|| n.clone().times(theta.clone()));
            Term::word(if self.kind == Kind::Sine { "sin" } else { "cos" }).call([angle])
        });
        Term::product([count, power, wave].into_iter().flatten())
    }
}

/// For each mode, its constant in each of some sequences, from their values from step `from` on.
pub fn fitted(
    modes: &[Mode],
    values: &[Vec<Scalar>],
    from: usize,
    budget: &Budget,
) -> Outcome<Vec<Vec<Surd>>> {
    // A pair of modes spans the same sequences as the two parts of its root's powers.
    let part = |mode: &Mode, steps| match mode.kind {
        Kind::Rational | Kind::Greater | Kind::Cosine => mode.at(steps).rational,
        Kind::Lesser => -&mode.at(steps).multiple,
        Kind::Sine => mode.at(steps).multiple,
    };
    let equation = |steps: usize| {
        modes.iter().map(|mode| part(mode, steps)).chain(values[steps].iter().cloned()).collect()
    };
    let rows = reduced((from..from + modes.len()).map(equation).collect(), budget)?;
    let constant = |place: usize, column: usize| {
        let (Mode { root, kind, .. }, own) = (&modes[place], &rows[place][column]);
        let (half, inverse) = (Scalar::ratio(1, 2), root.radicand.reciprocal().or_fault()?);
        let pair = |first: usize| {
            root.with(&rows[first][column] * &half, &(&rows[first + 1][column] * &half) * &inverse)
        };
        Ok(match kind {
            Kind::Rational | Kind::Cosine => root.with(own.clone(), Scalar::ZERO),
            Kind::Sine => root.with(Scalar::ZERO, own * &inverse),
            Kind::Greater => pair(place),
            Kind::Lesser => pair(place - 1).conjugate(),
        })
    };
    let columns = modes.len()..modes.len() + values[0].len();
    (0..modes.len()).map(|place| columns.clone().map(|at| constant(place, at)).collect()).collect()
}

/// Whether the modes with these constants come to `values` after so many steps, in exact surds.
pub fn agrees(modes: &[Mode], constants: &[Vec<Surd>], steps: usize, values: &[Scalar]) -> bool {
    let reached = modes.iter().map(|mode| mode.at(steps)).collect_vec();
    values.iter().enumerate().all(|(place, value)| {
        let terms = reached.iter().zip(constants).map(|(x, all)| x.times(&all[place], &x.radicand));
        let terms = terms.collect_vec();
        let cancels = |root: &Surd| {
            let alike = terms.iter().filter(|term| term.radicand == root.radicand);
            alike.map(|term| &term.multiple).sum::<Scalar>().is_zero()
        };
        terms.iter().all(cancels)
            && terms.iter().map(|term| &term.rational).sum::<Scalar>() == *value
    })
}

/// Gauss–Jordan elimination on the first columns, of which there is one for each row.
pub fn reduced(mut rows: Vec<Vec<Scalar>>, budget: &Budget) -> Outcome<Vec<Vec<Scalar>>> {
    for column in 0..rows.len() {
        let pivot = (column..rows.len()).find(|&row| !rows[row][column].is_zero()).or_fault()?;
        rows.swap(column, pivot);
        let inverse = rows[column][column].reciprocal().or_fault()?;
        let unit = rows[column].iter().map(|entry| entry * &inverse).collect_vec();
        for row in &mut rows {
            let factor = row[column].clone();
            for (entry, part) in row.iter_mut().zip(&unit) {
                budget.spend(factor.cost_with(part) + entry.cost_with(part))?;
                *entry = &*entry - &(&factor * part);
            }
        }
        rows[column] = unit;
    }
    Ok(rows)
}
