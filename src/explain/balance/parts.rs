//! Invariance of a product or mixture of kernels, from its parts.

use super::exact::{define_invariance, inflow_from, inflows, unequal_inflow};
use crate::explain::parameters::{ask_core, budget};
use crate::explain::prelude::*;
use crate::proof::bounds::carried;
use crate::solve::parts;

/// Writes the claim of invariance at this step; `None` if it is better checked as a whole.
pub fn by_parts(page: &mut Page, node: Node) -> Option<Outcome> {
    let log = page.log;
    let [kernel, law] = log.arguments(node).ok().filter(|_| *log.op(node) == Op::Invariant)?;
    let is_pending = log.fact(kernel).ok()?.composition().is_some();
    let is_balanced = page.has_seen(&Topic::Balance(log.subject(kernel), log.subject(law)));
    let parts =
        parts::of(log.0, kernel).filter(|parts| is_pending || parts.len() > 1 && !is_balanced);
    let failing =
        parts.as_ref().and_then(|parts| parts::first_failing(log.0, parts, law, &budget()).ok());
    let written = match (log.failure(node).ok()?, parts, failing) {
        (Some(&Counterexample::Inflow(state)), _, failing) if is_pending || failing.is_some() => {
            refutation(page, [kernel, law], state, failing.flatten())
        }
        (None, Some(parts), Some(None)) => each_part(page, [kernel, law], &parts),
        _ if is_pending => taken_through(page, [kernel, law]),
        _ => return None,
    };
    page.note_seen(Topic::Node(node), node);
    if log.failure(node) == Ok(None) && matches!(log.op(log.subject(law)), Op::Define(_)) {
        page.note_seen(Topic::Invariance(log.subject(kernel)), log.subject(law));
    }
    Some(written)
}

fn each_part(page: &mut Page, [kernel, law]: [Node; 2], parts: &[Node]) -> Outcome {
    let pi = vector_operand(page, law)?;
    let [a, b] = [["A", "U"], ["B", "V"]].map(|letters| page.names.letter(&letters));
    let after = |kernels: &[&Term]| {
        Term::product([&pi.name].into_iter().chain(kernels.iter().copied()).cloned())
    };
    let kept = |kernel: &Term| after(&[kernel]).equals(pi.name.clone());
    page.say(sentence![
        "It is enough that each part of ",
        page.names.of(kernel),
        " keeps ",
        &pi.name,
        ": if ",
        kept(&a),
        " and ",
        kept(&b),
        ", then ",
        after(&[&a, &b]).equals(after(&[&b])).equals(pi.name.clone()),
        ", and any mixture of the two keeps it as well."
    ]);
    let is_known = |page: &Page, part: Node| {
        let part = page.log.subject(part);
        page.has_seen(&Topic::Balance(part, pi.node))
            || page.seen_for(&Topic::Invariance(part)) == Some(pi.node)
    };
    let (known, new): (Vec<_>, Vec<_>) = parts.iter().partition(|&&part| is_known(page, part));
    if !known.is_empty() {
        let names = Term::clipped(known.len(), FEW, |place| page.names.of(known[place]));
        page.say(sentence!["That was shown above for ", Sentence::list(names), "."]);
    }
    let worked = new.len().min(page.detail.at_most(1));
    for &part in &new[..worked] {
        let part = matrix_operand(page, part)?;
        let headline = sentence![&pi.name, " is invariant for ", &part.name];
        let values = [Value::Matrix(part.value.clone()), Value::Vector(pi.value.clone())];
        let is_shown = values.iter().flat_map(Value::variables).all(|x| x.as_choice().is_none())
            && page.part(headline.clone(), |page| {
                define_invariance(page, &part.name, &pi.name);
                inflows(page, &part, &pi)
            })?;
        if !is_shown {
            page.say(sentence![headline, ": the flow into each state equals its mass."]);
        }
    }
    page.others(new.len() - worked, "part", "checked");
    Ok(())
}

/// Some part may not keep the distribution, though the whole does.
fn taken_through(page: &mut Page, [kernel, law]: [Node; 2]) -> Outcome {
    let (pi, kernel) = (vector_operand(page, law)?, page.names.of(kernel));
    page.close_with(sentence![
        "Take ",
        &pi.name,
        " through the parts of ",
        kernel,
        ", one after another. It comes back to itself."
    ])
}

fn refutation(
    page: &mut Page,
    [kernel, law]: [Node; 2],
    state: State,
    failing: Option<(Node, State)>,
) -> Outcome {
    let fact = page.log.fact(kernel)?;
    let pi = vector_operand(page, law)?;
    let inflow = match fact.composition() {
        Some(_) => {
            let words = sentence![
                "Take ",
                &pi.name,
                " through the parts of ",
                page.names.of(kernel),
                ", one after another."
            ];
            page.say(words);
            let after = pi.name.clone().times(page.names.of(kernel)).group();
            page.notation
                .apply(&after, state)
                .known(ask_core(page.log, |cx| carried(cx, fact, &pi.value))?.get(state))
        }
        None => {
            let whole = matrix_operand(page, kernel)?;
            inflow_from(page, &whole, &pi, &whole.sources(state), state)?
        }
    };
    unequal_inflow(page, page.notation.state(state), inflow, pi.at(state))?;
    let Some((part, state)) = failing else { return Ok(()) };
    let part = named_matrix(&page.names, part)?;
    page.say(sentence!["The first part that does not keep ", &pi.name, " is ", &part.name, "."]);
    if let Some(pair) = parts::leak(&part.value, &pi.value) {
        let [from, to] = pair.map(|state| page.notation.state(state));
        return page.close_with(sentence![
            "It leaks mass from ",
            from,
            " to ",
            to,
            ", a state of mass 0."
        ]);
    }
    let inflow = inflow_from(page, &part, &pi, &part.sources(state), state)?;
    unequal_inflow(page, page.notation.state(state), inflow, pi.at(state))
}
