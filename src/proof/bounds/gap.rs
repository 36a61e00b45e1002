//! Bounds on the gaps of a reversible chain, as eigenvalues of a symmetric matrix of integers.
//!
//! Detailed balance makes I − K similar to the symmetric S with S(i, j) = −√(K(i, j)·K(j, i)) off the
//! diagonal. Its least eigenvalue is 0, for the vector √π, and its next is the gap. In the same way
//! the least eigenvalue of I + K says how far those of K stay above −1.

use crate::chain::State;
use crate::number::{Fixed, IBig, Interval, Scalar, Signs, Sum};
use crate::proof::rules::gaps::Reversible;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fault, Question, Witness};
use dashu_int::ops::{Abs, BitTest, SquareRoot};
use rustc_hash::FxHashMap;
use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::hash_map::Entry;

/// Entries of so many bits have products of which 2¹⁶ add up within two words.
const SHORT_BITS: u64 = 55;
const SHORT_ROWS: usize = 1 << 16;

/// A symmetric matrix with no negative eigenvalue, each entry of it less than 2 units out.
#[derive(Debug)]
pub struct Symmetric {
    /// A unit is 2^−`shift`.
    pub shift: u32,
    /// The entries that are not 0, in no order, with the diagonal.
    pub rows: Vec<Vec<(State, IBig)>>,
    /// If this is given, it is the unit vector of the eigenvalue 0 to the same accuracy, and the next
    /// eigenvalue is wanted. Otherwise the least is.
    pub ground: Option<Vec<IBig>>,
}

/// Bounds on the spectral gap, or on the absolute one, that are about 2^−`bits` apart.
pub fn gap(cx: &mut Checker, k: &Argument, is_absolute: bool, bits: u64) -> Outcome<Interval> {
    let chain = Reversible::of(cx, k, is_absolute)?;
    let Witness::Indices(places) = cx.ask(Question::Banding { matrix: &chain.matrix })? else {
        return Err(Fault::Witness("it is not a list of places".into()));
    };
    let mut sorted = places.clone();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(chain.matrix.states()) {
        return Err(Fault::Witness("the places are not an order of the states".into()));
    }
    let shift = bits.saturating_add(16 + u64::from(places.len().ilog2()));
    cx.budget.allow_bits(shift.saturating_mul(4))?;
    let shift = u32::try_from(shift).map_err(|_| crate::limits::Exceeded::Bits(shift))?;
    let form = Symmetric::of(cx, &chain, &places, shift, false)?;
    let gap = form.eigenvalue(cx, bits)?;
    if !is_absolute {
        return Ok(gap);
    }
    // No eigenvalue is below 2·K(i, i) − 1 for every i, which settles it for a lazy chain.
    let (matrix, half) = (&chain.matrix, gap.hi() * &Scalar::HALF);
    for state in matrix.states() {
        if cx.compare(matrix.get(state, state), Signs::Negative, &half)? {
            let form = Symmetric::of(cx, &chain, &places, shift, true)?;
            return Ok(gap.min(&form.eigenvalue(cx, bits)?));
        }
    }
    Ok(gap)
}

/// The root of a constant that is not negative, less than 2 units short.
fn root(cx: &Checker, square: &Scalar, shift: u32) -> Outcome<IBig> {
    let floor = |x: &Scalar| {
        let (above, below) = x.as_parts()?;
        Some(IBig::from(((&*above << (2 * shift as usize)) / &*below).max(IBig::ZERO).sqrt()))
    };
    let near = |x: &Interval| floor(x.lo()).filter(|lo| floor(x.hi()) <= Some(lo + 1));
    cx.budget.spend(square.cost() + (u64::from(shift) / 16 + 16).pow(2))?;
    let found = square.by_bounds(shift.into(), cx.budget, near)?;
    found.ok_or_else(|| Fault::Undecided("the entries of this chain have no bounds".into()))
}

