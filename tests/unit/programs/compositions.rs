//! The rule for products and mixtures that are not multiplied out, and its near misses.

use super::passes;
use crate::chain::Value;
use crate::limits::Budget;
use crate::proof::{Fact, Log, Node, Op};
use crate::solve::Solver;
use crate::tests::proof::support::{describe, list, number, rows, space};
use fastrand::Rng;
use itertools::Itertools;

struct Steps(Log);

impl Steps {
    fn new(size: usize) -> Self {
        let mut log = Log::default();
        log.declare(space(size).into());
        Self(log)
    }

    fn push(&mut self, op: Op, arguments: &[Node], bits: Option<u32>) -> Option<Node> {
        self.0.push(op, arguments.to_vec(), bits, &mut Solver, &Budget::default()).ok()
    }

    fn literal(&mut self, value: Value) -> Node {
        self.push(Op::Literal(value), &[], None).unwrap()
    }

    fn matrix(&mut self, text: &str) -> Node {
        let rows = self.literal(rows(text));
        self.push(Op::AsMatrix, &[rows], None).unwrap()
    }

    /// The verdict on invariance, if the steps for it are accepted.
    fn invariant(&mut self, whole: Node, law: &str, bits: Option<u32>) -> Option<String> {
        let (kernel, law) = (self.push(Op::Kernel, &[whole], bits)?, self.literal(list(law)));
        let claim = self.push(Op::Invariant, &[kernel, law], None)?;
        Some(describe(self.0.fact(claim).cloned()))
    }
}

const CYCLE: &str = "0 1 0; 0 0 1; 1 0 0";
const BACK: &str = "0 0 1; 1 0 0; 0 1 0";
const LAW: &str = "1/2 1/3 1/6";

#[test]
fn only_the_whole_product_decides_invariance() {
    let verdict = |first, second| {
        let mut steps = Steps::new(3);
        let parts = [steps.matrix(first), steps.matrix(second)];
        let whole = steps.push(Op::Multiply, &parts, Some(0))?;
        steps.invariant(whole, LAW, Some(0))
    };
    let fresh = "1/2 1/3 1/6; 1/2 1/3 1/6; 1/2 1/3 1/6";
    assert_eq!(verdict(CYCLE, BACK).unwrap(), "true");
    assert_eq!(verdict(CYCLE, fresh).unwrap(), "true");
    assert_eq!(verdict(fresh, CYCLE).unwrap(), "Inflow(0)");
    // Each of these keeps the law, but is no kernel.
    assert_eq!(verdict("4/3 -1/3 0; -1/2 3/2 0; 0 0 1", fresh), None);
    assert_eq!(verdict("1/3 0 0; 1 1 0; 0 0 1", "1 0 0; 0 1 0; 0 0 1"), None);
}

#[test]
fn a_mixture_needs_weights_that_are_not_negative_and_sum_to_one() {
    let verdict = |op: Op, weights: [&str; 2]| {
        let mut steps = Steps::new(3);
        let parts = [steps.matrix(CYCLE), steps.matrix(BACK)];
        let product = steps.push(Op::Multiply, &parts, Some(0))?;
        let terms = weights.map(|weight| {
            let weight = steps.literal(number(weight));
            steps.push(op.clone(), &[product, weight], Some(0))
        });
        let whole = steps.push(Op::Add, &[terms[0]?, terms[1]?], Some(0))?;
        steps.invariant(whole, LAW, Some(0))
    };
    assert_eq!(verdict(Op::Multiply, ["1/3", "2/3"]).unwrap(), "true");
    assert_eq!(verdict(Op::Divide, ["3", "3/2"]).unwrap(), "true");
    assert_eq!(verdict(Op::Multiply, ["1/3", "1/3"]), None);
    assert_eq!(verdict(Op::Multiply, ["-1", "2"]), None);
    assert_eq!(verdict(Op::Divide, ["0", "1"]), None);
}

