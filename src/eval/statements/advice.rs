//! What would hold in place of a refuted claim of invariance or balance.

use super::Evaluator;
use super::failure::Subject;
use crate::diagnostic::{Diagnostic, Fix};
use crate::proof::{Node, Op};
use crate::solve::Prover;
use itertools::Itertools;

/// The true invariant distribution is found for at most this many states, and printed for a dozen.
const MOST_SOLVED: usize = 64;
const MOST_PRINTED: usize = 12;

fn holds(prover: &mut Prover, op: Op, arguments: &[Node]) -> bool {
    let node = prover.apply(op, arguments);
    node.is_ok_and(|node| prover.log().fact(node).is_ok_and(|fact| fact.truth() == Some(true)))
}

/// `by_pairs` says whether the claim is of detailed balance.
pub fn on_balance(
    eval: &mut Evaluator,
    kernel: &Subject,
    law: &Subject,
    by_pairs: bool,
    failure: &mut Diagnostic,
) {
    let (k, pi, prover) = (&kernel.name, &law.name, &mut eval.prover);
    failure.help = Some(if by_pairs && holds(prover, Op::Invariant, &[kernel.node, law.node]) {
        format!("{pi} is invariant for {k} all the same, which `check invariant` proves")
    } else if eval.space.states.len() <= MOST_SOLVED
        && let Ok(solved) = prover.apply(Op::Stationary, &[kernel.node])
    {
        let Some(masses) = prover.log().fact(solved).ok().and_then(|fact| fact.value().items())
        else {
            return;
        };
        let balance = match by_pairs && holds(prover, Op::DetailedBalance, &[kernel.node, solved]) {
            true => ", which is in detailed balance",
            false if by_pairs => ", and even that is not in detailed balance",
            false => "",
        };
        let list = format!("[{}]", masses.iter().join(", "));
        if masses.len() > MOST_PRINTED || list.len() > 40 * MOST_PRINTED {
            format!("{k} has another invariant distribution{balance}; `show stationary` prints it")
        } else {
            let title = format!("Make `{pi}` the invariant distribution");
            let edits = law.origin.map(|origin| vec![(origin.definition, format!(" = {list}"))]);
            failure.fixes.extend(edits.map(|edits| Fix { title, edits }));
            format!("the invariant distribution of {k} is {list}{balance}")
        }
    } else {
        format!(
            "`show stationary` finds what {k} leaves invariant; `metropolis` makes a kernel that balances {pi}"
        )
    });
}
