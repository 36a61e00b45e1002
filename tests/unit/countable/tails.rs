//! Near misses of the rules on tails. The evaluator lists the states around most faults, so these
//! chains are built directly, with the fault inside a formula.

use crate::chain::StateSpace;
use crate::chain::countable::Destination::{self, Fixed, Step};
use crate::chain::countable::{Countable, Line, Masses, Moves, Rows};
use crate::limits::Budget;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::countable::Place;
use crate::proof::parameters::{Parameter, Region};
use crate::proof::{Checker, Counterexample, Fact, Fault, Op, Oracle, Question, Witness};
use crate::solve::Solver;
use crate::tests::proof::liar::Liar;
use std::sync::Arc;

fn k_minus(state: i64) -> Scalar {
    &Scalar::parameter("k") - &state.into()
}

fn over(above: Scalar, below: Scalar) -> Scalar {
    above.over(&below).unwrap()
}

fn line(start: Option<i64>) -> Line {
    Line { variable: Variable::parameter("k"), start }
}

/// Below 1/4 everywhere, and 0 exactly at these states.
fn vanishing_at(states: impl IntoIterator<Item = i64>) -> Scalar {
    let square = states.into_iter().map(k_minus).product::<Scalar>().pow(2);
    over(square.clone(), (&square + &Scalar::ONE) * 4.into())
}

/// One listed state, with these steps from every state; the rest stays put.
fn walk(line: Line, first: i64, steps: &[(i64, Scalar)]) -> Rows {
    let stay = &Scalar::ONE - &steps.iter().map(|step| &step.1).sum::<Scalar>();
    let all = || steps.iter().cloned().chain([(0, stay.clone())]);
    let at_first = |(step, chance): (i64, Scalar)| {
        (Fixed(first + step), line.tail(first, 1).at(&chance, first, &Budget::default()).unwrap())
    };
    let listed = all().map(at_first).filter(|(_, chance)| !chance.is_zero()).collect();
    let tail: Moves = all().map(|(step, chance)| (Step(step), chance)).collect();
    Rows { first, listed: vec![listed], tails: vec![tail; line.signs().len()], line }
}

fn weights(line: Line, first: i64, ratio: Scalar) -> Masses {
    Masses { first, listed: vec![Scalar::ONE], tails: vec![ratio; line.signs().len()], line }
}

/// Runs some work for a real parameter p between 0 and 1.
fn with_checker<T>(oracle: &mut dyn Oracle, work: impl FnOnce(&mut Checker) -> T) -> T {
    let (space, budget, p) = (StateSpace::default(), Budget::default(), Scalar::parameter("p"));
    let parameter = Parameter { variable: Variable::parameter("p"), natural: false };
    let bounded = [&Scalar::ONE - &p, p]
        .iter()
        .fold(Region::default().with_parameter(parameter).unwrap(), |region, bound| {
            region.narrowed(bound, Signs::NonNegative, &budget).unwrap()
        });
    work(&mut Checker::new(&space, oracle, &budget).within(&Arc::new(bounded)))
}

fn apply(op: Op, arguments: &[&Fact]) -> Result<Fact, Fault> {
    with_checker(&mut Solver, |cx| cx.apply(&op, arguments))
}

fn admitted(value: Countable) -> Result<Fact, Fault> {
    apply(Op::Literal(value.into()), &[])
}

fn kernel(rows: Rows) -> Fact {
    admitted(Countable::Rows(rows)).unwrap()
}

fn law(masses: Masses) -> Fact {
    apply(Op::Normalize, &[&admitted(Countable::Masses(masses)).unwrap()]).unwrap()
}

fn failure(op: Op, arguments: &[&Fact]) -> Option<Place> {
    match apply(op, arguments).unwrap() {
        Fact::False(Counterexample::Countable(place)) => Some(place),
        other => {
            assert_eq!(other.truth(), Some(true));
            None
        }
    }
}

#[test]
fn one_state_without_a_step_is_found_anywhere_on_either_tail() {
    for (first, offset, step) in itertools::iproduct!([-20, 0, 20], [-6, -2, -1, 1, 2, 6], [-1, 1])
    {
        let state = first + offset;
        let steps = [(step, vanishing_at([state])), (-step, Scalar::HALF)];
        let found = failure(Op::Irreducible, &[&kernel(walk(line(None), first, &steps))]);
        assert_eq!(found, Some(Place::Barrier(state, state + step)), "from {first}");
    }
}

#[test]
fn a_leak_counts_up_to_the_last_state_with_mass() {
    // The weights are binomial coefficients, and the first move leaves state 6.
    let leaking = kernel(walk(line(Some(0)), 0, &[(1, vanishing_at(0..6))]));
    let up_to = |last: i64| law(weights(line(Some(0)), 0, over(-&k_minus(last + 1), k_minus(0))));
    assert_eq!(failure(Op::Invariant, &[&leaking, &up_to(6)]), Some(Place::Inflow(6)));
    assert_eq!(failure(Op::DetailedBalance, &[&leaking, &up_to(6)]), Some(Place::Pair(6, 7)));
    assert_eq!(failure(Op::DetailedBalance, &[&leaking, &up_to(5)]), None);
}

