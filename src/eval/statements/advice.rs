//! What would hold in place of a refuted claim of invariance or balance.

use super::Session;
use super::failure::Subject;
use crate::chain::{Matrix, Vector};
use crate::diagnostic::Diagnostic;
use crate::proof::{Counterexample, Node, Op};
use itertools::Itertools;

/// The true invariant distribution is found for at most this many states, and printed for a dozen.
const MOST_SOLVED: usize = 64;
const MOST_PRINTED: usize = 12;

impl Session<'_> {
    fn holds(&mut self, op: Op, arguments: &[Node]) -> bool {
        let node = self.prover.apply(op, arguments);
        node.is_ok_and(|node| {
            self.prover.log().fact(node).is_ok_and(|fact| fact.truth() == Some(true))
        })
    }

    pub(super) fn advise_on_balance(
        &mut self,
        kernel: &Subject<Matrix>,
        law: &Subject<Vector>,
        found: &Counterexample,
        failure: &mut Diagnostic,
    ) {
        let (k, pi) = (&kernel.name, &law.name);
        let pair = matches!(found, Counterexample::Pair { .. });
        if pair && self.holds(Op::Invariant, &[kernel.node, law.node]) {
            failure.help = Some(format!(
                "{pi} is invariant for {k} all the same, which `check invariant` proves"
            ));
            return;
        }
        let solved = (kernel.value.size() <= MOST_SOLVED)
            .then(|| self.prover.apply(Op::Stationary, &[kernel.node]));
        let Some(Ok(solved)) = solved else {
            failure.help = Some(format!(
                "`show stationary` finds what {k} leaves invariant; `metropolis` makes a kernel that balances {pi}"
            ));
            return;
        };
        let Some(masses) =
            self.prover.log().fact(solved).ok().and_then(|fact| fact.value().items())
        else {
            return;
        };
        let balance = match pair && self.holds(Op::DetailedBalance, &[kernel.node, solved]) {
            true => ", which is in detailed balance",
            false if pair => ", and even that is not in detailed balance",
            false => "",
        };
        let list = format!("[{}]", masses.iter().join(", "));
        if masses.len() > MOST_PRINTED || list.len() > 40 * MOST_PRINTED {
            failure.help = Some(format!(
                "{k} has another invariant distribution{balance}; `show stationary` prints it"
            ));
            return;
        }
        failure.help = Some(format!("the invariant distribution of {k} is {list}{balance}"));
        if let Some(origin) = self.origin(law) {
            let edit = (origin.definition, format!(" = {list}"));
            *failure =
                failure.clone().fix(format!("Make `{pi}` the invariant distribution"), vec![edit]);
        }
    }
}
