//! The mean and variance of a function of the state, as series.

use super::masses::{tested, write_total};
use super::{NamedMasses, beside, countable_value, for_every, named_masses};
use crate::chain::countable::{Countable, Masses};
use crate::derivation::countable::shortest;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::moments::{self, Mean};

/// `expect(pi, f)` and `variance(pi, f)`.
pub fn moment(page: &mut Page, node: Node) -> Outcome {
    let [law, function] = page.log.arguments(node)?;
    let normalized = !matches!(
        *countable_value(page.log, law)?,
        Countable::Distribution { normalized: false, .. }
    );
    let law_name = page.names.of(law);
    let pi = named_masses(page, law)?;
    let values = countable_value(page.log, function)?.masses().cloned().or_fault()?;
    let f = page.names.of(function);
    let at_k = f.clone().call([beside(&pi.tail(1).0, 0)]);
    if *page.log.op(node) == Op::Expect {
        return mean(page, (&pi, normalized), (&values, at_k), page.names.of(node)).map(drop);
    }
    let squares = ask_core(page.log, |cx| moments::product(cx, &values, &values))?;
    let mut part = |values: &Masses, power: i64| -> Outcome<Term> {
        let raised = |term: Term| if power == 1 { term } else { term.power(power.into()) };
        let name = Term::word(Op::Expect.name()).call([law_name.clone(), raised(f.clone())]);
        let mut found = None;
        page.part(name.clone(), |page| {
            found = mean(page, (&pi, normalized), (values, raised(at_k.clone())), name.clone())?;
            Ok(())
        })?;
        Ok(found.into_iter().fold(name, Term::known))
    };
    let (first, second) = (part(&values, 1)?, part(&squares, 2)?);
    let formula = second.minus(first.power(2.into()));
    match page.log.value_of(node)? {
        Value::Number(_) if formula.value().is_some() => conclude(page, node, formula),
        Value::Infinity => page.close_with(
            "The mean is finite and the mean square is not, so the variance is infinite.",
        ),
        _ => page.close_with(sentence!["The variance is ", formula, ", which is finite."]),
    }
}

/// Works Σ f·π out, given f at k, and gives its value if that is a number.
fn mean(
    page: &mut Page,
    (pi, normalized): (&NamedMasses, bool),
    (f, at_k): (&Masses, Term),
    name: Term,
) -> Outcome<Option<Scalar>> {
    let found = ask_core(page.log, |cx| moments::mean(cx, (&pi.value, normalized), f))?;
    if let Value::Number(value) = &found
        && !page.note_seen(Topic::Working(pi.node, format!("mean of {at_k}")), pi.node)
    {
        page.say(sentence!["As shown above, ", name.equals(value.into()), "."]);
        return Ok(Some(value.clone()));
    }
    let series = ask_core(page.log, |cx| {
        // A tail that starts early is shorter to write, but its sum may not be found from there.
        let short = Mean::of(cx, &shortest(&pi.value), &shortest(f))?;
        let is_summed = short.infinite.is_none() && short.tail_sums(cx)?.is_some();
        if is_summed { Ok(short) } else { Mean::of(cx, &pi.value, f) }
    })?;
    let terms: NamedMasses = pi.with(page.names.letter(&["a", "t", "g"]), series.terms.clone());
    let any = pi.tail(1).0;
    let definition = terms.near(&any, [0]).equals(at_k.clone().times(pi.near(&any, [0])));
    page.say(sentence![
        "The mean is the sum of the terms ",
        definition,
        if normalized { "." } else { ", over the total weight." }
    ]);
    for ((tail, _), test) in terms.each_tail().zip(&series.tests) {
        tested(page, &terms, tail.sign, test);
    }
    let Value::Number(value) = found else {
        page.say(match series.infinite {
            Some(true) => {
                sentence!["Those terms are positive, so ", name.equals(Term::Infinity), "."]
            }
            Some(false) => sentence![
                "Those terms are negative, so ",
                name.equals(Term::Infinity.negative()),
                "."
            ],
            None => "So the mean is finite, but no closed form was found for it.".into(),
        });
        return Ok(None);
    };
    if normalized {
        let sums = ask_core(page.log, |cx| series.tail_sums(cx))?.or_fault()?;
        write_total(page, &terms, sums, Some(name.known(value.clone())))?;
    } else {
        centred_sum(page, pi, (f, at_k), &value)?;
        page.say(sentence!["So ", name.equals((&value).into()), ", whatever the total weight is."]);
    }
    Ok(Some(value))
}

/// Σ (f − c)·w = 0
fn centred_sum(
    page: &mut Page,
    pi: &NamedMasses,
    (f, at_k): (&Masses, Term),
    centre: &Scalar,
) -> Outcome {
    let [weights, f] = ask_core(page.log, |cx| moments::aligned(cx, &pi.value, f))?;
    let (pi, letter): (NamedMasses, _) =
        (pi.with(pi.name.clone(), weights), page.names.letter(&["T", "S"]));
    let listed: Vec<_> = pi
        .states()
        .zip(&f.listed)
        .map(|(state, value)| Ok(Term::from(value).minus(centre.into()).times(pi.at(state)?)))
        .collect::<Outcome<_>>()?;
    let mut parts = vec![sum_of(page, &listed, Term::clone)?];
    let any = pi.tail(1).0;
    let term = at_k.minus(centre.into()).times(pi.near(&any, [0]));
    for (tail, _) in pi.each_tail().filter(|(_, ratio)| !ratio.is_zero()) {
        let found =
            ask_core(page.log, |cx| moments::centred(cx, &pi.value, &f, tail.sign))?.or_fault()?;
        let at = |steps| letter.clone().call([beside(&tail, steps)]);
        page.say(sentence![
            for_every(&tail),
            ", ",
            term.clone().equals(at(-1).minus(at(0))),
            ", where ",
            at(0).equals(scaled(&found.remainder, pi.near(&tail, [0]))),
            " tends to 0. So these terms telescope."
        ]);
        let edge = tail.state(-1);
        let rest = &tail.at(&found.remainder, edge, &Budget::default())? * pi.edge(tail.sign);
        parts.push(letter.clone().call([edge.into()]).known(rest));
    }
    let whole = Term::sum_over(beside(&any, 0), term).known(Scalar::ZERO);
    write_working(page, "", Some(whole), Term::sum(parts), None)
}
