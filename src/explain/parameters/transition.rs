//! exp(t·Q) by the eigenvalues of Q: the form A + B·exp(λ·t), and its constants from the derivatives
//! at time 0.

use super::eigenvalues::factored;
use super::modes::{raised, reduced};
use super::spectral::{MOST_MODES, Wanted, first_values};
use super::{ask_core, budget, constant_letters};
use crate::explain::kernels::entries::Place;
use crate::explain::prelude::*;
use crate::proof::characteristic_polynomial;
use crate::solve::parameters::Spectrum;
use itertools::Itertools;

pub fn transition(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (rates, time) = (kernel_of(page, node)?, page.log.number(page.log.operand(node, 1)?)?);
    if time.is_zero() {
        return page.close_with("In no time the chain stays where it is.");
    }
    let matrix = named_matrix(&page.names, node)?;
    let (wanted, values) = match place {
        Some((from, to)) => (Wanted::Entry(from, to), vec![matrix.get(from, to).clone()]),
        None => (Wanted::Whole, matrix.states().flat_map(|from| matrix.dense_row(from)).collect()),
    };
    at_time(page, &rates, &time, wanted, &values)
}

pub fn transition_letter(names: &Names) -> Term {
    names.letter(&["P", "K", "M"])
}

/// `P_t`
fn transition_name(names: &Names, time: Term) -> Term {
    transition_letter(names).subscript(time)
}

/// Finds the wanted part of exp(time·Q), whose entries are checked to be these values.
pub fn at_time(
    page: &mut Page,
    rates: &NamedMatrix,
    time: &Scalar,
    wanted: Wanted,
    values: &[Scalar],
) -> Outcome {
    let is_letter = time.as_variable().is_some_and(|letter| letter.is_parameter());
    let t = if is_letter { time.into() } else { page.names.letter(&["t", "s", "u"]) };
    let whole = transition_name(&page.names, t.clone());
    if page.note_seen(Topic::Working(rates.node, format!("exp {}", rates.name)), rates.node) {
        let slope = page.names.letter(&[&format!("{}′", transition_letter(&page.names))]);
        let slope = slope.subscript(t.clone());
        page.say(sentence![
            "The transition matrix ",
            whole.clone().equals(t.clone().times(rates.name.clone()).exp()),
            " is the solution of the forward equation ",
            slope.equals(whole.times(rates.name.clone())),
            " with ",
            transition_name(&page.names, 0.into()).equals(page.names.identity_letter()),
            "."
        ]);
    }
    let summary = sentence![
        "Each entry is a combination of exponentials, one for each eigenvalue of ",
        &rates.name,
        ". The formulas were checked in the forward equation, and at time 0."
    ];
    page.or_say(summary, |page| {
        let formula = Formula::find(page, rates, wanted, t.clone())?;
        (formula.at(time) == values).then_some(()).ok_or(Gap::Parameters)?;
        let topic = |place| Topic::Working(rates.node, format!("exp {} {place:?}", rates.name));
        let is_new = match wanted {
            _ if page.has_seen(&topic(None)) => false,
            Wanted::Whole => page.note_seen(topic(None), rates.node),
            Wanted::Entry(from, to) => page.note_seen(topic(Some((from, to))), rates.node),
            Wanted::Law(_) => true,
        };
        if is_new {
            formula.derive(page)?;
        } else {
            page.say("By the formula found above:");
        }
        if !is_new || matches!(wanted, Wanted::Entry(..)) {
            page.display(formula.name(page).equals(formula.term()));
        }
        if !is_letter {
            page.say(sentence!["Put ", t.equals(time.into()), "."]);
        }
        Ok(())
    })
}

/// `t^degree · exp(root·t)`
struct Mode {
    root: Scalar,
    degree: usize,
}

impl Mode {
    /// Its derivative of this order at time 0.
    fn slope(&self, order: usize) -> Scalar {
        let Some(later) = order.checked_sub(self.degree) else { return Scalar::ZERO };
        (later + 1..=order).fold(self.root.pow(later), |all, k| &all * &(k as i64).into())
    }

    fn term(&self, t: &Term) -> Term {
        let exponent = match (-&self.root).fraction().0.starts_negative() {
            true => scaled(&self.root, t.clone()),
            false => scaled(&-&self.root, t.clone()).negative(),
        };
        let power = (self.degree > 0).then(|| raised(t, (self.degree as i64).into()));
        Term::product(power.into_iter().chain((!self.root.is_zero()).then(|| exponent.exp())))
    }
}

struct Formula<'f> {
    rates: &'f NamedMatrix<'f>,
    wanted: Wanted<'f>,
    polynomial: Vec<Scalar>,
    modes: Vec<Mode>,
    /// The wanted entries of the first powers of Q, and the constants of each mode in them.
    slopes: Vec<Vec<Scalar>>,
    constants: Vec<Vec<Scalar>>,
    t: Term,
}

