//! Gosper's algorithm: a closed form for the remainder of a sum whose ratio is rational.

use crate::chain::countable::Tail;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::{NoValue, Polynomial};

/// Factors of the ratio's numerator and denominator are matched at up to this distance.
const FARTHEST_SHIFT: i64 = 40;

/// An R with R(k − 1) = r(k)·(1 + R(k)) and the least growth, counting k outwards.
pub fn remainder(tail: &Tail, ratio: &Scalar, budget: &Budget) -> Result<Option<Scalar>, NoValue> {
    let (sum, mirror) = Sum::outwards(tail, budget);
    let (whole, left) = sum.reduced(&mirror(ratio)?, &Scalar::ONE)?;
    left.is_zero().then(|| mirror(&(&whole - &Scalar::ONE))).transpose()
}

/// The polynomial F with this growth, and c and R with R(k − 1) = r(k)·(F(k) − c + R(k)); or none.
pub fn centre(
    tail: &Tail,
    ratio: &Scalar,
    growth: &Scalar,
    edge: &Scalar,
    budget: &Budget,
) -> Result<Vec<Scalar>, NoValue> {
    let (sum, mirror) = Sum::outwards(tail, budget);
    let [a, b, shape] = sum.gosper_form(&mirror(growth)?)?;
    let scale = edge.over(&tail.at(&mirror(&shape.clone().into())?, tail.state(-1), budget)?);
    let Some(scale) = scale.filter(|_| a == b) else { return Ok(Vec::new()) };
    let (function, ratio) = (&scale * &shape.into(), mirror(ratio)?);
    let ((own, left), (unit, spare)) =
        (sum.reduced(&ratio, &function)?, sum.reduced(&ratio, &Scalar::ONE)?);
    let Some(centre) = left.over(&spare).filter(|centre| !tail.varies(centre)) else {
        return Ok(Vec::new());
    };
    let remainder = &(&own - &(&centre * &unit)) - &(&function - &centre);
    [function, centre, remainder].iter().map(mirror).collect()
}

struct Sum<'a> {
    tail: Tail,
    budget: &'a Budget,
}

impl<'a> Sum<'a> {
    /// The sum counted upwards, and what turns a formula for either direction into the other.
    fn outwards(
        tail: &'a Tail,
        budget: &'a Budget,
    ) -> (Self, impl Fn(&Scalar) -> Result<Scalar, NoValue>) {
        let mirror = |x: &Scalar| x.substitute(&[(tail.variable.clone(), tail.outwards())], budget);
        (Self { tail: Tail { sign: 1, ..tail.clone() }, budget }, mirror)
    }

    fn shifted(&self, polynomial: &Polynomial, by: i64) -> Result<Polynomial, NoValue> {
        Ok(self.tail.shifted(&polynomial.clone().into(), by, self.budget)?.fraction().0)
    }

    /// a, b and c with r(k + 1) = a(k)/b(k) · c(k + 1)/c(k), where no shift of b shares a factor with a.
    fn gosper_form(&self, ratio: &Scalar) -> Result<[Polynomial; 3], NoValue> {
        let (mut a, mut b) = self.tail.shifted(ratio, 1, self.budget)?.fraction();
        let mut c = Polynomial::ONE;
        for shift in 1..=FARTHEST_SHIFT {
            self.budget.spend(a.bits().saturating_mul(b.bits()))?;
            let common = a.gcd(&self.shifted(&b, shift)?);
            if common.degree(&self.tail.variable) > 0 {
                a = a.divided_by(&common).expect("a gcd divides");
                b = b.divided_by(&self.shifted(&common, -shift)?).expect("a gcd divides");
                for back in 1..=shift {
                    self.budget.spend(c.bits().saturating_mul(common.bits()))?;
                    c = &c * &self.shifted(&common, -back)?;
                }
            }
        }
        Ok([a, b, c])
    }

    /// The degree in the state, and the leading coefficient, of a polynomial in it.
    fn leading(&self, polynomial: &Scalar) -> (usize, Scalar) {
        let (above, below) = polynomial.fraction();
        let top = above.coefficients(&self.tail.variable).pop().unwrap_or(Polynomial::ZERO);
        let coefficient = Scalar::from(top).over(&below.into()).expect("a denominator is not 0");
        (above.degree(&self.tail.variable), coefficient)
    }

    /// Solves b(k − 1)·x(k) − a(k)·x(k + 1) = c(k)·factor(k) from the top degree down, and gives
    /// b·x/c with what is left unsolved. If that is 0, b·x/c times a weight is the sum of factor
    /// times weight from there on. For a sum that converges, each power of k in x decides one coefficient.
    fn reduced(&self, ratio: &Scalar, factor: &Scalar) -> Result<(Scalar, Scalar), NoValue> {
        let [a, b, c] = self.gosper_form(ratio)?;
        let [a, b, c] = [a, self.shifted(&b, -1)?, c].map(Scalar::from);
        let k = Scalar::from(self.tail.variable.clone());
        let (mut x, mut left) = (Scalar::ZERO, &c * factor);
        // Above this degree x could only gain a part that does not tend to 0.
        let rise = self.leading(&(&b - &a)).0.max(self.leading(&b).0.saturating_sub(1));
        // The sum of a polynomial has one degree more.
        let top = self.leading(&left).0 + usize::from(a == b && self.leading(&b).0 == 0);
        for degree in (0..(top + 1).saturating_sub(rise)).rev() {
            let image = &(&b * &k.pow(degree)) - &(&a * &(&k + &Scalar::ONE).pow(degree));
            self.budget.spend(image.cost_with(&left))?;
            let ((wanted, top), (reached, unit)) = (self.leading(&left), self.leading(&image));
            if let Some(share) = top.over(&unit).filter(|_| wanted == reached) {
                x = &x + &(&share * &k.pow(degree));
                left = &left - &(&share * &image);
            }
        }
        Ok(((&b * &x).over(&c).ok_or(NoValue::DivisionByZero)?, left))
    }
}
