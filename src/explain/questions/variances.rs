//! The variance of a function of the state, under a distribution and along the chain.

use super::setting::{define, law_operand};
use crate::chain::Vector;
use crate::explain::hitting::first_step::{FirstStep, first_step_analysis};
use crate::explain::long_run::stationary::the_law;
use crate::explain::prelude::*;
use crate::proof::{Checker, poisson_solution};
use crate::solve::Solver;

/// `variance(mu, f)`
pub fn variance(page: &mut Page, node: Node) -> Outcome {
    let mu = law_operand(page, page.log.operand(node, 0)?)?;
    let f = vector_operand(page, page.log.operand(node, 1)?)?;
    page.say("The variance is the mean of the square, less the square of the mean.");
    let worked = |page: &mut Page| {
        let (mean, square) = (mean_under(page, &mu, &f, 1)?, mean_under(page, &mu, &f, 2)?);
        conclude(page, node, square.minus(mean.raised(2)))
    };
    page.or_say(format!("Each is a sum over the {}.", counted(mu.len(), "state")), worked)
}

fn mean_under(page: &mut Page, mu: &NamedVector, f: &NamedVector, power: usize) -> Outcome<Term> {
    let name = Term::mean(Some(mu.name.clone()), f.name.clone().raised(power), None);
    let sum = over_support(page, mu, |state| f.at(state).raised(power))?;
    define(page, name, sum)
}

/// Σ μ(i)·term(i), if that is cheap.
fn over_support(page: &Page, mu: &NamedVector, term: impl Fn(State) -> Term) -> Outcome<Term> {
    let budget = page.detail.side_budget();
    let support = mu.support();
    support.iter().try_for_each(|&i| budget.spend(400 + 4 * mu.weight(i).cost_with(mu.scale())))?;
    sum_of(page, &support, |&state| mu.at(state).times(term(state)))
}

/// By Poisson's equation.
pub fn asymptotic_variance(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    let f = vector_operand(page, page.log.operand(node, 1)?)?;
    let pi = the_law(page, &kernel, long_run)?;
    let class = &long_run.classes.closed().next().or_fault()?.1.states;
    let (d, g) = (page.names.letter(&["d", "e"]), page.names.letter(&["g", "u", "v"]));
    let (i, _) = page.names.state_letters();
    let (mean, own) = (Term::mean(Some(pi.name.clone()), f.name.clone(), None), call(&d, [&i]));
    let sigma = page.names.letter(&["σ", "v"]).raised(2);
    let twice = Term::from(2).times(call(&g, [&i])).minus(own.clone());
    page.say(sentence![
        "Let ",
        d.clone().equals(f.name.clone().minus(mean)),
        ", and let ",
        &g,
        " solve Poisson's equation ",
        g.clone().equals(d.clone().plus(kernel.name.clone().times(g.clone()))),
        if class.len() < kernel.size() { " on the closed class" } else { "" },
        ". Adding up the covariances then gives the asymptotic variance as ",
        sigma
            .clone()
            .equals(Term::sum_over(i.clone(), Term::product([pi.of([&i]), own.clone(), twice]))),
        "."
    ]);
    let worked = |page: &mut Page| {
        let kernel = page.detail.small(&kernel)?;
        let mean = mean_under(page, &pi, &f, 1)?.value().or_fault()?;
        let inside = |state: &State| class.binary_search(state).is_ok();
        let centred = |i| if inside(&i) { &f.get(i) - &mean } else { Scalar::ZERO };
        let d = f.with(d, kernel.states().map(centred).collect::<Vector>());
        page.check_each(class, "state", |page, state| {
            write_chain(
                page,
                [d.at(state), Term::from(f.get(state)).minus((&mean).into()), d.get(state).into()],
            )
        })?;
        let (mut solver, budget) = (Solver, allowance(500));
        let mut cx = Checker::new(page.log.space(), &mut solver, &budget).within(page.log.domain());
        let g = f.with(g, poisson_solution(&mut cx, long_run, &f)?);
        let fixed = page.notation.apply(&g.name, class[0]).equals(0.into());
        page.say(sentence!["A constant may be added to ", &g.name, ", so take ", fixed, "."]);
        let stops: Vec<_> = kernel.states().filter(|i| *i == class[0] || !inside(i)).collect();
        let (values, reward) = (Value::Vector(g.value.clone()), |state| d.get(state));
        let system = FirstStep {
            letter: &g.name,
            values: &values,
            stops: &stops,
            reward: &reward,
            wanted: None,
        };
        first_step_analysis(page, kernel, &system, Some(own))?;
        let term = |&i: &State| {
            Term::product([pi.at(i), d.at(i), Term::from(2).times(g.at(i)).minus(d.at(i))])
        };
        page.say("Hence");
        evaluate(page, sigma.known(page.log.number(node)?), sum_of(page, class, term)?)
    };
    page.or_say("This is one linear system, which was solved exactly and checked.", worked)
}
