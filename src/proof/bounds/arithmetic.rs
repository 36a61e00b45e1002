//! Carries bounds through arithmetic, entries, means and distances.

use super::operands::{self, SPARE_BITS, dimensions};
use super::{Need, Passage, systems};
use crate::chain::bounds::{Bounds, Kind, MatrixBounds, VectorBounds};
use crate::chain::{Vector, product};
use crate::number::{Interval, Scalar, Signs};
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Fault, Op};

const PLAIN_KINDS: [Kind; 3] = [Kind::Number, Kind::Vector, Kind::Matrix];

pub fn kind(cx: &mut Checker, op: &Op, x: &[Argument]) -> Outcome<Kind> {
    let sizes = x.iter().map(|x| dimensions(cx, x)).collect::<Outcome<Vec<_>>>()?;
    let size = match (op, &sizes[..]) {
        (Op::Add | Op::Subtract | Op::Negate, [first, rest @ ..])
            if rest.iter().all(|size| size == first) =>
        {
            *first
        }
        (Op::Multiply, [1 | 2, 2]) if is_stochastic(cx, &x[0])? && is_stochastic(cx, &x[1])? => {
            return Ok(if sizes[0] == 1 { Kind::Distribution } else { Kind::Kernel });
        }
        (Op::Multiply, _) => sizes.iter().fold(0, |left, &right| match left.min(right) {
            0 => left + right,
            _ => left + right - 2,
        }),
        // A mean time of return is known to be positive without any bounds.
        (Op::Divide, &[size, 0]) if x[1].fact.bounded().is_some_and(|x| x.op == Op::ReturnTime) => {
            size
        }
        (Op::Divide, &[size, 0]) => reciprocal(cx, &x[1], 0).map(|_| size)?,
        (Op::Power, [0, 0]) if exponent(&x[1])? < 0 => reciprocal(cx, &x[0], 0).map(|_| 0)?,
        (Op::Power, [0, 0]) => 0,
        _ => return Err(Need::Exact.into()),
    };
    Ok(PLAIN_KINDS[size])
}

/// Whether a vector is a distribution, or a matrix a kernel.
fn is_stochastic(cx: &mut Checker, x: &Argument) -> Outcome<bool> {
    let wanted = if dimensions(cx, x)? == 1 { Kind::Distribution } else { Kind::Kernel };
    match operands::require_kind(cx, x, wanted) {
        Err(fault) if !fault.needs(Need::Exact) => fault.unless_fatal().map(|_| false),
        found => Ok(found.is_ok()),
    }
}

fn exponent(x: &Argument) -> Outcome<i64> {
    Ok(x.value().as_number().and_then(Scalar::as_i64).ok_or(Need::Exact)?)
}

