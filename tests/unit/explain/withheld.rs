//! Working that cannot be confirmed is never printed, and the reader is told so.

use crate::derivation::Term;
use crate::explain::{Detail, Explainer, Gap};
use crate::proof::{Log, Node, Op};
use crate::render::{Options, derivation_text};
use crate::tests::explain::{checked, text};

/// The core never holds a false fact, so one is planted: the facts of one file's counterexample
/// are laid over the log of another, which claims detailed balance where the first has invariance.
#[test]
fn a_false_equation_is_never_printed() {
    let [honest, other] = ["invariant", "detailed_balance"].map(|claim| {
        checked(&format!(
            "param a in (0, 1/4)
             states 0..2
             kernel K = [[0, a, 1 - a], [1 - a, 0, a], [a, 1 - a, 0]]
             target pi = uniform
             refute {claim}(K, pi) and a > 1/5"
        ))
    });
    let last = |op: Op| honest.log.steps().iter().rposition(|step| step.op == op).unwrap();
    let [claim, whole] = [Op::Invariant, Op::And].map(|op| Node(last(op) as u32));
    let explained = |log: &Log| {
        let log = log.in_case(&honest.log.counterexample(whole).unwrap().case);
        let mut explainer = Explainer::new(&log, Detail::Normal);
        let derivation = explainer.show(claim, None, &Term::word("claim"));
        (derivation_text(&derivation), explainer.flaws().len())
    };

    let (working, flaws) = explained(&honest.log);
    assert!(working.contains("= 1/3 = pi(0)") && flaws == 0, "{working}");
    let (working, flaws) = explained(&other.log);
    assert!(working.contains("withheld") && flaws == 1, "{working}");
    assert!(!working.contains("pi(") && !working.contains('/'), "{working}");
}

#[test]
fn working_that_rests_on_the_meaning_of_min_and_max_is_said_to_be_left_out() {
    let output = text(
        "param a in (0, 1/2)
         param b in (0, 1/2)
         states 0..2
         dist mu = [min(a, b), max(a, b), 1 - a - b]",
        Options::default(),
    );
    assert!(output.contains("Some working is left out here"), "{output}");
}

/// Asking for the declaration of a step that declares nothing stands in for a bug in an argument.
#[test]
fn a_fault_while_explaining_is_recorded() {
    let report = checked("check 1 < 2");
    let mut explainer = Explainer::new(&report.log, Detail::Normal);
    let working = derivation_text(&explainer.declaration(Node(0), None));
    assert!(working.contains("Some working is left out here"), "{working}");
    assert!(
        matches!(explainer.flaws(), [Gap::Fault(place, _)] if place.file().contains("declaration"))
    );
}
