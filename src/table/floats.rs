//! How well a table's decimals are known, and the fractions that its floats stand for.
//! `docs/tables.md` gives the reasons for the bounds.

use super::numbers::{Figure, Numeral};
use crate::derivation::Term;
use crate::derivation::digits::approximate;
use crate::limits::Budget;
use crate::number::{IBig, Scalar};
use crate::solve::simplest_between;
use std::fmt;

/// Single precision prints 7 to 9 significant digits, and NumPy prints any float with 19.
const FLOAT_DIGITS: std::ops::RangeInclusive<u16> = 7..=20;
const SINGLE_DIGITS: u16 = 9;
/// R and spreadsheets print a double with 15 digits, less any zeros at the end.
const DOUBLE_DIGITS: u16 = 12;
/// A claim with a wider tolerance would say too little.
const WIDEST_TOLERANCE: f64 = 1e-3;

/// How far a decimal of one table may be from the number that was meant.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// The most significant digits that any decimal has.
    pub digits: u16,
    /// The error of printing: absolute for a fixed number of places, and otherwise relative.
    absolute: f64,
    relative: f64,
    /// The spacing of the floats at 1, or 0 if the decimals are not floats.
    epsilon: f64,
}

impl Precision {
    /// `None` if no figure is a decimal. `is_sound` says that every row sums to exactly 1.
    pub fn of(figures: &[Figure], is_sound: bool) -> Option<Self> {
        let decimals = || figures.iter().filter(|figure| figure.places > 0);
        let digits = decimals().map(|figure| figure.digits).max()?;
        let places = decimals().map(|figure| figure.places).max()?;
        let mut longest = decimals().filter(|figure| figure.digits == digits);
        let is_fixed = digits < 15 && longest.all(|figure| figure.places == places);
        let (absolute, relative) =
            if is_fixed { (unit(places) / 2.0, 0.0) } else { (0.0, 5.0 * unit(digits)) };
        // Neither 0.9999999 nor 1/1024 as a decimal is a sign of rounding.
        let shows_rounding = |figure: &Figure| {
            FLOAT_DIGITS.contains(&figure.digits)
                && figure.value.denominator_bits() > 18
                && approximate(&figure.value) <= 0.5
        };
        let is_floats =
            FLOAT_DIGITS.contains(&digits) && (!is_sound || decimals().any(shows_rounding));
        let epsilon = match is_floats {
            true if digits <= SINGLE_DIGITS => f32::EPSILON.into(),
            true => f64::EPSILON,
            false => 0.0,
        };
        Some(Self { digits, absolute, relative, epsilon })
    }

    pub fn is_floats(self) -> bool {
        self.epsilon > 0.0
    }

    /// Whether these are doubles printed with nearly all their digits.
    pub fn is_full(self) -> bool {
        self.digits >= DOUBLE_DIGITS
    }

    fn printing(self, entry: f64) -> f64 {
        self.absolute + self.relative * entry
    }

    /// The error of an entry that may have been computed as `1 - p`.
    pub fn error(self, entry: f64) -> f64 {
        self.printing(entry) + 4.0 * self.epsilon
    }

    /// By how much a row of so many entries can miss 1.
    pub fn slack(self, entries: usize) -> f64 {
        let entries = entries as f64;
        1.001 * (entries * unit(self.digits) / 2.0 + (entries + 16.0) * self.epsilon)
    }

    /// By how much so many entries can miss their sum, if their sizes add up to `size`.
    pub fn slack_beside(self, entries: usize, size: f64) -> f64 {
        let entries = entries as f64;
        1.001 * (entries * self.absolute + (self.relative + (entries + 16.0) * self.epsilon) * size)
    }

    /// By what share the two flows of a pair can differ, if the chain that was meant is reversible.
    /// `least` is the least entry off the diagonal, and `shift` the share by which one was changed.
    pub fn tolerance(self, states: usize, least: f64, shift: f64) -> Tolerance {
        let computing = (4.0 * self.epsilon / least.min(1.0)).min(self.epsilon.powf(2.0 / 3.0));
        let share =
            self.relative + self.absolute / least.max(f64::MIN_POSITIVE) + computing + shift;
        let bound = (2.0 * states as f64 * share).min(WIDEST_TOLERANCE);
        let steps =
            (3..=18).rev().flat_map(|places| (1..=9).map(move |digit| Tolerance { digit, places }));
        let mut steps = steps.skip_while(|step| approximate(&step.value()) < bound);
        steps.next().expect("the steps reach the widest tolerance")
    }

    /// The fraction that a float stands for: one so simple that it is hardly this near by chance.
    pub fn fraction(self, figure: &Figure) -> Option<Scalar> {
        let least_digits = if self.is_full() { DOUBLE_DIGITS } else { *FLOAT_DIGITS.start() };
        if figure.places == 0 || figure.digits < least_digits {
            return Some(figure.value.clone());
        }
        let (size, (above, below)) =
            (approximate(&figure.value).abs(), figure.value.to_ratio()?.into_raw());
        let within = |scale: f64| {
            let radius = self.printing(size) + 2.0 * self.epsilon * scale;
            let bits = -radius.max(f64::MIN_POSITIVE).log2() as usize;
            let (middle, unit) = (&above << bits, &below << bits);
            let simplest =
                simplest_between((&middle - &below, unit.clone()), (middle + &below, unit));
            (2 * simplest.denominator_bits() + 6 <= bits as u64).then_some(simplest)
        };
        within(size).or_else(|| within(1.0))
    }
}

/// A unit in this decimal place.
fn unit(place: u16) -> f64 {
    0.1_f64.powi(place.into())
}

/// One digit, at this decimal place.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    digit: u8,
    places: u8,
}

impl Tolerance {
    fn value(self) -> Scalar {
        Scalar::ratio(self.digit, IBig::from(10).pow(self.places.into()))
    }

    pub fn term(self) -> Term {
        Term::Decimal(self.to_string()).known(self.value())
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}e-{}", self.digit, self.places)
    }
}

/// Writes floats with only the digits that tell them apart, so that `1.000000000000000056e-01` is
/// 0.1 and single precision shows as such. Says whether any changed.
pub fn shorten(figures: &mut [Figure], budget: &Budget) -> bool {
    // A fraction such as 1/1024 is written in full, so it has no digit to spare.
    let is_binary =
        |figure: &&Figure| figure.value.as_words().is_some_and(|it| it.1.count_ones() == 1);
    let printed = figures.iter().filter(|figure| figure.places > 0 && !is_binary(figure));
    let digits = printed.map(|figure| figure.digits).max().unwrap_or(0);
    if digits <= SINGLE_DIGITS || !FLOAT_DIGITS.contains(&digits) {
        return false;
    }
    let is_single = |x: f64| (f64::from(x as f32) - x).abs() <= 5.0 * unit(digits) * x.abs();
    let is_single = figures.iter().all(|figure| is_single(approximate(&figure.value)));
    let mut has_changed = false;
    for figure in figures.iter_mut().filter(|it| it.places > 0 && (is_single || it.digits > 16)) {
        let float = approximate(&figure.value);
        let text = if is_single { format!("{:e}", float as f32) } else { format!("{float:e}") };
        let short = Numeral::parse(&text).and_then(|numeral| numeral.figure(budget).ok()?);
        if let Some(short) = short.filter(|short| float.is_normal() && short != figure) {
            (*figure, has_changed) = (short, true);
        }
    }
    has_changed
}
