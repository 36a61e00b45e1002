//! A birth–death chain with constant odds: the difference equation, its general solution, and the
//! two boundary values.

use super::arrival::Hit;
use super::first_step::FirstStep;
use crate::explain::parameters::{constant_letters, is_surely, polynomial};
use crate::explain::prelude::*;
use crate::number::Signs;

/// Fewer equations than this are quicker solved as they stand.
const FEWEST_STATES: u32 = 3;
/// The longest power of the odds that is worked out, in bits, and for a formula in degree.
const MOST_BITS: u64 = 20_000;
const MOST_DEGREE: u32 = 40;

/// The stretches of unknown values that are to be solved.
pub struct Walks {
    walks: Vec<Walk>,
    /// Whether they hold every unknown value.
    pub are_all: bool,
}

/// States `low..=high`, named by consecutive integers, with the same odds at all between the ends.
/// An end has a given value, or reflects.
struct Walk {
    hit: Hit,
    low: State,
    high: State,
    /// The integer that names `low`.
    origin: i64,
    up: Scalar,
    down: Scalar,
    /// Whether `up` and `down` are only the chances given a move, as that of staying put varies.
    skips_stays: bool,
    is_fair: bool,
    /// Whether the parameters allow a fair walk as well.
    may_be_fair: bool,
}

/// The walks that the unknowns of `x` form, if the method suits all that are needed.
pub fn walks(page: &Page, kernel: &NamedMatrix, hit: Hit, x: &FirstStep) -> Outcome<Option<Walks>> {
    let mut runs: Vec<(State, State)> = Vec::new();
    for state in kernel.states().filter(|&state| x.is_unknown(state)) {
        match runs.last_mut() {
            _ if kernel.successors(state).any(|to| to.abs_diff(state) > 1) => return Ok(None),
            Some((_, last)) if *last + 1 == state => *last = state,
            _ => runs.push((state, state)),
        }
    }
    let count = runs.len();
    runs.retain(|&(first, last)| x.wanted.is_none_or(|start| (first..=last).contains(&start)));
    if !(1..=2).contains(&runs.len()) {
        return Ok(None);
    }
    let walks = runs.iter().map(|&run| Walk::over(page, kernel, hit, x, run));
    let walks = walks.collect::<Outcome<Option<Vec<_>>>>()?;
    Ok(walks.map(|walks| Walks { are_all: walks.len() == count, walks }))
}

impl Walks {
    pub fn are_seen(&self, page: &Page, kernel: &NamedMatrix, x: &FirstStep) -> bool {
        self.walks.iter().all(|walk| page.has_seen(&walk.topic(kernel, x)))
    }

    /// Only quotes a solution that the reader has seen.
    pub fn solve(&self, page: &mut Page, kernel: &NamedMatrix, x: &FirstStep) -> Outcome {
        self.walks.iter().try_for_each(|walk| walk.solve(page, kernel, x))
    }
}

impl Walk {
    fn over(
        page: &Page,
        kernel: &NamedMatrix,
        hit: Hit,
        x: &FirstStep,
        (first, last): (State, State),
    ) -> Outcome<Option<Self>> {
        let low = kernel.successors(first).fold(first, State::min);
        let high = kernel.successors(last).fold(last, State::max);
        let is_bounded = match (hit, x.get(low), x.get(high)) {
            (Hit::Probability, Some(a), Some(b)) => low < first && last < high && a != b,
            (Hit::Time, Some(_), Some(_)) => low < first || last < high,
            _ => false,
        };
        if !is_bounded || high - low <= FEWEST_STATES {
            return Ok(None);
        }
        let number = |state| page.log.space().value(state).as_number()?.as_i64();
        let Some(origin) = number(low) else { return Ok(None) };
        let moves = |state| (kernel.get(state, state + 1), kernel.get(state, state - 1));
        let (up, down) = moves(low + 1);
        let is_constant = (low + 1..high).all(|state| moves(state) == (up, down));
        let keeps_odds = |(p, q)| Scalar::same_product(p, down, q, up) && !Scalar::is_zero(p);
        let suits = (is_constant
            || hit == Hit::Probability && (low + 1..high).map(moves).all(keeps_odds))
            && (low..=high).all(|state| number(state) == origin.checked_add((state - low).into()))
            && is_surely(page.log, up, Signs::Positive)?
            && is_surely(page.log, down, Signs::Positive)?;
        if !suits {
            return Ok(None);
        }
        let (odds, drift) = (down.over(up).or_fault()?, up - down);
        let is_fair = is_surely(page.log, &drift, Signs::Zero)?;
        let is_short = match odds.is_symbolic() {
            true => high - low <= MOST_DEGREE,
            false => is_fair || odds.bits().saturating_mul((high - low).into()) <= MOST_BITS,
        };
        let may_be_fair = !is_fair && !is_surely(page.log, &drift, Signs::NonZero)?;
        let total = if is_constant { Scalar::ONE } else { up + down };
        let (up, down) = up.over(&total).zip(down.over(&total)).or_fault()?;
        let skips_stays = !is_constant;
        let walk = Self { hit, low, high, origin, up, down, skips_stays, is_fair, may_be_fair };
        Ok(is_short.then_some(walk))
    }