#[test]
fn nothing_but_invariance_is_drawn_from_the_parts() {
    let mut steps = Steps::new(3);
    let parts = [steps.matrix(CYCLE), steps.matrix(BACK)];
    let product = steps.push(Op::Multiply, &parts, Some(0)).unwrap();
    let (two, law) = (steps.literal(number("2")), steps.literal(list(LAW)));
    let double = steps.push(Op::Multiply, &[two, product], Some(0)).unwrap();
    assert!(steps.0.fact(product).is_ok_and(|fact: &Fact| fact.composition().is_some()));
    assert_eq!(steps.push(Op::DetailedBalance, &[product, law], None), None);
    assert_eq!(steps.push(Op::Invariant, &[double, law], None), None);
    assert_eq!(steps.push(Op::Divide, &[two, product], Some(0)), None);
    assert_eq!(steps.push(Op::Add, &[two, product], Some(0)), None);
    assert_eq!(steps.push(Op::Subtract, &[double, product], Some(0)), None);
}

#[test]
fn a_composition_has_the_verdict_of_its_product() {
    let kernels = [CYCLE, BACK, "1/3 2/3 0; 1 0 0; 0 0 1", "1 0 0; 0 1/2 1/2; 0 1 0"];
    for seed in 0..200 {
        let [pending, exact] = [Some(0), None].map(|bits| {
            let (mut rng, mut steps) = (Rng::with_seed(seed), Steps::new(3));
            let shares = ["1/4", "3/4"].map(|share| steps.literal(number(share)));
            let terms = shares.map(|share| {
                let parts = (0..rng.usize(2..4)).map(|_| steps.matrix(kernels[rng.usize(..4)]));
                let parts = parts.collect_vec();
                let product = steps.push(Op::Multiply, &parts, bits).unwrap();
                steps.push(Op::Multiply, &[share, product], bits).unwrap()
            });
            let whole = steps.push(Op::Add, &terms, bits).unwrap();
            steps.invariant(whole, LAW, bits).unwrap()
        });
        assert_eq!(pending, exact, "{seed}");
    }
}

const SWEEP: &str = "states s in {0, 1}^n
    target pi(s) ~ w^count(s[i] == s[i + 1] for i in 1..n - 1)
    kernel Site(i) = metropolis(Flip(i), pi)
    kernel Sweep = product(Site(i) for i in 1..n)
    check invariant(Sweep)";

fn sweep(constants: &str, later: &str) -> String {
    let sweep =
        SWEEP.replace("kernel Site", "kernel Flip(i) { s -> set(s, i, 1 - s[i]) }\nkernel Site");
    format!("{constants}\n{sweep}\n{later}")
}

#[test]
fn a_sweep_too_dense_to_multiply_out_is_proved_invariant() {
    let limits = crate::Limits { transitions: 200_000, ..Default::default() };
    let options = crate::Options { limits, ..Default::default() };
    let checked = crate::check(sweep("let n = 11; let w = 2", ""), &options);
    assert_eq!(checked.status(), crate::Status::Ok);
}

#[test]
fn a_later_claim_may_multiply_out_what_was_proved_by_cases() {
    let later = "refute detailed_balance(Sweep)\nrefute invariant(Sweep * Flip(1))";
    passes(&sweep("let n = 4; param w in (0, infinity)", later));
}

#[test]
fn a_mixture_stays_a_kernel_once_it_is_multiplied_out() {
    let later = "kernel Mix = min(p, 1/2) * Sweep + (1 - min(p, 1/2)) * Site(1) * Site(2)
                 check invariant(Mix) and (p < 1/2 or p >= 1/2)
                 check irreducible(Mix) or true";
    passes(
        &sweep("let n = 4; let w = 2; param p in (0, 1)", later)
            .replace("metropolis(Flip(i), pi)", "p * gibbs(pi, i) + (1 - p) * identity"),
    );
}