#[test]
fn weights_that_end_are_summed_on_both_sides() {
    // The weights are 1, 3, 3, 1 outwards from the state 5 in each direction, so 15 in all.
    let tails = vec![over(-&k_minus(9), k_minus(5)), over(k_minus(1), -&k_minus(5))];
    let pi = law(Masses { line: line(None), first: 5, listed: vec![Scalar::ONE], tails });
    assert_eq!(apply(Op::Entry, &[&pi, &3.into()]).unwrap().value(), Scalar::ratio(3, 15).into());
}

#[test]
fn an_unbalanced_pair_is_as_long_as_its_step() {
    let pi = law(weights(line(Some(0)), 0, Scalar::HALF));
    let leaping = kernel(walk(line(Some(0)), 0, &[(2, vanishing_at(0..9))]));
    assert_eq!(failure(Op::DetailedBalance, &[&leaping, &pi]), Some(Place::Pair(9, 11)));
}

#[test]
fn the_product_formula_uses_the_listed_row_on_both_sides() {
    let moves = |to: [Destination; 2], [down, up]: [i64; 2]| {
        to.into_iter().zip([down, up].map(|twelfths| Scalar::ratio(twelfths, 12))).collect()
    };
    let (listed, steps) = (vec![moves([Fixed(-1), Fixed(1)], [3, 9])], [Step(-1), Step(1)]);
    let tails = vec![moves(steps, [8, 4]), moves(steps, [4, 8])];
    let inwards = kernel(Rows { line: line(None), first: 0, listed, tails });
    let pi = apply(Op::Stationary, &[&inwards]).unwrap();
    assert_eq!(failure(Op::DetailedBalance, &[&inwards, &pi]), None);
    assert_eq!(apply(Op::Entry, &[&pi, &0.into()]).unwrap().value(), Scalar::ratio(1, 4).into());
    assert_eq!(apply(Op::Period, &[&inwards, &(-5).into()]).unwrap().value(), 2.into());
}

#[test]
fn a_sampler_is_one_rational_function_far_out() {
    let half_each_way = [(-1, Scalar::HALF), (1, Scalar::HALF)];
    let proposal = kernel(walk(line(None), 0, &half_each_way));
    // The weights rise as far as the states 9 and −9.
    let pi = law(weights(line(None), 0, over(90.into(), k_minus(0).pow(2))));
    let sampler = apply(Op::Metropolis, &[&proposal, &pi]).unwrap();
    assert!(sampler.value().variables().iter().all(Variable::is_parameter));
    assert_eq!(failure(Op::DetailedBalance, &[&sampler, &pi]), None);
}

#[test]
fn a_chain_starts_with_its_line_and_far_from_overflow() {
    let accepts = |start, first| {
        admitted(Countable::Masses(weights(line(start), first, Scalar::HALF))).is_ok()
    };
    let far = Line::FARTHEST / 2;
    assert!(accepts(Some(3), 3) && accepts(None, far - 1) && accepts(None, 1 - far));
    assert!(!accepts(Some(3), 4) && !accepts(None, far) && !accepts(None, -far));
}

#[test]
fn only_a_question_about_the_parameters_alone_asks_for_cases() {
    let dividing_by = |divisor| {
        admitted(Countable::Masses(weights(line(Some(0)), 0, over(Scalar::ONE, divisor))))
    };
    assert!(matches!(dividing_by(Scalar::parameter("p")), Err(Fault::Split { .. })));
    assert!(matches!(dividing_by(k_minus(7)), Err(Fault::Undecided(_))));
}

#[test]
fn a_sign_is_settled_from_the_first_state_that_allows_it() {
    let settled = |bound: Scalar| {
        let (tail, formula) = (line(Some(0)).tail(0, 1), &k_minus(0) - &bound);
        let found = with_checker(&mut Solver, |cx| cx.settle_on(&tail, &formula, Signs::Positive));
        found.unwrap().map(|(rest, holds)| (rest.from, holds))
    };
    let times_p = |bound: i64| Scalar::parameter("p") * bound.into();
    assert_eq!(settled(999.into()), Some((1000, true)));
    assert_eq!(settled(times_p(36)), Some((37, true)));
    assert_eq!((settled(times_p(999)), settled((1 << 45).into())), (None, None));
}

#[test]
fn a_remainder_with_no_value_at_the_last_listed_state_gives_no_sum() {
    let halves = admitted(Countable::Masses(weights(line(Some(0)), 0, Scalar::HALF))).unwrap();
    let first_mass = |remainder| {
        let witness = Witness::Formulas(vec![remainder]);
        let mut liar = Liar(|question| matches!(question, Question::Remainder { .. }), witness);
        let pi = with_checker(&mut liar, |cx| cx.apply(&Op::Normalize, &[&halves]));
        apply(Op::Entry, &[&pi.unwrap(), &0.into()]).map(|mass| mass.value())
    };
    assert_eq!(first_mass(Scalar::ONE), Ok(Scalar::HALF.into()));
    assert!(matches!(first_mass(over(Scalar::ONE, k_minus(0))), Err(Fault::Undecided(_))));
}

#[test]
fn countable_distributions_are_not_items_of_a_set() {
    let steps = [(1, over(Scalar::ONE, k_minus(-4))), (-1, vanishing_at([0]))];
    let laws = apply(Op::InvariantDistributions, &[&kernel(walk(line(Some(0)), 0, &steps))]);
    let fault = apply(Op::Set, &[&laws.unwrap()]).unwrap_err();
    assert_eq!(fault, Fault::Undefined("a set of countable distributions"));
}