    fn topic(&self, kernel: &NamedMatrix, x: &FirstStep) -> Topic {
        Topic::Walk(self.hit, kernel.node, [self.low, self.high].map(|end| (end, x.is_zero(end))))
    }

    fn solve(&self, page: &mut Page, kernel: &NamedMatrix, x: &FirstStep) -> Outcome {
        let (i, constants) = (page.names.state_letters().0, self.constants(x)?);
        let ratio = self.down.over(&self.up).or_fault()?;
        let is_named = ratio.is_symbolic() && !self.is_fair;
        let odds = match is_named {
            true => page.names.letter(&["r", "ρ", "s"]).known(ratio.clone()),
            false => (&ratio).into(),
        };
        let root = if is_named { odds.clone().equals(ratio.into()) } else { odds.clone() };
        if page.note_seen(self.topic(kernel, x), kernel.node) {
            self.difference_equation(page, kernel, x.letter);
            self.general_solution(page, kernel, x, &odds, root, &constants)?;
        } else if is_named {
            page.say(sentence!["With ", root, ":"]);
        }
        let solution = |distance| self.solution(x, &odds, &constants, distance);
        // It has the form of the general solution, so two neighbours and the ends settle it.
        for state in [self.low, self.low + 1, self.low + 2, self.high] {
            Equation::equal([x.at(page, state), solution(self.distance(state))])?;
        }
        page.display(call(x.letter, [&i]).equals(solution(self.distance_of(&i))));
        if let Some(start) = x.wanted {
            let value = x.get(start).or_fault()?;
            let sides = [x.at(page, start), solution(self.distance(start)), value.into()];
            page.equation("", marked(readable_chain(page.detail, sides)?)?);
        }
        if self.may_be_fair { self.fair_case(page, x, &constants) } else { Ok(()) }
    }

    /// The solution where the parameters make the walk fair.
    fn fair_case(&self, page: &mut Page, x: &FirstStep, constants: &[Scalar; 2]) -> Outcome {
        let condition = Term::condition(&(&self.up - &self.down), Signs::Zero);
        if x.is_unknown(self.low) || x.is_unknown(self.high) {
            return page.close_with(sentence![
                "By continuity, the cancelled form holds for ",
                condition,
                " too."
            ]);
        }
        let chance = &(&self.up + &self.down) * &Scalar::ratio(1, 2);
        let fair = Self { up: chance.clone(), down: chance, is_fair: true, ..*self };
        let solution = |distance| fair.solution(x, &1.into(), constants, distance);
        fair.confirm(solution)?;
        for end in [self.low, self.high] {
            Equation::equal([x.at(page, end), solution(self.distance(end))])?;
        }
        let i = page.names.state_letters().0;
        page.close_with(sentence![
            "For ",
            condition,
            " the root 1 is double, and ",
            call(x.letter, [&i]).equals(solution(self.distance_of(&i))),
            ", which the cancelled form also gives."
        ])
    }

    /// Checks that a formula in the distance above `low` obeys the difference equation.
    fn confirm(&self, formula: impl Fn(Term) -> Term) -> Outcome {
        for first in 0..3 {
            let [below, here, above] = [0, 1, 2].map(|step| formula((first + step).into()));
            let moved = scaled(&self.up, above).plus(scaled(&self.down, below));
            let spent = Term::from(i64::from(self.hit == Hit::Time));
            Equation::equal([scaled(&(&self.up + &self.down), here), spent.plus(moved)])?;
        }
        Ok(())
    }

