//! Searches for proofs of signs: by factors, by bounds, by roots and by cases.

use super::points;
use crate::limits::Budget;
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::{Identity, Point, Region, SignStep};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::cmp::Ordering::{Greater, Less};

/// How much one search may do, in terms of the polynomials that it looks at.
pub(super) const FUEL: u64 = 60_000;

/// What a search for a point, or a split of a region, takes from the fuel.
pub(super) const POINT_FUEL: u64 = 200;
pub(super) const SPLIT_FUEL: u64 = 20;

/// How many splits, one inside the other, may be guessed.
pub(super) const MAX_GUESSES: usize = 6;

/// Searches stop at this depth, well short of the checker's limit.
const MAX_DEPTH: usize = 100;

/// A proof, and the signs that it leaves.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub steps: Vec<SignStep>,
    pub signs: SignSet,
}

impl Found {
    pub fn new(step: SignStep, parts: impl IntoIterator<Item = Self>, signs: SignSet) -> Self {
        let later = parts.into_iter().flat_map(|part| part.steps);
        Self { steps: [step].into_iter().chain(later).collect(), signs }
    }
}

/// When a search can stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    /// One of the two strict signs is ruled out.
    Weak,
    /// One sign is left, or 0 is ruled out.
    Strict,
    /// The value surely has one of these signs, or surely has none.
    Decide(Signs),
    /// No sign is left.
    Empty,
}

impl Goal {
    pub fn met(self, signs: SignSet) -> bool {
        match self {
            Self::Weak => !(signs.has(Less) && signs.has(Greater)),
            Self::Strict => signs.decides(Signs::Zero).is_some(),
            Self::Decide(question) => signs.decides(question).is_some(),
            Self::Empty => signs == SignSet::NONE,
        }
    }

    /// The goal for the negated value.
    pub fn mirrored(self) -> Self {
        if let Self::Decide(signs) = self { Self::Decide(signs.mirrored()) } else { self }
    }
}

/// The best proof found for a question about a reduced formula.
pub(super) fn prove(
    region: &Region,
    value: &Scalar,
    signs: Signs,
    budget: &Budget,
) -> Result<Found, Fault> {
    let (goal, fuel) = (Goal::Decide(signs), Cell::new(FUEL / 100));
    let mut search = Search::new(region, &fuel, budget);
    let quick = search.formula(value, goal)?;
    if goal.met(quick.signs) || fuel.replace(FUEL) > 0 || !search.is_plausible(value, goal)? {
        return Ok(quick);
    }
    Search::new(region, &fuel, budget).formula(value, goal)
}

/// The steps of the best proof found about the signs of a formula, for
/// [`crate::proof::parameters::check_signs`].
pub fn prove_sign(
    region: &Region,
    value: &Scalar,
    signs: Signs,
    budget: &Budget,
) -> Result<Vec<SignStep>, Fault> {
    Ok(prove(region, value, signs, budget)?.steps)
}

/// A search on one region.
pub(super) struct Search<'a> {
    pub region: &'a Region,
    pub budget: &'a Budget,
    pub fuel: &'a Cell<u64>,
    /// Variables that the bounds used so far have removed, and that must not come back.
    pub removed: Vec<Variable>,
    /// How many more splits may be guessed.
    pub guesses: usize,
    pub depth: usize,
    /// Whether this is part of a proof of emptiness, which starts no other.
    pub refuting: bool,
    /// The points of the region that have been tried, by seed.
    pub samples: Vec<Point>,
    known: FxHashMap<(Polynomial, Goal), Found>,
}

impl<'a> Search<'a> {
    pub fn new(region: &'a Region, fuel: &'a Cell<u64>, budget: &'a Budget) -> Self {
        let (removed, samples, known) = Default::default();
        Self {
            region,
            budget,
            fuel,
            removed,
            guesses: MAX_GUESSES,
            depth: 0,
            refuting: false,
            samples,
            known,
        }
    }

    pub fn formula(&mut self, value: &Scalar, goal: Goal) -> Result<Found, Fault> {
        let (above, below) = value.fraction();
        if below.is_constant() {
            return self.polynomial(&above, goal);
        }
        let bottom = match goal {
            Goal::Strict | Goal::Decide(Signs::Zero | Signs::NonZero) => self.evident(&below),
            _ => self.polynomial(&below, Goal::Weak)?,
        };
        let goal = if bottom.signs.within(Signs::NonPositive) { goal.mirrored() } else { goal };
        let mut found = self.polynomial(&above, goal)?;
        found.signs = found.signs * (bottom.signs & Signs::NonZero.into());
        found.steps.extend(bottom.steps);
        Ok(found)
    }

    /// Takes fuel, and tells whether there was any.
    pub fn burn(&self, amount: u64) -> Result<bool, Fault> {
        let left = self.fuel.replace(self.fuel.get().saturating_sub(amount));
        self.budget.spend(3000 * amount.min(left))?;
        Ok(left > 0)
    }

    pub fn evident(&self, f: &Polynomial) -> Found {
        Found::new(SignStep::Evident, [], self.region.evident(f))
    }

    pub fn polynomial(&mut self, f: &Polynomial, goal: Goal) -> Result<Found, Fault> {
        let f = &*f.lawful();
        let (evident, size) = (self.evident(f), 4 + f.bits() / 256);
        if goal.met(evident.signs) || f.is_constant() || self.depth > MAX_DEPTH {
            return Ok(evident);
        }
        if let Some(found) = self.known.get(&(f.clone(), goal)) {
            return Ok(found.clone());
        }
        if !self.burn(size)? {
            return Ok(evident);
        }
        // A search that comes back to its own question gets no further.
        self.known.insert((f.clone(), goal), evident);
        self.depth += 1;
        let found = self.by_any_method(f, goal);
        self.depth -= 1;
        let found = found?;
        if goal.met(found.signs) || self.removed.is_empty() {
            self.known.insert((f.clone(), goal), found.clone());
        } else {
            self.known.remove(&(f.clone(), goal));
        }
        Ok(found)
    }

