//! Bounds from an estimate: what was estimated, its residual, and why that bounds the error.

use super::bounds::at_most;
use super::prelude::*;
use crate::chain::bounds::{Bounds, Kind};
use crate::number::{Fixed, IBig};
use crate::proof::Witness;

/// The estimates that a step was last given, if any.
fn estimates<'a>(log: LogView<'a>, node: Node) -> Option<&'a [Fixed]> {
    log.0.step(node).witnesses.iter().rev().find_map(|witness| match witness {
        Witness::Estimates(estimates) => Some(&**estimates),
        _ => None,
    })
}

pub fn has_estimates(log: LogView, node: Node) -> bool {
    estimates(log, node).is_some()
}

/// The letters in which a chain's equations are written.
struct Letters {
    chain: Term,
    is_rates: bool,
    i: Term,
    j: Term,
}

impl Letters {
    /// `chain` may be a step that classifies the chain, or puts off solving it.
    fn of(page: &Page, chain: Node) -> Self {
        let (chain, (i, j)) = (page.log.subject(chain), page.names.state_letters());
        Self { chain: page.names.of(chain), is_rates: page.log.is_rates(chain), i, j }
    }

    fn mean(&self, f: &Term) -> Term {
        let step = call(&self.chain, [&self.i, &self.j]).times(call(f, [&self.j]));
        Term::sum_over(self.j.clone(), step)
    }

    /// A gain, plus how fast a function changes on average.
    fn drift(&self, gain: Option<Term>, f: &Term) -> Term {
        let own = (!self.is_rates).then(|| call(f, [&self.i]).negative());
        Term::sum(gain.into_iter().chain([self.mean(f)]).chain(own))
    }

    /// That a function is, or is at least, a gain plus its mean after the first step.
    fn first_step(&self, f: &Term, relation: Relation, gain: Option<Term>) -> Term {
        let left = if self.is_rates { 0.into() } else { call(f, [&self.i]) };
        left.related(relation, Term::sum(gain.into_iter().chain([self.mean(f)])))
    }
}

/// The argument for the bounds of a step that has estimates.
pub fn method(page: &mut Page, node: Node) -> Outcome {
    match page.log.op(node) {
        Op::Stationary => whole_law(page, node),
        Op::Entry | Op::StartingAt | Op::Expect => invariant_mean(page, node),
        Op::HittingProbability | Op::HittingTime | Op::Visits => potential(page, node),
        Op::ReturnProbability | Op::ReturnTime => potential(page, node),
        Op::Probability | Op::PathMean | Op::PathVariance => question(page),
        _ => Ok(()),
    }
}

fn largest(x: &Fixed) -> Scalar {
    x.number(x.units.iter().max().cloned().unwrap_or_default())
}

fn potential(page: &mut Page, node: Node) -> Outcome {
    let (log, op) = (page.log, page.log.op(node));
    let [chain, target] = log.arguments(node)?;
    let (letters, target) = (Letters::of(page, chain), page.names.of(target));
    let i = &letters.i;
    let (x, meaning, gain) = match op {
        Op::HittingTime | Op::ReturnTime => {
            (page.names.mean_time_letter(), "the mean time to reach ", Some(1.into()))
        }
        Op::Visits => (
            page.names.letter(&["v", "n", "g"]),
            if letters.is_rates {
                "the mean time spent in "
            } else {
                "the mean number of visits to "
            },
            Some(Term::Square(Box::new(i.clone().equals(target.clone())))),
        ),
        _ => (page.names.chance_letter(), "the probability of ever reaching ", None),
    };
    page.say(sentence![
        "Let ",
        call(&x, [i]),
        " be ",
        meaning,
        target,
        " from ",
        i,
        ". On the states where the graph does not settle it, ",
        letters.first_step(&x, Relation::Equal, gain.clone()),
        "."
    ]);
    let [u, r, y] = [["w", "a"], ["r", "d"], ["b", "z"]].map(|choices| {
        page.names
            .letter_unless(&choices, |letter| [&x, i, &letters.j].contains(&&Term::symbol(letter)))
    });
    let times = estimates(log, node).and_then(|all| all.get(1)).or_fault()?;
    let residual = call(&r, [i]).equals(letters.drift(gain, &u));
    let condition = letters.first_step(&y, Relation::GreaterOrEqual, Some(1.into()));
    if page.note_seen(Topic::Residuals, node) {
        page.say(sentence![
            "The exact solution is far longer than is needed, so an estimate ",
            &u,
            " was found in floating point. Nothing rests on how. Its residual is ",
            residual,
            ", and its error is the mean total of ",
            &r,
            " along the path, until the chain leaves those states. The mean time until then is at most any ",
            &y,
            " with ",
            condition,
            ". Such a ",
            &y,
            " was checked in integers at every state, and so was the residual."
        ]);
    } else {
        page.say(sentence![
            "As before, the error of an estimate ",
            &u,
            " is at most its largest residual ",
            &r,
            " times a bound ",
            &y,
            " on the mean time spent in those states."
        ]);
    }
    let below = |term: Term, most: &Scalar| term.related(Relation::LessOrEqual, at_most(most));
    if let Some(Bounds::Vector(found)) = log.fact(node)?.bounded().and_then(|x| x.bounds.as_deref())
    {
        let worst = found.radius.scale() * &(IBig::ONE << times.shift as usize).into();
        let error = call(&x, [i]).minus(call(&u, [i])).abs();
        page.say(sentence![
            "Here ",
            below(call(&r, [i]).abs(), &worst),
            " and ",
            below(call(&y, [i]), &largest(times)),
            ", so ",
            below(error, &(&worst * &largest(times))),
            "."
        ]);
    } else {
        let step = if letters.is_rates { "jump" } else { "step" };
        page.say(format!("The bounds for a return follow by conditioning on its first {step}."));
    }
    Ok(())
}

