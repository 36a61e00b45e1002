//! The spectral gap and the absolute gap.

use crate::explain::parameters::ask_core;
use crate::explain::parameters::eigenvalues::{factored, listed};
use crate::explain::prelude::*;
use crate::proof::characteristic_polynomial;

/// What the gap is, once the chain is known to have one.
fn define(page: &mut Page, node: Node) -> Outcome<Term> {
    let kernel = named_matrix(&page.names, page.log.operand(node, 0)?)?;
    let lambda = page.names.letter(&["λ", "θ"]);
    let [first, second] = [1, 2].map(|place| lambda.clone().subscript(place.into()));
    if page.note_seen(Topic::Working(kernel.node, "real eigenvalues".into()), node) {
        let top = Term::from(i64::from(!kernel.is_rates)).equals(first);
        let order = top.related(Relation::Greater, second.clone());
        let order = order.related(Relation::GreaterOrEqual, Term::Ellipsis);
        page.say(sentence![
            &kernel.name,
            " is irreducible and reversible, so its eigenvalues are real: ",
            order,
            "."
        ]);
    }
    let last = lambda.subscript((kernel.size() as i64).into());
    Ok(match page.log.op(node) {
        Op::SpectralGap if kernel.is_rates => second.negative(),
        Op::SpectralGap => Term::from(1).minus(second),
        _ if kernel.size() == 2 => Term::from(1).minus(second.abs()),
        _ => Term::from(1).minus(Term::word("max").call([second.abs(), last.abs()])),
    })
}

pub fn gap(page: &mut Page, node: Node) -> Outcome {
    let (kernel, gap) = (kernel_of(page, node)?, page.log.number(node)?);
    let formula = define(page, node)?;
    if gap.is_zero() {
        return page.close_with("The chain has period 2, so −1 is one of them, and the gap is 0.");
    }
    if kernel.size() <= page.detail.at_most(DOZEN) {
        let polynomial = ask_core(page.log, |cx| characteristic_polynomial(cx, &kernel.value))?;
        let spectrum = factored(page, &kernel, &polynomial)?;
        if page.note_seen(Topic::Working(kernel.node, "list of eigenvalues".into()), node) {
            page.say(sentence!["Its roots are ", Sentence::list(listed(page, &spectrum)), "."]);
        }
    } else {
        page.say("The one that gives the gap was found exactly, as a root of the characteristic polynomial.");
    }
    let figures = (!kernel.is_rates).then(|| Term::from(1).minus((&Scalar::ONE - &gap).into()));
    let name = page.names.of(node).known(gap.clone());
    let sides = [name, formula.known(gap.clone())].into_iter().chain(figures).chain([gap.into()]);
    page.equation("", marked(Equation::equal(sides)?)?);
    Ok(())
}

/// How a gap with no closed form is bounded.
pub fn bounded_gap(page: &mut Page, node: Node) -> Outcome {
    let kernel = kernel_of(page, node)?;
    let formula = define(page, node)?;
    page.say(sentence!["The gap is ", formula, "."]);
    if !page.note_seen(Topic::Working(kernel.node, "bounds on a gap".into()), node) {
        return page.close_with("It is bounded in the same way as above.");
    }
    let (f, c) = (page.names.letter(&["f", "g", "h"]), page.names.letter(&["c", "b"]));
    let quotient = Term::word("ℰ").call([f.clone()]).over(Term::word("Var").call([f.clone()]));
    let square = Term::mean(None, f.clone().power(2.into()), None);
    let margin = Term::word("ℰ").call([f.clone()]).minus(c.clone().times(square));
    let lambda = page.names.letter(&["λ", "θ"]).subscript(2.into());
    let difference = if kernel.is_rates { lambda.negative() } else { Term::from(1).minus(lambda) };
    page.say(sentence![
        "From above: ",
        difference.clone().related(Relation::LessOrEqual, quotient),
        " for every function ",
        f,
        ", where ℰ is the Dirichlet form and means are stationary. This was worked out for an approximate eigenfunction."
    ]);
    page.say(sentence![
        "From below: ",
        difference.related(Relation::GreaterOrEqual, c.clone()),
        " if adding one square to ",
        margin,
        " keeps it from being negative. That was shown in integers, by an approximate Cholesky \
         factor that leaves a remainder with a dominant diagonal."
    ]);
    if *page.log.op(node) == Op::AbsoluteGap {
        page.say("The least eigenvalue was bounded too.");
    }
    Ok(())
}