fn reciprocal(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<Interval> {
    let divisor = operands::number(cx, x, bits)?;
    let need = if divisor.as_point().is_some() { Need::Exact } else { Need::Tighter };
    Ok(divisor.reciprocal().ok_or(need)?)
}

/// Bounds on a number that is proved not to be negative.
pub fn radicand(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<Interval> {
    let square = operands::number(cx, x, bits)?;
    match square.has_signs(Signs::NonNegative) {
        Some(true) => Ok(square),
        Some(false) => Err(Fault::Undefined("the square root of a negative number")),
        None => Err(Need::Tighter.into()),
    }
}

/// `exp` or `sqrt`. Each rises, so it lies between its values at the two ends.
pub fn rising(cx: &mut Checker, op: &Op, x: &Argument, bits: u64) -> Outcome<Interval> {
    let of = if *op == Op::Sqrt { radicand(cx, x, bits) } else { operands::number(cx, x, bits) }?;
    let mut at = |end: &Scalar| {
        let value = cx.apply(op, &[&end.clone().into()])?.number()?;
        operands::number(cx, &Argument { place: 0, fact: &value.into() }, bits)
    };
    Ok(at(of.lo())?.hull(&at(of.hi())?))
}

pub fn enclose(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome<Bounds> {
    let minus_one = Bounds::Number(Interval::point((-1).into()));
    match (op, x) {
        (Op::Multiply, [law, later])
            if operands::kind(cx, law)?.dimensions() == Some(1)
                && let Some(passage) = Passage::unbounded(cx, later)?
                && is_stochastic(cx, law)? =>
        {
            let start = operands::vector(cx, law, bits)?;
            Ok(Bounds::Vector(passage.forward(cx, &start, bits)?))
        }
        (Op::Multiply, [later, f])
            if dimensions(cx, f)? == 1
                && let Some(passage) = Passage::unbounded(cx, later)? =>
        {
            let values = operands::vector(cx, f, bits)?;
            Ok(Bounds::Vector(passage.backward(cx, &values, bits)?))
        }
        (Op::Power, [base, n]) => {
            let n = exponent(n)?;
            let base =
                if n < 0 { reciprocal(cx, base, bits)? } else { operands::number(cx, base, bits)? };
            let size = base.bits().saturating_mul(n.unsigned_abs());
            cx.budget.allow_bits(size / 16)?;
            cx.budget.spend(64 * (size / 64 + 16) * (kept_bits(bits) / 64 + 16))?;
            Ok(Bounds::Number(base.pow(n.unsigned_abs(), kept_bits(bits))))
        }
        (Op::Divide, [dividend, divisor]) => {
            let share = Bounds::Number(reciprocal(cx, divisor, bits)?);
            let dividend = operands::bounds(cx, dividend, bits)?;
            times(cx, &dividend, &share, bits)
        }
        (_, [first, rest @ ..]) => {
            let mut total = operands::bounds(cx, first, bits)?;
            for x in rest {
                let next = operands::bounds(cx, x, bits)?;
                total = match op {
                    Op::Multiply => times(cx, &total, &next, bits)?,
                    Op::Subtract => plus(cx, &total, &times(cx, &minus_one, &next, bits)?, bits)?,
                    _ => plus(cx, &total, &next, bits)?,
                };
            }
            if *op == Op::Negate { times(cx, &minus_one, &total, bits) } else { Ok(total) }
        }
        _ => Err(Need::Exact.into()),
    }
}

fn kept_bits(bits: u64) -> u64 {
    2 * (bits + SPARE_BITS)
}

/// The result of one operation on intervals, paid for and kept short.
pub fn kept(cx: &Checker, interval: Interval, bits: u64) -> Outcome<Interval> {
    cx.budget.spend(interval.cost())?;
    cx.budget.allow_bits(interval.bits())?;
    Ok(interval.shortened(kept_bits(bits)))
}

fn plus(cx: &Checker, left: &Bounds, right: &Bounds, bits: u64) -> Outcome<Bounds> {
    Ok(match (left, right) {
        (Bounds::Number(x), Bounds::Number(y)) => Bounds::Number(kept(cx, x + y, bits)?),
        (Bounds::Vector(x), Bounds::Vector(y)) => Bounds::Vector(VectorBounds {
            centre: vectors::sum(cx, &x.centre, &y.centre)?,
            radius: vectors::sum(cx, &x.radius, &y.radius)?,
            spread: Some(cx.add(&spread(cx, x)?, &spread(cx, y)?)?),
        }),
        (Bounds::Matrix(x), Bounds::Matrix(y)) => Bounds::Matrix(MatrixBounds {
            centre: vectors::matrix_sum(cx, &[&x.centre, &y.centre])?,
            radius: cx.add(&x.radius, &y.radius)?,
        }),
        _ => return Err(Need::Exact.into()),
    })
}

/// For each entry of a product, `|xy − x̃ỹ| ≤ |x̃|·|y − ỹ| + |x − x̃|·|y|`, summed over its terms.
fn times(cx: &Checker, left: &Bounds, right: &Bounds, bits: u64) -> Outcome<Bounds> {
    use Bounds::{Matrix, Number, Vector};
    let radius = |terms: usize| {
        let ([x, dx], [y, dy]) = (extent(cx, left)?, extent(cx, right)?);
        let each = cx.add(&cx.multiply(&x, &dy)?, &cx.multiply(&dx, &cx.add(&y, &dy)?)?)?;
        cx.multiply(&each, &(terms as i64).into())
    };
    let (size, budget) = (cx.space.len(), cx.budget);
    let vector = |centre, radius| Vector(VectorBounds::uniform(centre, radius));
    let matrix = |centre, radius| Matrix(MatrixBounds { centre, radius });
    Ok(match (left, right) {
        (Number(x), Number(y)) => Number(kept(cx, x * y, bits)?),
        (Vector(x), Vector(y)) => Number(kept(cx, dot(cx, x, y)?, bits)?),
        (Number(c), Vector(x)) | (Vector(x), Number(c)) => {
            vector(vectors::times(cx, &x.centre, c.lo())?, radius(1)?)
        }
        (Number(c), Matrix(x)) | (Matrix(x), Number(c)) => {
            matrix(vectors::matrix_scaled(cx, &x.centre, c.lo())?, radius(1)?)
        }
        (Vector(x), Matrix(y)) => {
            vector(product::vector_matrix(&x.centre, &y.centre, budget)?, radius(size)?)
        }
        (Matrix(x), Vector(y)) => {
            vector(product::matrix_vector(&x.centre, &y.centre, budget)?, radius(size)?)
        }
        (Matrix(x), Matrix(y)) => {
            matrix(product::matrix_matrix(&x.centre, &y.centre, budget)?, radius(size)?)
        }
    })
}

/// The greatest size of a centre, and the greatest radius. A number's centre is its lower end.
fn extent(cx: &Checker, bounds: &Bounds) -> Outcome<[Scalar; 2]> {
    Ok(match bounds {
        Bounds::Number(x) => [size_of(x.lo()), x.width()],
        Bounds::Vector(x) => [largest(cx, &x.centre)?, largest(cx, &x.radius)?],
        Bounds::Matrix(x) => [greatest_size(cx, x.centre.pool())?, x.radius.clone()],
    })
}

fn size_of(number: &Scalar) -> Scalar {
    if number.sign().is_some_and(|sign| sign.is_lt()) { -number } else { number.clone() }
}

fn greatest_size(cx: &Checker, numbers: &[Scalar]) -> Outcome<Scalar> {
    cx.budget.spend(numbers.iter().map(Scalar::cost).fold(0, u64::saturating_add))?;
    let order = |x: &Scalar, y: &Scalar| x.compare(y).expect("bounds hold no formulas");
    Ok(numbers.iter().map(size_of).max_by(order).unwrap_or(Scalar::ZERO))
}

/// At least the greatest size of an entry.
pub fn largest(cx: &Checker, vector: &Vector) -> Outcome<Scalar> {
    cx.multiply(&greatest_size(cx, vector.pool())?, &size_of(vector.scale()))
}

fn sizes(cx: &Checker, vector: &Vector) -> Outcome<Vector> {
    cx.budget.spend(vector.bytes())?;
    let weights = vector.unscaled().with_pool(vector.pool().iter().map(size_of).collect());
    Ok(weights.scaled(&size_of(vector.scale())))
}

fn total(cx: &Checker, vector: &Vector) -> Outcome<Scalar> {
    vectors::dot(cx, vector, &Vector::constant(vector.len(), Scalar::ONE))
}

/// A bound on the sum of the distances from the centre.
pub fn spread(cx: &Checker, x: &VectorBounds) -> Outcome<Scalar> {
    x.spread.clone().map_or_else(|| total(cx, &x.radius), Ok)
}

/// A bound on `Σ |x − x̃|·w`, for weights that are not negative.
fn weighted_error(cx: &Checker, x: &VectorBounds, weights: &Vector) -> Outcome<Scalar> {
    let by_entries = Interval::point(vectors::dot(cx, &x.radius, weights)?);
    let at_once = Interval::point(cx.multiply(&spread(cx, x)?, &largest(cx, weights)?)?);
    Ok(by_entries.min(&at_once).hi().clone())
}

pub fn dot(cx: &Checker, x: &VectorBounds, y: &VectorBounds) -> Outcome<Interval> {
    let errors = [
        weighted_error(cx, x, &sizes(cx, &y.centre)?),
        weighted_error(cx, y, &sizes(cx, &x.centre)?),
        weighted_error(cx, x, &y.radius),
    ];
    Ok(Interval::around(&vectors::dot(cx, &x.centre, &y.centre)?, &cx.total(errors.into_iter())?))
}

/// `abs`, `min` and `max`.
pub fn extreme(cx: &mut Checker, op: &Op, x: &[Argument], bits: u64) -> Outcome<Interval> {
    let mut found = operands::number(cx, &x[0], bits)?;
    for x in &x[1..] {
        let next = operands::number(cx, x, bits)?;
        found = kept(cx, if *op == Op::Min { found.min(&next) } else { found.max(&next) }, bits)?;
    }
    Ok(if *op == Op::Abs { found.abs() } else { found })
}

/// Bounds on a probability need not reach outside [0, 1].
fn as_probability(interval: Interval) -> Interval {
    interval.meet(&Interval::between(Scalar::ZERO, Scalar::ONE)).unwrap_or(interval)
}

/// One entry of a power needs only its row, and one invariant mass is a mean.
pub fn entry(cx: &mut Checker, x: &Argument, at: &[Argument], bits: u64) -> Outcome<Interval> {
    let states = operands::states(cx, at)?;
    let interval = match (Passage::unbounded(cx, x)?, &states[..]) {
        (Some(passage), &[from, to]) => {
            let start = VectorBounds::uniform(Vector::point(cx.space.len(), from), Scalar::ZERO);
            passage.forward(cx, &start, bits)?.get(to)
        }
        (_, &[state]) if let Some(classes) = systems::unbounded_law(cx, x)? => {
            systems::mean(cx, &classes, &Vector::point(cx.space.len(), state), bits)?
        }
        _ => operands::bounds(cx, x, bits)?.at(&states).ok_or(Need::Exact)?,
    };
    let is_chance = matches!(operands::kind(cx, x)?, Kind::Distribution | Kind::Kernel);
    kept(cx, if is_chance { as_probability(interval) } else { interval }, bits)
}

pub fn expect(cx: &mut Checker, mu: &Argument, f: &Argument, bits: u64) -> Outcome<Interval> {
    if let Some(classes) = systems::unbounded_law(cx, mu)? {
        return systems::expect(cx, &classes, f, bits);
    }
    let (mu, f) = (operands::vector(cx, mu, bits)?, operands::vector(cx, f, bits)?);
    kept(cx, dot(cx, &mu, &f)?, bits)
}

/// The mean of the square, less the square of the mean.
pub fn variance(cx: &mut Checker, mu: &Argument, f: &Argument, bits: u64) -> Outcome<Interval> {
    let (mu, f) = (operands::vector(cx, mu, bits)?, operands::vector(cx, f, bits)?);
    let (size, radius) = (largest(cx, &f.centre)?, largest(cx, &f.radius)?);
    let squared = |x: &Scalar| cx.multiply(x, x);
    let squares = f.centre.pool().iter().map(squared).collect::<Outcome<_>>()?;
    let squares = VectorBounds::uniform(
        f.centre.unscaled().with_pool(squares).scaled(&squared(f.centre.scale())?),
        cx.multiply(&radius, &(&(&size + &size) + &radius))?,
    );
    let variance = &dot(cx, &mu, &squares)? - &dot(cx, &mu, &f)?.pow(2, kept_bits(bits));
    kept(cx, variance.max(&Interval::point(Scalar::ZERO)), bits)
}

pub fn tv(cx: &mut Checker, mu: &Argument, nu: &Argument, bits: u64) -> Outcome<Interval> {
    let (mu, nu) = (operands::vector(cx, mu, bits)?, operands::vector(cx, nu, bits)?);
    let gaps = sizes(cx, &vectors::difference(cx, &mu.centre, &nu.centre)?)?;
    let sum = Interval::around(&total(cx, &gaps)?, &cx.add(&spread(cx, &mu)?, &spread(cx, &nu)?)?);
    kept(cx, as_probability(&sum * &Interval::point(Scalar::HALF)), bits)
}

pub fn trace(cx: &mut Checker, x: &Argument, bits: u64) -> Outcome<Interval> {
    let Bounds::Matrix(x) = operands::bounds(cx, x, bits)? else { return Err(Need::Exact.into()) };
    let radius = cx.multiply(&x.radius, &(x.centre.size() as i64).into())?;
    kept(cx, Interval::around(&vectors::trace(cx, &x.centre)?, &radius), bits)
}
