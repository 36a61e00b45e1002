//! The characteristic polynomial in factors, and its roots.

use crate::explain::prelude::*;
use crate::explain::results::with_decimal;
use crate::solve::parameters::{Root, Spectrum};
use itertools::Itertools;
use std::cmp::Ordering;

fn coefficients_of(log: LogView, node: Node) -> Option<Vec<Scalar>> {
    let node = Some(log.subject(node)).filter(|&node| *log.op(node) == Op::Eigenvalues)?;
    log.value_of(node).ok()?.items()?.iter().map(|item| item.as_number().cloned()).collect()
}

/// Each eigenvalue, as often as it is a root.
pub fn eigenvalue_list(page: &Page, node: Node) -> Option<Term> {
    Some(Term::Tuple(listed(page, &spectrum_of(&coefficients_of(page.log, node)?))))
}

fn spectrum_of(coefficients: &[Scalar]) -> Spectrum {
    Spectrum::of(coefficients).with_quadratics(&Budget::default())
}

pub fn listed(page: &Page, spectrum: &Spectrum) -> Vec<Term> {
    let roots = spectrum.all_roots(&Budget::default());
    Term::clipped(roots.len(), page.detail.at_most(2 * DOZEN), |place| written(page, &roots[place]))
}

fn written(page: &Page, root: &Root) -> Term {
    let about = |term| Term::Spaced(vec![Term::word("≈"), term]);
    let beside = |middle: &Scalar, sign: &Ordering, size: Term| {
        let size = if sign.is_lt() { size.negative() } else { size };
        if middle.is_zero() { size } else { Term::from(middle).plus(size) }
    };
    match root {
        Root::Exact(value) => value.into(),
        Root::Near(figures) => about(Term::Decimal(figures.clone())),
        Root::Complex(real, sign, size) => {
            let size = Term::Juxtaposed(vec![Term::Decimal(size.clone()), Term::word("i")]);
            about(Term::Decimal(real.clone()).plus(beside(&Scalar::ZERO, sign, size)))
        }
        Root::Pair(real, sign, size) => beside(real, sign, scaled(size, Term::word("i"))),
        Root::Surd(middle, sign, square) => beside(middle, sign, Term::from(square).sqrt()),
        Root::Of(factor) => {
            let x = page.names.letter(&["x", "z", "s"]);
            Term::Spaced(vec![Term::word("a root of"), polynomial(factor, &x)])
        }
    }
}

pub fn eigenvalues(page: &mut Page, node: Node) -> Outcome {
    let matrix = kernel_of(page, node)?;
    let spectrum = factored(page, &matrix, &coefficients_of(page.log, node).or_fault()?)?;
    for (factor, _) in
        spectrum.others.iter().filter(|factor| !factor.0.iter().any(Scalar::is_symbolic))
    {
        let roots = match factor.len() {
            3 => {
                let alone = Spectrum { roots: Vec::new(), others: vec![(factor.clone(), 1)] };
                Sentence::list(listed(page, &alone).into_iter().map(with_decimal))
            }
            _ => "not rational, so they are rounded".into(),
        };
        let named = match factor.len() <= page.detail.at_most(DOZEN / 2) {
            true => polynomial(factor, &page.names.letter(&["x", "z", "s"])).into(),
            false => Sentence::from(format!("the factor of degree {}", factor.len() - 1)),
        };
        page.say(sentence!["The roots of ", named, " are ", roots, "."]);
    }
    Ok(())
}

/// Writes det(x·I − K), multiplied out if that is short, and in factors, unless the reader has seen it.
pub fn factored(
    page: &mut Page,
    matrix: &NamedMatrix,
    coefficients: &[Scalar],
) -> Outcome<Spectrum> {
    let (spectrum, letter) = (spectrum_of(coefficients), page.names.letter(&["x", "z", "s"]));
    let name = &matrix.name;
    // A stopped chain has the step of the chain that it is made from, and a name of its own.
    if !page.note_seen(Topic::Working(matrix.node, format!("det {name}")), matrix.node) {
        page.say(sentence!["The characteristic polynomial of ", name, " was factorised above."]);
        return Ok(spectrum);
    }
    let x = letter.clone().known(crate::proof::induction_variable().into());
    let linear = spectrum
        .roots
        .iter()
        .sorted_by_key(|root| !root.0.is_zero())
        .map(|(root, times)| (vec![-root, Scalar::ONE], *times));
    let factor = |(factor, times): (Vec<Scalar>, usize)| polynomial(&factor, &x).raised(times);
    let factors = match Term::product(linear.chain(spectrum.others.clone()).map(factor)) {
        Term::Product(factors) => Term::Juxtaposed(factors),
        single => single,
    };
    let whole = polynomial(coefficients, &x);
    let shifted = Term::Juxtaposed(vec![letter, page.names.identity_letter()]).minus(name.clone());
    let determinant = Term::word("det").call([shifted]).known(whole.value().or_fault()?);
    let short = coefficients.len() <= page.detail.at_most(DOZEN / 2);
    let equation =
        Equation::equal([determinant].into_iter().chain(short.then_some(whole)).chain([factors]))?;
    page.say(sentence!["The characteristic polynomial of ", name, " is"]);
    page.equation("", equation);
    Ok(spectrum)
}

/// From the highest power down. The coefficients rise in degree.
pub fn polynomial(coefficients: &[Scalar], x: &Term) -> Term {
    let term = |(k, coefficient): (usize, &Scalar)| {
        let negative = coefficient.fraction().0.starts_negative();
        let size = if negative { -coefficient } else { coefficient.clone() };
        let term = match k {
            0 => size.into(),
            _ => scaled(&size, x.clone().raised(k)),
        };
        if negative { term.negative() } else { term }
    };
    Term::sum(coefficients.iter().enumerate().rev().filter(|term| !term.1.is_zero()).map(term))
}
