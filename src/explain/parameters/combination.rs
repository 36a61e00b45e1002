//! What the formulas for Kⁿ and exp(t·Q) share: a combination A + B·mode + …, whose constants come
//! from the first powers of the matrix.

use super::closed_form::stepped;
use super::constant_letters;
use super::surd::Surd;
use crate::explain::prelude::*;
use itertools::Itertools;

/// The most constants of a formula.
pub const MOST_MODES: usize = 6;

/// The part of a matrix that is asked for.
#[derive(Clone, Copy)]
pub enum Wanted<'w> {
    Whole,
    /// `μ·M`
    Law(&'w NamedVector<'w>),
    Entry(State, State),
}

impl Wanted<'_> {
    /// Its name, given that of the matrix.
    pub fn of(self, page: &Page, matrix: Term) -> Term {
        match self {
            Self::Whole => matrix,
            Self::Law(mu) if matrix == page.names.identity_letter() => mu.name.clone(),
            Self::Law(mu) => mu.name.clone().times(matrix),
            Self::Entry(from, to) => page.notation.entry(&matrix, from, to),
        }
    }

    /// Its entries in so many powers of a matrix, from the 0th on.
    pub fn in_powers(self, matrix: &NamedMatrix, count: usize) -> Outcome<Vec<Vec<Scalar>>> {
        let point = |from| matrix.states().map(|to| i64::from(from == to).into()).collect_vec();
        let mut rows = match self {
            Self::Whole => matrix.states().map(point).collect(),
            Self::Law(mu) => vec![mu.entries()],
            Self::Entry(from, _) => vec![point(from)],
        };
        let mut values = Vec::new();
        for steps in 0..count {
            if steps > 0 {
                rows = stepped(&rows, &matrix.value)?;
            }
            values.push(match self {
                Self::Entry(_, to) => vec![rows[0][to as usize].clone()],
                _ => rows.concat(),
            });
        }
        Ok(values)
    }

    /// Notes that its formula is derived, and says whether it is new. `topic` is that of an entry,
    /// or of the whole matrix.
    pub fn note_derived(
        self,
        page: &mut Page,
        matrix: Node,
        topic: impl Fn(Option<(State, State)>) -> Topic,
    ) -> bool {
        match self {
            _ if page.has_seen(&topic(None)) => false,
            Self::Whole => page.note_seen(topic(None), matrix),
            Self::Entry(from, to) => page.note_seen(topic(Some((from, to))), matrix),
            Self::Law(_) => true,
        }
    }
}

pub struct Combination<'c> {
    pub matrix: &'c NamedMatrix<'c>,
    pub wanted: Wanted<'c>,
    /// The coefficients of the characteristic polynomial.
    pub polynomial: Vec<Scalar>,
    /// The wanted entries of the first powers.
    pub powers: Vec<Vec<Scalar>>,
    /// For each mode, its constant in each wanted entry.
    pub constants: Vec<Vec<Surd>>,
}

impl Combination<'_> {
    fn letters(&self, page: &Page) -> Vec<Term> {
        constant_letters(&page.names, self.constants.len())
    }

    /// The formula with a letter for each constant.
    pub fn general(&self, page: &Page, modes: impl Iterator<Item = Term>) -> Term {
        let terms = self.letters(page).into_iter().zip(modes);
        Term::sum(terms.map(|(letter, mode)| self.weighted(letter, mode)))
    }

    /// Writes that the constants, each times its factor, add up to this power of the matrix.
    pub fn equate(
        &self,
        page: &mut Page,
        factors: impl Iterator<Item = Surd>,
        power: usize,
        name: Term,
    ) {
        let terms = factors.zip(self.letters(page)).filter(|(factor, _)| !factor.is_zero());
        let equation = Term::sum(terms.map(|(factor, letter)| factor.multiple_of(letter)));
        let equation = equation.equals(name);
        let is_given = power < 2 && matches!(self.wanted, Wanted::Whole);
        let value = self.shaped(self.powers[power].iter().map(Term::from));
        page.display(if is_given { equation } else { equation.equals(value) });
    }

    /// Writes the constants, and the formula `found` if it is that of one entry.
    pub fn solve(&self, page: &mut Page, found: Term) {
        let solved = self.letters(page).into_iter().zip(&self.constants);
        let solved =
            solved.map(|(letter, all)| letter.equals(self.shaped(all.iter().map(Surd::term))));
        if let Wanted::Entry(..) = self.wanted {
            page.say(sentence!["Hence ", Sentence::list(solved), ", and"]);
            page.display(found);
        } else {
            page.say("Hence");
            solved.for_each(|constant| page.display(constant));
        }
    }

    /// The formula with its constants put in.
    pub fn term(&self, modes: impl Iterator<Item = Term>) -> Term {
        let terms = modes.zip(&self.constants);
        let terms = terms.filter(|(_, constants)| !constants.iter().all(Surd::is_zero));
        Term::sum(terms.map(|(mode, constants)| match self.wanted {
            Wanted::Entry(..) => constants[0].multiple_of(mode),
            _ => self.weighted(self.shaped(constants.iter().map(Surd::term)), mode),
        }))
    }

    /// A number stands before its mode, and a vector or matrix after it.
    fn weighted(&self, constant: Term, mode: Term) -> Term {
        match self.wanted {
            _ if mode == 1.into() => constant,
            Wanted::Entry(..) => constant.times(mode),
            _ => mode.times(constant),
        }
    }

    /// The wanted entries as a number, a vector or a matrix.
    fn shaped(&self, entries: impl Iterator<Item = Term>) -> Term {
        match self.wanted {
            Wanted::Entry(..) => Term::sum(entries),
            Wanted::Law(_) => Term::Tuple(entries.collect()),
            Wanted::Whole => {
                let entries = entries.collect_vec();
                let rows = entries.chunks(self.matrix.size()).map(Vec::from).collect();
                Term::Matrix { labels: Vec::new(), rows }
            }
        }
    }
}