impl<'f> Formula<'f> {
    fn find(page: &Page, rates: &'f NamedMatrix<'f>, wanted: Wanted<'f>, t: Term) -> Outcome<Self> {
        let rates = page.detail.small(rates)?;
        let polynomial = ask_core(page.log, |cx| characteristic_polynomial(cx, &rates.value))?;
        let spectrum = Spectrum::of(&polynomial);
        // Probabilities are bounded, so the eigenvalue 0 brings only a constant.
        let of_root = |(root, times): &(Scalar, usize)| {
            let degrees = 0..if root.is_zero() { 1 } else { *times };
            degrees.map(|degree| Mode { root: root.clone(), degree }).collect_vec()
        };
        let modes = spectrum.roots.iter().flat_map(of_root).collect_vec();
        if !spectrum.others.is_empty() || modes.len() > MOST_MODES {
            return Err(Gap::Unsuited);
        }
        let slopes = first_values(rates, wanted, modes.len())?;
        let equation = |(order, slopes): (usize, &Vec<Scalar>)| {
            modes.iter().map(|mode| mode.slope(order)).chain(slopes.iter().cloned()).collect()
        };
        let rows = reduced(slopes.iter().enumerate().map(equation).collect(), &budget())?;
        let constants = rows.into_iter().map(|row| row[modes.len()..].to_vec()).collect();
        Ok(Self { rates, wanted, polynomial, modes, slopes, constants, t })
    }

    fn at(&self, time: &Scalar) -> Vec<Scalar> {
        let mode = |mode: &Mode| &time.pow(mode.degree) * &(&mode.root * time).exp();
        let modes = self.modes.iter().map(mode).collect_vec();
        let entry = |place: usize| {
            modes.iter().zip(&self.constants).map(|(mode, all)| mode * &all[place]).sum()
        };
        (0..self.slopes[0].len()).map(entry).collect()
    }

    fn derive(&self, page: &mut Page) -> Outcome {
        factored(page, self.rates, &self.polynomial)?;
        let letters = constant_letters(&page.names, self.modes.len());
        let roots = self.modes.iter().filter(|mode| mode.degree == 0).map(|mode| &mode.root);
        let repeated = match self.modes.iter().any(|mode| mode.degree > 0) {
            true => sentence![" A repeated one other than 0 brings powers of ", &self.t, "."],
            false => Sentence::default(),
        };
        page.say(sentence!["Its roots are ", Sentence::list(roots), ".", repeated, " So"]);
        let terms = letters
            .iter()
            .zip(&self.modes)
            .map(|(letter, mode)| self.weighted(letter.clone(), mode));
        page.display(self.name(page).equals(Term::sum(terms)));
        page.say(sentence![
            "The derivatives at time 0 are the powers of ",
            &self.rates.name,
            ", and fix the constants:"
        ]);
        for (order, slopes) in self.slopes.iter().enumerate() {
            let factors = self.modes.iter().map(|mode| mode.slope(order)).zip(&letters);
            let terms = factors.filter(|(factor, _)| !factor.is_zero());
            let sum = Term::sum(terms.map(|(factor, letter)| signed(&factor, letter.clone())));
            let power = match order {
                0 => page.names.identity_letter(),
                _ => raised(&self.rates.name, (order as i64).into()),
            };
            let equation = sum.equals(self.part_of(page, power));
            let is_given = order < 2 && matches!(self.wanted, Wanted::Whole);
            page.display(if is_given { equation } else { equation.equals(self.shaped(slopes)) });
        }
        let solved = letters.into_iter().zip(&self.constants);
        let solved = solved.map(|(letter, all)| letter.equals(self.shaped(all)));
        if let Wanted::Entry(..) = self.wanted {
            return page.close_with(sentence!["Hence ", Sentence::list(solved), ", and"]);
        }
        page.say("Hence");
        solved.for_each(|constant| page.display(constant));
        Ok(())
    }

    fn term(&self) -> Term {
        let terms = self.modes.iter().zip(&self.constants);
        let terms = terms.filter(|(_, constants)| !constants.iter().all(Scalar::is_zero));
        Term::sum(terms.map(|(mode, constants)| match (self.wanted, mode.term(&self.t)) {
            (Wanted::Entry(..), factor) if factor != 1.into() => signed(&constants[0], factor),
            _ => self.weighted(self.shaped(constants), mode),
        }))
    }

    /// A number stands before its mode, and a vector or matrix after it.
    fn weighted(&self, constant: Term, mode: &Mode) -> Term {
        match (self.wanted, mode.term(&self.t)) {
            (_, one) if one == 1.into() => constant,
            (Wanted::Entry(..), mode) => constant.times(mode),
            (_, mode) => mode.times(constant),
        }
    }

    fn name(&self, page: &Page) -> Term {
        self.part_of(page, transition_name(&page.names, self.t.clone()))
    }

    fn part_of(&self, page: &Page, matrix: Term) -> Term {
        match self.wanted {
            Wanted::Whole => matrix,
            Wanted::Law(mu) => mu.name.clone().times(matrix),
            Wanted::Entry(from, to) => page.notation.entry(&matrix, from, to),
        }
    }

    fn shaped(&self, entries: &[Scalar]) -> Term {
        self.wanted.shaped(self.rates.size(), entries.iter().map(Term::from))
    }
}

/// `factor · term`, with a minus sign in front if the factor starts with one.
fn signed(factor: &Scalar, term: Term) -> Term {
    match factor.fraction().0.starts_negative() {
        true => scaled(&-factor, term).negative(),
        false => scaled(factor, term),
    }
}