    fn difference_equation(&self, page: &mut Page, kernel: &NamedMatrix, letter: &Term) {
        let (i, stay) = (page.names.state_letters().0, &(&Scalar::ONE - &self.up) - &self.down);
        let steps = [
            (&self.up, i.clone().plus(1.into())),
            (&stay, i.clone()),
            (&self.down, i.clone().minus(1.into())),
        ];
        let steps = steps.iter().filter(|step| !step.0.is_zero());
        let steps = steps.map(|(chance, to)| kernel.figure(chance).times(call(letter, [to])));
        let spent = (self.hit == Hit::Time).then(|| 1.into());
        let [low, high] = [self.low, self.high].map(|state| page.notation.state(state));
        page.say(sentence![
            "For ",
            low.related(Relation::Less, i.clone()).related(Relation::Less, high),
            ", condition on the first ",
            if self.skips_stays { "move to another state:" } else { "step:" }
        ]);
        page.display(call(letter, [&i]).equals(Term::sum(spent.into_iter().chain(steps))));
    }

    fn general_solution(
        &self,
        page: &mut Page,
        kernel: &NamedMatrix,
        x: &FirstStep,
        odds: &Term,
        root: Term,
        constants: &[Scalar; 2],
    ) -> Outcome {
        let (i, letters) = (page.names.state_letters().0, constant_letters(&page.names, 2));
        let general = |distance: Term| {
            let [a, b] = [0, 1].map(|place| letters[place].clone().known(constants[place].clone()));
            self.general(odds, [a, b], distance)
        };
        self.confirm(general)?;
        let auxiliary = [self.down.clone(), -&(&self.up + &self.down), self.up.clone()];
        let auxiliary = polynomial(&auxiliary, &page.names.letter(&["x", "z", "s"]));
        let roots = match self.is_fair {
            true => "the double root 1".into(),
            false => sentence!["the roots 1 and ", root],
        };
        let equation = match page.note_seen(Topic::Odds(kernel.node, self.low), kernel.node) {
            true => sentence!["the auxiliary equation ", auxiliary.equals(0.into()), " has "],
            false => "as before, the auxiliary equation has ".into(),
        };
        let unfair = self.may_be_fair.then(|| {
            let unfair = Term::condition(&(&self.up - &self.down), Signs::NonZero);
            sentence!["Suppose ", unfair, ". "]
        });
        let particular = self.particular(self.distance_of(&i));
        page.say(sentence![
            unfair.unwrap_or_default(),
            equation.capitalised(),
            roots,
            particular
                .map(|term| sentence![", and ", term, " is a particular solution"])
                .unwrap_or_default(),
            ". So ",
            call(x.letter, [&i]).equals(general(self.distance_of(&i))),
            "."
        ]);
        let boundary = |end: State, inner: State| {
            if !x.is_unknown(end) {
                let value = x.get(end).or_fault()?.into();
                let sides = [x.at(page, end), general(self.distance(end)), value];
                return Ok(Term::from(Equation::equal(sides)?));
            }
            let row = kernel
                .row(end)
                .map(|(to, _)| weighted(page.detail, kernel, (end, to), x.at(page, to)));
            let wait = kernel.get(end, inner).reciprocal().or_fault()?;
            Equation::equal([x.at(page, end), Term::from(1).plus(Term::sum(row))])?;
            let sides = [x.at(page, end), Term::from(wait).plus(x.at(page, inner))];
            Ok::<_, Gap>(Term::from(Equation::equal(sides)?))
        };
        let ends = [boundary(self.low, self.low + 1)?, boundary(self.high, self.high - 1)?];
        page.close_with(sentence!["The boundary conditions ", Sentence::list(ends), " give"])
    }

    /// The two constants of the general solution, from the values at `low` and above it.
    fn constants(&self, x: &FirstStep) -> Outcome<[Scalar; 2]> {
        let (first, second) = x.get(self.low).zip(x.get(self.low + 1)).or_fault()?;
        let particular = self.particular(1.into()).and_then(|term| term.value());
        let rise = &(&second - &first) - &particular.unwrap_or(Scalar::ZERO);
        if self.is_fair {
            return Ok([first, rise]);
        }
        let factor = (&rise * &self.up).over(&(&self.down - &self.up)).or_fault()?;
        Ok([&first - &factor, factor])
    }