impl Symmetric {
    /// The form of I − K or −Q, or if `is_sum` of I + K, with each state in its place.
    fn of(
        cx: &Checker,
        chain: &Reversible,
        places: &[u32],
        shift: u32,
        is_sum: bool,
    ) -> Outcome<Self> {
        let (matrix, total) = (&chain.matrix, IBig::from(chain.time.row_total()) << shift as usize);
        let entries = (matrix.stored() + 2 * matrix.size()) as u64;
        cx.budget.allow_bytes(entries.saturating_mul(48 + u64::from(shift) / 7))?;
        cx.budget.spend(entries.saturating_mul(60 + u64::from(shift) / 64))?;
        let (mut known, mut rows) = (FxHashMap::default(), vec![Vec::new(); matrix.size()]);
        for from in matrix.states() {
            let (place, mut own) = (places[from as usize], total.clone());
            for &(to, id) in matrix.cells(from) {
                let size = match known.entry((id, matrix.id(to, from))) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let square = cx.multiply(matrix.get(from, to), matrix.get(to, from))?;
                        new.insert(root(cx, &square, shift)?)
                    }
                };
                // The diagonal of rates is negative.
                let is_added = is_sum || (to == from && total.is_zero());
                let entry = if is_added { size.clone() } else { -&*size };
                match to.cmp(&from) {
                    Equal => own += entry,
                    Greater => {}
                    Less => {
                        rows[places[to as usize] as usize].push((place, entry.clone()));
                        rows[place as usize].push((places[to as usize], entry));
                    }
                }
            }
            rows[place as usize].push((place, own));
        }
        let ground = (!is_sum).then(|| ground(cx, chain, places, shift)).transpose()?;
        Ok(Self { shift, rows, ground })
    }

    /// How many units an eigenvalue may be out: the most that the errors of one row add up to.
    pub fn error(&self) -> IBig {
        IBig::from(2 * self.rows.iter().map(Vec::len).max().unwrap_or(0))
    }

    /// xᵀ·S·x
    pub fn energy(&self, x: &[IBig]) -> IBig {
        let row = |row: &Vec<(State, IBig)>| -> IBig {
            row.iter().map(|(column, entry)| entry * &x[*column as usize]).sum()
        };
        self.rows.iter().zip(x).map(|(own, x)| row(own) * x).sum()
    }

    fn eigenvalue(&self, cx: &mut Checker, bits: u64) -> Outcome<Interval> {
        let (size, bits) = (self.rows.len(), bits as u32);
        let wrong = || Fault::Witness("it is not a test vector and a factor".into());
        let Witness::Estimates(parts) = cx.ask(Question::NearEigenvalue { matrix: self, bits })?
        else {
            return Err(wrong());
        };
        let [test, lift, factor @ ..] = &parts[..] else { return Err(wrong()) };
        let fits =
            |(place, row): (usize, &Fixed)| row.shift == lift.shift && row.units.len() <= place + 1;
        let may_lift = self.ground.is_some() || lift.units.iter().all(IBig::is_zero);
        let is_whole = [test.units.len(), lift.units.len(), factor.len()] == [size; 3];
        if !(is_whole && may_lift && factor.iter().enumerate().all(fits)) {
            return Err(wrong());
        }
        let error = Scalar::ratio(self.error(), IBig::ONE << self.shift as usize);
        let lo = cx.add(&self.below(cx, lift, factor)?, &-&error)?.greater(&Scalar::ZERO);
        Ok(Interval::between(lo, self.above(cx, test)?))
    }

    /// Rayleigh's quotient of the part of a vector that is at right angles to the ground. The other
    /// part adds nothing above the line.
    fn above(&self, cx: &Checker, test: &Fixed) -> Outcome<Scalar> {
        let (x, shift) = (&test.units, self.shift as usize);
        let terms = self.rows.iter().map(|row| row.len() as u64 + 4).sum::<u64>();
        let longest = test.bits()
            + self
                .rows
                .iter()
                .flatten()
                .map(|(_, entry)| entry.bit_len() as u64)
                .max()
                .unwrap_or(0);
        cx.budget.spend(terms.saturating_mul(40 + Sum::term_cost(longest, longest)))?;
        let along = self.ground.as_ref().map_or(IBig::ZERO, |ground| {
            dot(ground, x).abs() + 2 * x.iter().map(Abs::abs).sum::<IBig>()
        });
        let (square, error) = (dot(x, x), self.error());
        let across = (&square << (2 * shift)) - &along * &along;
        if across <= IBig::ZERO {
            return Err(Fault::Witness("the test vector is constant".into()));
        }
        Ok(Scalar::ratio((self.energy(x) + error * square) << shift, across))
    }

    /// By Gershgorin's theorem, a number below every eigenvalue of S + v·vᵀ − L·Lᵀ. It is then below
    /// those of S + v·vᵀ, and so below all but one of S. Each row of L ends on the diagonal.
    fn below(&self, cx: &Checker, lift: &Fixed, factor: &[Fixed]) -> Outcome<Scalar> {
        let (v, size) = (&lift.units, factor.len());
        let places = u64::from(self.shift).max(2 * u64::from(lift.shift));
        let longest = factor.iter().chain([lift]).map(Fixed::bits).max().unwrap_or(0);
        cx.budget.allow_bits(places.max(longest))?;
        let (own, theirs) = (
            (places - u64::from(self.shift)) as usize,
            (places - 2 * u64::from(lift.shift)) as usize,
        );
        let is_short = longest <= SHORT_BITS && size <= SHORT_ROWS;
        let words = |row: &Fixed| row.units.iter().filter_map(|x| i64::try_from(x).ok()).collect();
        let short: Vec<Vec<i64>> = factor.iter().filter(|_| is_short).map(words).collect();
        let product = Sum::term_cost(longest, longest) + 30;
        let (lifted, mut rooms) = (v.iter().position(|x| !x.is_zero()), vec![IBig::ZERO; size]);
        for (i, row) in self.rows.iter().enumerate() {
            let (start, entries) =
                (i + 1 - factor[i].units.len(), row.iter().map(|(j, x)| (*j as usize, x)));
            let first = entries
                .clone()
                .map(|entry| entry.0)
                .chain(lifted.filter(|_| !v[i].is_zero()))
                .fold(start.min(i), usize::min);
            let overlap =
                |j: usize| if j < start { 0 } else { (j + 1 - start).min(factor[j].units.len()) };
            let terms: u64 = (first..=i).map(|j| overlap(j) as u64).sum();
            let each = (i + 1 - first) as u64 * (4 * product + places / 32);
            cx.budget.spend(
                terms.saturating_mul(if is_short { 1 } else { product }).saturating_add(each),
            )?;
            let remainder = |j: usize| {
                let (left, right) =
                    (j + 1 - start.min(j + 1) - overlap(j), factor[j].units.len() - overlap(j));
                let shared = match is_short {
                    true => short_dot(&short[i][left..], &short[j][right..]).into(),
                    false => dot(&factor[i].units[left..], &factor[j].units[right..]),
                };
                (&v[i] * &v[j] - shared) << theirs
            };
            let mut remainders: Vec<_> = (first..=i).map(remainder).collect();
            entries
                .filter(|entry| entry.0 <= i)
                .for_each(|(j, x)| remainders[j - first] += x << own);
            rooms[i] = remainders.pop().expect("the diagonal is there");
            for (j, remainder) in (first..).zip(remainders.into_iter().map(Abs::abs)) {
                rooms[j] -= &remainder;
                rooms[i] -= remainder;
            }
        }
        Ok(Scalar::ratio(rooms.into_iter().min().unwrap_or_default(), IBig::ONE << places as usize))
    }
}

/// √π, with each state in its place.
fn ground(cx: &Checker, chain: &Reversible, places: &[u32], shift: u32) -> Outcome<Vec<IBig>> {
    let total = cx.total(chain.weights.iter().cloned().map(Ok))?;
    let share = total.reciprocal().ok_or(Fault::DivisionByZero)?;
    let (mut known, mut ground) = (FxHashMap::default(), vec![IBig::ZERO; places.len()]);
    for (weight, &place) in chain.weights.iter().zip(places) {
        if !known.contains_key(weight) {
            known.insert(weight, root(cx, &cx.multiply(weight, &share)?, shift)?);
        }
        ground[place as usize] = known[weight].clone();
    }
    Ok(ground)
}

/// The sum of the products, as far as both lists go.
pub fn dot(left: &[IBig], right: &[IBig]) -> IBig {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn short_dot(left: &[i64], right: &[i64]) -> i128 {
    left.iter().zip(right).map(|(&a, &b)| i128::from(a) * i128::from(b)).sum()
}
