//! The series of a birth–death or success-run chain, and the tests that settle them.

use super::masses::{tail_test, total_mass};
use super::{NamedMasses, NamedRows, beside, for_every, within};
use crate::chain::countable::{Masses, Tail};
use crate::derivation::countable::shortest;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::{self, Amount, Ladder, Risk};

/// A series that runs from a state in one direction.
pub struct Series<'a> {
    pub terms: NamedMasses<'a>,
    /// The states of its terms.
    pub span: Tail,
}

/// The same terms, with each tail starting as early as it can.
pub fn trimmed(page: &Page, terms: Masses) -> Masses {
    let short = shortest(&terms);
    let amount = |terms| ask_core(page.log, |cx| countable::amount(cx, terms)).ok();
    if amount(&short) == amount(&terms) { short } else { terms }
}

impl<'a> Series<'a> {
    pub fn new(page: &Page, kernel: &NamedRows<'a>, name: Term, terms: Masses, span: Tail) -> Self {
        Self { terms: kernel.with(name, trimmed(page, terms)), span }
    }

    /// The products of the odds of a step inwards.
    pub fn odds(page: &Page, kernel: &NamedRows<'a>, ladder: &Ladder, span: Tail) -> Outcome<Self> {
        let odds = ask_core(page.log, |cx| ladder.odds(cx, span.from, span.sign))?;
        Ok(Self::new(page, kernel, odds_letter(page), odds, span))
    }

    /// `Σ ρ(k)` over its states.
    pub fn sum(&self) -> Term {
        Term::sum_over(within(&self.span), self.terms.near(&self.span, [0]))
    }

    /// "ρ(0) = 1 and ρ(k) = ρ(k − 1)·ratio"
    pub fn definition(&self, ratio: Term) -> Outcome<Sentence> {
        let first = self.terms.at(self.span.from)?;
        let value = first.value().or_fault()?;
        let [own, before] = [0, -1].map(|steps| self.terms.near(&self.span, [steps]));
        Ok(sentence![first.equals(value.into()), " and ", own.equals(before.times(ratio))])
    }

    /// Writes the test, and says whether the sum is finite.
    pub fn test(&self, page: &mut Page) -> Outcome<bool> {
        tail_test(page, &self.terms, self.span.sign)
    }

    /// Writes the test, and then the sum if it is found.
    pub fn work_out(&self, page: &mut Page) -> Outcome<Amount> {
        let amount = ask_core(page.log, |cx| countable::amount(cx, &self.terms.value))?;
        self.test(page)?;
        match &amount {
            Amount::Exact(sum) => {
                total_mass(page, &self.terms, Some(self.sum().known(sum.clone())))?;
            }
            Amount::Unknown => {
                page.say("It is neither geometric nor telescoping, so its value is not found.")
            }
            Amount::Infinite => {}
        }
        Ok(amount)
    }
}

pub fn odds_letter(page: &Page) -> Term {
    page.names.letter(&["ρ", "γ", "r"])
}

/// `K(k, k − 1)/K(k, k + 1)`, counting outwards.
pub fn odds_ratio(kernel: &NamedRows, tail: &Tail) -> Term {
    kernel.near(tail, [0, -1]).over(kernel.near(tail, [0, 1]))
}

/// `K(k, 0)`
pub fn fall(kernel: &NamedRows, tail: &Tail) -> Term {
    kernel.of([&beside(tail, 0), &kernel.first.into()])
}

/// The move into k from the state before, over the moves that balance it.
pub fn weight_ratio(kernel: &NamedRows, ladder: &Ladder, tail: &Tail) -> Term {
    kernel.near(tail, [-1, 0]).over(match ladder.falls {
        true => kernel.near(tail, [0, 1]).plus(fall(kernel, tail)),
        false => kernel.near(tail, [0, -1]),
    })
}

/// Why a run that can go up for ever is certain to end, or is not.
pub fn risk_test(page: &mut Page, tail: &Tail, risk: &Risk) {
    let q = page.names.letter(&["q", "e", "ε"]).call([beside(tail, 0)]);
    let lasting = Term::from(1).minus(q.clone()).group();
    let lasting =
        Term::BigOperator { product: true, under: beside(tail, 0).into(), body: lasting.into() };
    page.say(sentence![
        for_every(tail),
        ", the next move from ",
        beside(tail, 0),
        " ends the run with probability ",
        q.clone().equals((&risk.chance).into()),
        ". The run goes on for ever with probability ",
        lasting,
        ", which is 0 exactly when ",
        Term::sum_over(beside(tail, 0), q.clone()),
        " diverges."
    ]);
    let size = Term::from(tail.outwards());
    let scaled = size.clone().times(q.clone());
    page.say(match &risk.limit {
        _ if risk.chance.is_zero() => "Here its terms are 0, so it is finite.".into(),
        _ if !tail.varies(&risk.chance) => {
            "Its terms are equal and positive, so it diverges.".into()
        }
        _ if risk.is_summable => sentence![
            "Here ",
            scaled,
            " tends to 0, so the rational function ",
            q,
            " falls at least like ",
            Term::from(1).over(size.power(2.into())),
            ", and the sum is finite."
        ],
        limit => sentence![
            "Here ",
            scaled,
            limit.as_ref().map_or(" grows without bound".into(), |limit| {
                sentence![" tends to ", Term::from(limit).related(Relation::Greater, 0.into())]
            }),
            ", so the sum diverges, as the harmonic series does."
        ],
    });
}

/// Whether the chain may never come back from the states beyond one, with the working.
pub fn escape_test(
    page: &mut Page,
    kernel: &NamedRows,
    ladder: &Ladder,
    span: Tail,
) -> Outcome<bool> {
    if ladder.falls {
        let tail = ladder.tail(1).skip(-2);
        let entries = [1, -1].map(|sign| ladder.formula(&tail, sign));
        let risk = ask_core(page.log, |cx| Risk::of(cx, &tail, entries))?;
        risk_test(page, &tail, &risk);
        return Ok(risk.is_summable);
    }
    let odds = Series::odds(page, kernel, ladder, span)?;
    let criterion = sentence![
        if odds.span.sign > 0 { "From above " } else { "From below " },
        Term::from(odds.span.from),
        ", the chain is certain to come back exactly when ",
        odds.sum(),
        " diverges, where ",
        odds.definition(odds_ratio(kernel, &odds.span))?,
        "."
    ];
    let reminder = sentence!["Again, a return is certain exactly when ", odds.sum(), " diverges."];
    page.define_or_recall(&odds.terms.name, criterion, reminder);
    odds.test(page)
}