    /// A solution of the equation of a mean time, which is 0 at `low`.
    fn particular(&self, distance: Term) -> Option<Term> {
        let (term, factor) = match self.is_fair {
            _ if self.hit == Hit::Probability => return None,
            true => (distance.power(2.into()), -&(&self.up + &self.down)),
            false => (distance, &self.down - &self.up),
        };
        Some(match factor.is_symbolic() && !self.is_fair {
            true => term.over(factor.into()),
            false => signed_multiple(&factor.reciprocal()?, term),
        })
    }

    fn general(&self, odds: &Term, [a, b]: [Term; 2], distance: Term) -> Term {
        if distance == 0.into() {
            return if self.is_fair { a } else { a.plus(b) };
        }
        let second = if self.is_fair { distance.clone() } else { power_of(odds, distance.clone()) };
        Term::sum([a, b.times(second)].into_iter().chain(self.particular(distance)))
    }

    /// The solution at a distance above `low`, as the books write it.
    fn solution(&self, x: &FirstStep, odds: &Term, [a, b]: &[Scalar; 2], distance: Term) -> Term {
        let length = self.distance(self.high);
        if x.is_unknown(self.low) || x.is_unknown(self.high) {
            let second =
                if self.is_fair { distance.clone() } else { power_of(odds, distance.clone()) };
            let terms = [
                (!a.is_zero()).then(|| a.into()),
                (!b.is_zero()).then(|| signed_multiple(b, second)),
            ];
            return Term::sum(terms.into_iter().flatten().chain(self.particular(distance)));
        }
        let grows = self.down.compare(&self.up).is_some_and(|order| order.is_gt());
        // The difference between two powers of the odds, taken so that it is positive.
        let span = |from: Term, to: Term| match grows {
            true => power_of(odds, to).minus(power_of(odds, from)),
            false => power_of(odds, from).minus(power_of(odds, to)),
        };
        let share = |from, to| span(from, to).over(span(0.into(), length.clone()));
        let left = || match (distance.value(), &distance) {
            (None, Term::Sum(parts)) => self.number(self.high).minus(parts[0].clone()),
            _ => length.clone().minus(distance.clone()),
        };
        match (self.hit, self.is_fair, x.is_zero(self.low)) {
            (Hit::Probability, true, true) => distance.over(length),
            (Hit::Probability, true, false) => left().over(length),
            (Hit::Probability, false, true) => share(0.into(), distance),
            (Hit::Probability, false, false) => share(distance, length.clone()),
            (Hit::Time, true, _) => {
                let (product, moving) = (distance.clone().times(left()), &self.up + &self.down);
                if moving.is_one() { product } else { product.over(moving.into()) }
            }
            (Hit::Time, false, _) => {
                let won = length.clone().times(share(0.into(), distance.clone()));
                let (gain, drift) = match grows {
                    true => (distance.minus(won), &self.down - &self.up),
                    false => (won.minus(distance), &self.up - &self.down),
                };
                match drift.reciprocal().filter(|_| !drift.is_symbolic()) {
                    Some(factor) => scaled(&factor, gain),
                    None => Term::from(1).over(drift.into()).times(gain),
                }
            }
        }
    }

    fn number(&self, state: State) -> Term {
        (self.origin + i64::from(state - self.low)).into()
    }

    fn distance(&self, state: State) -> Term {
        i64::from(state - self.low).into()
    }

    /// The distance above `low` of the state with this letter.
    fn distance_of(&self, letter: &Term) -> Term {
        match self.origin {
            0 => letter.clone(),
            origin => letter.clone().plus((-&Scalar::from(origin)).into()),
        }
    }
}

/// A power of the odds, without an exponent of 0 or 1.
fn power_of(odds: &Term, exponent: Term) -> Term {
    match exponent {
        Term::Number(n) if n.is_zero() => 1.into(),
        Term::Number(n) if n.is_one() => odds.clone(),
        _ => odds.clone().power(exponent),
    }
}