    fn by_any_method(&mut self, f: &Polynomial, goal: Goal) -> Result<Found, Fault> {
        let mut best = Best { found: self.evident(f), evident: self.region.evident(f), goal };
        if f.variables().iter().any(|x| x.as_choice().is_some()) {
            self.by_choices(f, &mut best)?;
            return Ok(best.found);
        }
        if self.surely_changes_sign(f) {
            return Ok(best.found);
        }
        if let Some(gap) = f.exponent_gap() {
            self.by_exponents(&gap, &mut best)?;
            return Ok(best.found);
        }
        let methods = [
            Self::by_powers,
            Self::by_factors,
            Self::by_one_exponential,
            Self::by_bounds,
            Self::by_roots,
            Self::by_squares,
            Self::by_division,
            Self::by_ends,
            Self::by_guesses,
        ];
        for method in methods {
            if !best.done() && self.fuel.get() > 0 {
                method(self, f, &mut best)?;
            }
        }
        Ok(best.found)
    }

    /// A search about a part of a variable's definition, which may use any variable again.
    pub fn apart<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let removed = std::mem::take(&mut self.removed);
        let guesses = std::mem::take(&mut self.guesses);
        let found = search(self);
        (self.removed, self.guesses) = (removed, guesses);
        found
    }

    /// One sign if that can be proved, else as few as can be.
    pub fn sharpest(&mut self, value: &Scalar) -> Result<Found, Fault> {
        let weak = self.formula(value, Goal::Weak)?;
        let wanted = match weak.signs.as_signs() {
            Some(Signs::NonNegative) => Goal::Decide(Signs::Positive),
            Some(Signs::NonPositive) => Goal::Decide(Signs::Negative),
            _ if weak.signs == SignSet::ANY => Goal::Strict,
            _ => return Ok(weak),
        };
        let strict = self.formula(value, wanted)?;
        Ok(if wanted.met(strict.signs) { strict } else { weak })
    }

    /// Factors, with any that is the subject of a condition taken out first.
    pub fn factors(&self, f: &Polynomial) -> Vec<(Polynomial, usize)> {
        let (mut rest, mut powers) = (f.clone(), Vec::new());
        for known in self.region.conditions().iter().map(|known| &known.polynomial) {
            let mut times = 0;
            while let Some(quotient) = rest.divided_by(known).filter(|_| known != &f.upright()) {
                (rest, times) = (quotient, times + 1);
            }
            powers.extend((times > 0).then(|| (known.clone(), times)));
        }
        let factors = rest.factors();
        let constant = Some(Polynomial::from(factors.constant)).filter(|c| !c.is_one());
        constant.map(|c| (c, 1)).into_iter().chain(powers).chain(factors.powers).collect()
    }

    fn by_factors(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let powers = self.factors(f);
        let varying: Vec<_> = powers.iter().filter(|power| !power.0.is_constant()).collect();
        if matches!(varying[..], [(only, 1)] if only.variables().iter().all(Variable::is_parameter) || only == f)
        {
            return Ok(());
        }
        let terms =
            vec![powers.iter().enumerate().map(|(place, power)| (place, power.1)).collect()];
        let factors = powers.iter().map(|power| power.0.clone()).collect();
        let identity = Identity { factors, multiplier: Vec::new(), terms };
        for sharp in [false, true] {
            let mut parts = Vec::new();
            for (factor, exponent) in &powers {
                parts.push(match sharp {
                    true => self.sharpest(&factor.clone().into())?,
                    false if exponent % 2 == 0 => self.evident(factor),
                    false => self.polynomial(factor, Goal::Weak)?,
                });
            }
            if best.offer(by_identity(identity.clone(), parts)) {
                break;
            }
        }
        Ok(())
    }

    fn by_roots(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let variables = f.variables();
        if let (Some(x), 1) = (variables.first(), variables.len()) {
            let cuts = self.cuts(f, x)?;
            let signs = self.region.signs_between(f, &cuts, self.budget)?;
            best.offer(Found::new(SignStep::Roots(cuts), [], signs));
        }
        Ok(())
    }

    fn cuts(&self, f: &Polynomial, x: &Variable) -> Result<Vec<Scalar>, Fault> {
        let known = self.region.conditions_on(x);
        let product = known.fold(f.clone(), |product, known| &product * &known.polynomial);
        Ok(points::cuts(&product, x, self.budget)?)
    }
}

pub(super) fn by_identity(identity: Identity, parts: Vec<Found>) -> Found {
    let signs = identity.signs(&parts.iter().map(|part| part.signs).collect::<Vec<_>>());
    Found::new(SignStep::Identity(identity), parts, signs)
}

/// The best proof so far for one polynomial.
pub(super) struct Best {
    pub found: Found,
    pub goal: Goal,
    evident: SignSet,
}

impl Best {
    pub fn done(&self) -> bool {
        self.goal.met(self.found.signs)
    }

    /// Keeps a proof if it is better, and tells whether the goal is met.
    pub fn offer(&mut self, mut found: Found) -> bool {
        found.signs = found.signs & self.evident;
        let narrower = found.signs.within(self.found.signs) && found.signs != self.found.signs;
        if narrower || self.goal.met(found.signs) {
            self.found = found;
        }
        self.done()
    }
}