fn question(page: &mut Page) -> Outcome {
    page.close_with(
        "Let the chain also remember what the question needs of its path. Conditioning on the first move \
         then gives linear equations for each moment, whose exact solution is far longer than is needed. \
         So an estimate was found in floating point. Its error is the mean total of its residual until the \
         question is settled, which is at most the largest residual times the mean time until then. Both \
         of those were bounded in integers, at every state.",
    )
}

fn invariant_mean(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    let [first, second] = log.arguments(node)?;
    let is_mean_from_law = *log.op(node) == Op::StartingAt && log.state_of(second).is_err();
    let [law, of] = if is_mean_from_law { [second, first] } else { [first, second] };
    let letters = Letters::of(page, log.operand(log.definition(law), 0)?);
    let (f, h) = match page.names.of(of) {
        name @ Term::Symbol(_) if log.state_of(of).is_err() => {
            (name, page.names.letter(&["h", "u"]))
        }
        name => {
            let f = page.names.letter(&["f", "g"]);
            page.say(match log.state_of(of) {
                Ok(_) => sentence![
                    "This mass is the mean of the ",
                    &f,
                    " that is 1 at ",
                    name,
                    " and 0 elsewhere."
                ],
                Err(_) => sentence!["Write ", &f, " for ", name, "."],
            });
            (f, page.names.letter(&["h", "u"]))
        }
    };
    let shifted = letters.drift(Some(call(&f, [&letters.i])), &h);
    if !page.note_seen(Topic::Poisson, node) {
        return page.close_with(sentence![
            "As before, the mean lies between the least and the greatest value of ",
            shifted,
            ", for an ",
            h,
            " that makes this nearly constant."
        ]);
    }
    page.say(sentence!["Under an invariant distribution, ", &f, " has the same mean as"]);
    page.display(shifted);
    page.close_with(sentence![
        "whatever ",
        &h,
        " is. So the mean lies between the least and the greatest value of this on the closed class. An ",
        h,
        " that makes it nearly constant was found in floating point, and its value at every state was \
         then bounded in integers."
    ])
}

fn whole_law(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    let (letters, pi) = (Letters::of(page, log.operand(node, 0)?), page.names.of(node));
    let bounds = log.fact(node)?.bounded().and_then(|x| x.bounds.as_deref());
    let Some(Bounds::Vector(found)) = bounds else { return Err(Gap::fault()) };
    let [v, r, y] = [["v", "w"], ["r", "d"], ["b", "z"]].map(|choices| {
        page.names.letter_unless(&choices, |letter| letters.j == Term::symbol(letter))
    });
    let i = &letters.i;
    page.say(sentence![
        "The exact masses are far longer than is needed, so an estimate ",
        &v,
        " with total 1 was found in floating point. Let ",
        call(&r, [i]),
        " be its flow into ",
        i,
        " less its flow out. That excess is carried along until it reaches one chosen state, which takes \
         a mean time of at most ",
        call(&y, [i]),
        " if ",
        letters.first_step(&y, Relation::GreaterOrEqual, Some(1.into())),
        " at all the others. Such a ",
        &y,
        " was checked in integers, and so was each ",
        call(&r, [i]),
        ". Rescaling to the total 1 at most doubles the error, so"
    ]);
    let error = Term::sum_over(i.clone(), call(&pi, [i]).minus(call(&v, [i])).abs());
    let carried = Term::sum_over(i.clone(), call(&r, [i]).abs().times(call(&y, [i])));
    let most = at_most(found.spread.as_ref().or_fault()?);
    let bound = error.related(Relation::LessOrEqual, Term::from(2).times(carried));
    page.display(bound.related(Relation::LessOrEqual, most));
    Ok(())
}

/// Why a step that was asked for bounds has the value infinity.
pub fn infinite_time(page: &mut Page, node: Node) -> Outcome {
    let is_times = |&x: &Node| {
        page.log.fact(x).is_ok_and(|x| x.bounded().is_some_and(|x| x.kind == Kind::Times))
    };
    page.close_with(match page.log.operands(node).iter().any(is_times) {
        true => "From this start, the chain can get to a state with no path to the target. So it may never arrive.",
        false => "This state is transient, so the chain may never return to it.",
    })
}
