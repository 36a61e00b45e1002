//! exp(t·Q) by the eigenvalues of Q: the form A + B·exp(λ·t), and its constants from the derivatives
//! at time 0.

use super::combination::{Combination, MOST_MODES, Wanted};
use super::eigenvalues::factored;
use super::modes::reduced;
use super::surd::Surd;
use super::{ask_core, budget};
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
    forward_equation(page, rates, &t);
    let summary = sentence![
        "Each entry is a combination of exponentials, one for each eigenvalue of ",
        &rates.name,
        ". The formulas were checked in the forward equation, and at time 0."
    ];
    page.or_say(summary, |page| {
        let formula = Formula::find(page, rates, wanted, t.clone())?;
        (formula.at(time) == values).then_some(()).ok_or(Gap::Parameters)?;
        formula.derive_or_cite(page)?;
        if !is_letter {
            page.say(sentence!["Put ", t.equals(time.into()), "."]);
        }
        Ok(())
    })
}

/// The mean time spent at a state up to a time, as the integral of the chance of being there.
pub fn time_spent(
    page: &mut Page,
    rates: &NamedMatrix,
    time: &Scalar,
    (from, to): (State, State),
) -> Outcome<Term> {
    let s = page.names.letter(&["s", "u", "v"]);
    forward_equation(page, rates, &s);
    let formula = Formula::find(page, rates, Wanted::Entry(from, to), s.clone())?;
    formula.derive_or_cite(page)?;
    let integrals: Vec<_> = formula.modes.iter().map(|mode| mode.integral(time)).try_collect()?;
    let total = formula.combination.term(integrals.into_iter());
    let name = Term::integral(s, [0.into(), time.into()], formula.name(page));
    let name = name.known(total.value().or_fault()?);
    write_chain(page, [name.clone(), total])?;
    Ok(name)
}

/// Defines `P_t`, the first time that it is needed.
fn forward_equation(page: &mut Page, rates: &NamedMatrix, t: &Term) {
    if !page.note_seen(Topic::Working(rates.node, format!("exp {}", rates.name)), rates.node) {
        return;
    }
    let whole = transition_name(&page.names, t.clone());
    let slope = page.names.letter(&[&format!("{}′", transition_letter(&page.names))]);
    page.say(sentence![
        "The transition matrix ",
        whole.clone().equals(t.clone().times(rates.name.clone()).exp()),
        " is the solution of the forward equation ",
        slope.subscript(t.clone()).equals(whole.times(rates.name.clone())),
        " with ",
        transition_name(&page.names, 0.into()).equals(page.names.identity_letter()),
        "."
    ]);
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

    /// Its integral from 0 to a time, unless that needs integration by parts.
    fn integral(&self, time: &Scalar) -> Outcome<Term> {
        match (self.degree, self.root.is_zero()) {
            (0, true) => Ok(time.into()),
            (0, false) => {
                let (rise, rate) =
                    (Term::from(1).minus((&self.root * time).exp().into()), -&self.root);
                Ok(if rate.is_one() { rise } else { rise.over(rate.into()) })
            }
            _ => Err(Gap::Unsuited),
        }
    }

    fn term(&self, t: &Term) -> Term {
        let exponent = match (-&self.root).fraction().0.starts_negative() {
            true => scaled(&self.root, t.clone()),
            false => scaled(&-&self.root, t.clone()).negative(),
        };
        let power = (self.degree > 0).then(|| t.clone().raised(self.degree));
        Term::product(power.into_iter().chain((!self.root.is_zero()).then(|| exponent.exp())))
    }
}

struct Formula<'f> {
    combination: Combination<'f>,
    modes: Vec<Mode>,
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
        let powers = wanted.in_powers(rates, modes.len())?;
        let equation = |(order, slopes): (usize, &Vec<Scalar>)| {
            modes.iter().map(|mode| mode.slope(order)).chain(slopes.iter().cloned()).collect()
        };
        let rows = reduced(powers.iter().enumerate().map(equation).collect(), &budget())?;
        let constants = |row: Vec<_>| row.into_iter().skip(modes.len()).map(Surd::from).collect();
        let constants = rows.into_iter().map(constants).collect();
        let combination = Combination { matrix: rates, wanted, polynomial, powers, constants };
        Ok(Self { combination, modes, t })
    }

    fn at(&self, time: &Scalar) -> Vec<Scalar> {
        let Combination { powers, constants, .. } = &self.combination;
        let mode = |mode: &Mode| &time.pow(mode.degree) * &(&mode.root * time).exp();
        let modes = self.modes.iter().map(mode).collect_vec();
        let entry = |place: usize| {
            modes.iter().zip(constants).map(|(mode, all)| mode * &all[place].rational).sum()
        };
        (0..powers[0].len()).map(entry).collect()
    }

    fn derive_or_cite(&self, page: &mut Page) -> Outcome {
        let Combination { matrix: rates, wanted, .. } = self.combination;
        let topic = |place| Topic::Working(rates.node, format!("exp {} {place:?}", rates.name));
        if wanted.note_derived(page, rates.node, topic) {
            return self.derive(page);
        }
        page.say("By the formula found above:");
        page.display(self.stated(page));
        Ok(())
    }

    fn derive(&self, page: &mut Page) -> Outcome {
        let Combination { matrix: rates, wanted, ref polynomial, .. } = self.combination;
        factored(page, rates, polynomial)?;
        let roots = self.modes.iter().filter(|mode| mode.degree == 0).map(|mode| &mode.root);
        let repeated = match self.modes.iter().any(|mode| mode.degree > 0) {
            true => sentence![" A repeated one other than 0 brings powers of ", &self.t, "."],
            false => Sentence::default(),
        };
        page.say(sentence!["Its roots are ", Sentence::list(roots), ".", repeated, " So"]);
        page.display(self.name(page).equals(self.combination.general(page, self.terms())));
        page.say(sentence![
            "The derivatives at time 0 are the powers of ",
            &rates.name,
            ", and fix the constants:"
        ]);
        for order in 0..self.modes.len() {
            let power = match order {
                0 => page.names.identity_letter(),
                _ => rates.name.clone().raised(order),
            };
            let factors = self.modes.iter().map(|mode| mode.slope(order).into());
            self.combination.equate(page, factors, order, wanted.of(page, power));
        }
        self.combination.solve(page, self.stated(page));
        Ok(())
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        self.modes.iter().map(|mode| mode.term(&self.t))
    }

    fn stated(&self, page: &Page) -> Term {
        self.name(page).equals(self.combination.term(self.terms()))
    }

    fn name(&self, page: &Page) -> Term {
        self.combination.wanted.of(page, transition_name(&page.names, self.t.clone()))
    }
}
