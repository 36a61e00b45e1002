//! Hitting and returning on a countable space.

use super::series::{Series, escape_test, fall, odds_ratio, weight_ratio};
use super::window::on_window;
use super::{NamedRows, named_rows, state, stated};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::{self, Amount, Passage, Route};

/// The chance of reaching some states, or the mean time to do so.
pub struct Way<'p, 'a> {
    pub kernel: &'p NamedRows<'a>,
    pub passage: &'p Passage,
    pub is_time: bool,
}

/// `hitting_probability`, `hitting_time`, `return_probability` and `return_time`.
pub fn hitting(page: &mut Page, node: Node) -> Outcome {
    let (op, operands) = (page.log.op(node), page.log.operands(node));
    let (kernel, from) = (named_rows(page, operands[0])?, state(page, page.log.operand(node, 1)?)?);
    let target = page.log.value_of(operands[operands.len() - 1])?;
    let goals = target.items().unwrap_or_else(|| [target].into());
    let goals =
        goals.iter().map(|goal| goal.as_number()?.as_i64()).collect::<Option<_>>().or_fault()?;
    let passage =
        ask_core(page.log, |cx| Passage::new(cx, (*kernel.value).clone(), kernel.time(), goals))?;
    let way = Way {
        kernel: &kernel,
        passage: &passage,
        is_time: matches!(op, Op::HittingTime | Op::ReturnTime),
    };
    way.derive(page, from, operands.len() == 2, page.names.of(node))
}

impl Way<'_, '_> {
    fn goal(&self) -> Term {
        let goals: Vec<_> = self.passage.goals.iter().copied().collect();
        match goals[..] {
            [goal] => goal.into(),
            _ => Term::Set(Term::clipped(goals.len(), DOZEN, |place| goals[place].into())),
        }
    }

    fn found(&self, page: &Page, from: i64) -> Outcome<Amount> {
        ask_core(page.log, |cx| self.passage.find(cx, from, self.is_time))
    }

    /// Gives a letter to the chance or mean time as a function of the start.
    fn letter(&self, page: &mut Page) -> Term {
        let (letter, what) = match self.is_time {
            true => (page.names.mean_time_letter(), "the mean time to reach "),
            false => (page.names.chance_letter(), "the chance of reaching "),
        };
        let (i, _) = page.names.state_letters();
        write_for(page, call(&letter, [&i]), sentence![what, self.goal(), " from ", i]);
        letter
    }

    /// Works the value from a state out as a part of its own.
    fn lemma(&self, page: &mut Page, letter: &Term, from: i64) -> Outcome<(Term, Amount)> {
        let (name, found) = (call(letter, [&from.into()]), self.found(page, from)?);
        let headline = match &found {
            Amount::Exact(value) => name.clone().equals(value.into()).into(),
            Amount::Infinite => name.clone().equals(Term::Infinity).into(),
            Amount::Unknown => sentence!["From ", Term::from(from)],
        };
        let topic = format!("{} {:?} {from}", self.is_time, self.passage.goals);
        if self.passage.goals.contains(&from) {
        } else if page.note_seen(Topic::Working(self.kernel.node, topic), self.kernel.node) {
            page.part(headline, |page| self.first_arrival(page, from, name.clone()))?;
        } else if found != Amount::Unknown {
            page.say(sentence!["As shown above, ", headline, "."]);
        }
        Ok((name, found))
    }

    /// `name = formula = …`, or what is known where there is no formula.
    fn close(&self, page: &mut Page, name: Term, found: &Amount, formula: Term) -> Outcome {
        match found {
            Amount::Exact(value) => evaluate(page, name.known(value.clone()), formula),
            Amount::Infinite => page.close_with(sentence!["So ", name.equals(Term::Infinity), "."]),
            Amount::Unknown if self.is_time => {
                page.close_with(sentence!["So ", name, " is finite."])
            }
            Amount::Unknown => {
                let between =
                    Term::from(0).related(Relation::Less, name).related(Relation::Less, 1.into());
                page.close_with(sentence!["So ", between, "."])
            }
        }
    }

    /// If `is_later`, arrival counts only once the chain has taken a step.
    pub fn derive(&self, page: &mut Page, from: i64, is_later: bool, name: Term) -> Outcome {
        if !is_later || !self.passage.goals.contains(&from) {
            return self.first_arrival(page, from, name);
        }
        let moves = ask_core(page.log, |cx| self.passage.moves(cx, from))?;
        let found = ask_core(page.log, |cx| self.passage.find_later(cx, from, self.is_time))?;
        if moves.is_empty() {
            return page.close_with(sentence![
                "State ",
                Term::from(from),
                " is absorbing, so the chain stays there."
            ]);
        }
        let letter = self.letter(page);
        page.say(match (self.kernel.is_rates, self.is_time) {
            (false, _) => "Condition on the first step.",
            (true, false) => "Condition on the first jump, whose chances are in proportion to the rates.",
            (true, true) => "Condition on the first jump, which comes after a mean time of 1 over the total rate.",
        });
        let stay = self.kernel.at(from, from)?;
        let mut terms = match (self.is_time, stay.value().or_fault()?) {
            (true, _) => vec![Term::from(1)],
            (false, chance) if self.kernel.is_rates || chance.is_zero() => Vec::new(),
            (false, _) => vec![stay.clone()],
        };
        let rate = self.kernel.is_rates.then_some(-&stay.value().or_fault()?);
        let joined = |terms| rate.iter().fold(Term::sum(terms), |sum, rate| sum.over(rate.into()));
        // No calculation will follow to show where the infinite term stands.
        if found == Amount::Infinite {
            let mut all = terms.clone();
            for &(to, _) in &moves {
                all.push(self.kernel.at(from, to)?.times(call(&letter, [&to.into()])));
            }
            page.display(name.clone().equals(joined(all)));
        }
        for (to, _) in moves {
            let (value, amount) = self.lemma(page, &letter, to)?;
            if amount == Amount::Infinite {
                break;
            }
            terms.push(self.kernel.at(from, to)?.times(with_amount(value, &amount)));
        }
        let formula = joined(terms);
        if found == Amount::Unknown {
            page.display(name.clone().equals(formula.clone()));
        }
        self.close(page, name, &found, formula)
    }

    fn first_arrival(&self, page: &mut Page, from: i64, name: Term) -> Outcome {
        let found = self.found(page, from)?;
        match ask_core(page.log, |cx| self.passage.route(cx, from))? {
            Route::Arrived => page.close_with("The chain starts there."),
            Route::Blocked(barrier) => {
                if let Some((state, sign)) = barrier {
                    let never = stated(self.kernel.at(state, state + sign)?)?;
                    page.say(sentence!["The chain moves by at most one step, and ", never, "."]);
                }
                page.close_with(no_way(from, self.goal()))
            }
            Route::Confined(window)
                if !window.stops.iter().any(|it| self.passage.goals.contains(it)) =>
            {
                page.close_with(no_way(from, self.goal()))
            }
            Route::Confined(window) => {
                let when = sentence!["From ", Term::from(from), " until it reaches ", self.goal()];
                on_window(page, self.kernel, (&window, when), |prover, chain| {
                    let op = if self.is_time { Op::HittingTime } else { Op::HittingProbability };
                    let (goals, from) =
                        (prover.literal(self.passage.goals_in(&window))?, prover.literal(from)?);
                    let by_start = prover.apply(op, &[chain, goals])?;
                    Ok(prover.apply(Op::StartingAt, &[by_start, from])?)
                })
            }
            Route::Walk { goal, base, sign } => {
                if base != goal {
                    page.say(sentence![
                        "As ",
                        stated(self.kernel.at(base, base + sign)?)?,
                        ", a chain that reaches ",
                        Term::from(base),
                        " is certain to go on to ",
                        Term::from(goal),
                        "."
                    ]);
                }
                let formula = match self.is_time {
                    true => self.walk_time(page, from, [goal, base], sign)?,
                    false => self.walk_chance(page, from, base, sign)?,
                };
                self.close(page, name, &found, formula)
            }
            Route::Run => {
                let formula = self.run(page, from)?;
                self.close(page, name, &found, formula)
            }
        }
    }

    fn walk_chance(&self, page: &mut Page, from: i64, base: i64, sign: i64) -> Outcome<Term> {
        let odds = Series::odds(
            page,
            self.kernel,
            self.passage.ladder()?,
            self.kernel.line.tail(base, sign),
        )?;
        let method = sentence![
            "By the first-step equations, the chances of reaching ",
            Term::from(base),
            " differ between neighbours by multiples of ",
            &odds.terms.name,
            ", where ",
            odds.definition(odds_ratio(self.kernel, &odds.span))?,
            ". They are the least solution that is not negative: 1 if ",
            odds.sum(),
            " diverges, and otherwise the share of that sum from the start on."
        ];
        let reminder = sentence!["Again, the chance depends on ", odds.sum(), "."];
        page.define_or_recall(&odds.terms.name, method, reminder);
        Ok(match odds.work_out(page)? {
            Amount::Exact(total) => {
                let near = ask_core(page.log, |cx| {
                    countable::terms_before(cx, &odds.terms.value, base, from)
                })?;
                let near: Vec<_> = (0..).map(|steps| base + sign * steps).zip(near).collect();
                let near = sum_of(page, &near, |(state, term)| {
                    odds.terms.of([&(*state).into()]).known(term.clone())
                })?;
                Term::from(1).minus(near.over(odds.sum().known(total)))
            }
            _ => 1.into(),
        })
    }

    /// Whether arrival is certain, as a finite mean needs.
    fn is_certain(&self, page: &mut Page, from: i64, sign: i64) -> Outcome<bool> {
        let escapes = escape_test(
            page,
            self.kernel,
            self.passage.ladder()?,
            self.kernel.line.tail(from, sign),
        )?;
        if escapes {
            page.say("The chain may therefore never arrive.");
        }
        Ok(!escapes)
    }

    /// The mean times spent at each state from one outwards, before the chain first gets back past it.
    fn stays<'a>(
        &self,
        page: &mut Page,
        kernel: &NamedRows<'a>,
        from: i64,
        sign: i64,
    ) -> Outcome<Series<'a>> {
        let ladder = self.passage.ladder()?;
        let terms = ask_core(page.log, |cx| ladder.stays(cx, from, sign))?;
        let stays = Series::new(
            page,
            kernel,
            page.names.weight_letter(),
            terms,
            kernel.line.tail(from, sign),
        );
        let definition = sentence![
            "From ",
            Term::from(from),
            " until it first moves to ",
            Term::from(ladder.neighbour(from, -sign)),
            ", the chain spends the mean time ",
            stays.terms.near(&stays.span, [0]),
            " at ",
            super::beside(&stays.span, 0),
            ", where ",
            stays.definition(weight_ratio(kernel, ladder, &stays.span))?,
            "."
        ];
        let reminder =
            sentence!["The mean times ", stays.terms.near(&stays.span, [0]), " are as before."];
        page.define_or_recall(&stays.terms.name, definition, reminder);
        Ok(stays)
    }

    fn walk_time(
        &self,
        page: &mut Page,
        from: i64,
        [goal, base]: [i64; 2],
        sign: i64,
    ) -> Outcome<Term> {
        if !self.is_certain(page, base, sign)? {
            return Ok(Term::Infinity);
        }
        let stays = self.stays(page, self.kernel, from, sign)?;
        let Amount::Exact(first) = stays.work_out(page)? else { return Ok(Term::Infinity) };
        if from - sign == goal {
            return Ok(stays.sum().known(first));
        }
        let (letter, span) = (page.names.letter(&["τ", "σ", "s"]), &stays.span);
        let at = |steps| letter.clone().call([super::beside(span, steps)]);
        let next = Term::from(1).plus(self.kernel.near(span, [0, 1]).times(at(1)));
        page.say(sentence![
            "That is ",
            letter.clone().call([from.into()]),
            ", where ",
            at(0),
            " is the mean time from ",
            super::beside(span, 0),
            " to ",
            super::beside(span, -1),
            ". By the first step, ",
            at(0).equals(next.over(self.kernel.near(span, [0, -1]))),
            "."
        ]);
        let times = ask_core(page.log, |cx| self.passage.crossings(cx, from, goal, first))?;
        let state = |place: usize| from - sign * place as i64;
        let time =
            |place: usize| letter.clone().call([state(place).into()]).known(times[place].clone());
        let places: Vec<_> = (0..times.len()).collect();
        page.check_each(&places[1..], "state", |page, place| {
            let [out, back] =
                [sign, -sign].map(|step| self.kernel.at(state(place), state(place) + step));
            let formula = Term::from(1).plus(out?.times(time(place - 1))).over(back?);
            write_working(page, "", Some(time(place)), formula, None)
        })?;
        sum_of(page, &places, |&place| time(place))
    }

    fn run(&self, page: &mut Page, from: i64) -> Outcome<Term> {
        let (ladder, first) = (self.passage.ladder()?, self.kernel.first);
        page.say(sentence![
            "The chain can get down only by a move to ",
            Term::from(first),
            ", which ends its run."
        ]);
        let span = self.kernel.line.tail(from, 1);
        let own = match (escape_test(page, self.kernel, ladder, span.clone())?, self.is_time) {
            (true, true) => return Ok(Term::Infinity),
            (false, false) => 1.into(),
            (false, true) => {
                let stays = self.stays(page, self.kernel, from, 1)?;
                with_amount(stays.sum(), &stays.work_out(page)?)
            }
            (true, false) => {
                let stays = self.stays(page, self.kernel, from, 1)?;
                let terms = ask_core(page.log, |cx| ladder.endings(cx, from))?;
                let endings = Series::new(
                    page,
                    self.kernel,
                    page.names.letter(&["f", "g", "v"]),
                    terms,
                    span,
                );
                let [own, time] =
                    [&endings, &stays].map(|series| series.terms.near(&stays.span, [0]));
                let definition = own.equals(time.times(fall(self.kernel, &stays.span)));
                page.say(sentence!["So the run ends there with probability ", definition, "."]);
                with_amount(endings.sum(), &endings.work_out(page)?)
            }
        };
        if self.passage.goals.contains(&first) {
            return Ok(own);
        }
        let letter = self.letter(page);
        let (afresh, amount) = self.lemma(page, &letter, first)?;
        let afresh = with_amount(afresh, &amount);
        Ok(match amount {
            _ if self.is_time => own.plus(afresh),
            Amount::Exact(never) if never.is_zero() => afresh,
            _ => own.times(afresh),
        })
    }
}

fn with_amount(name: Term, amount: &Amount) -> Term {
    if let Amount::Exact(value) = amount { name.known(value.clone()) } else { name }
}

fn no_way(from: i64, goal: Term) -> Sentence {
    sentence!["No path leads from ", Term::from(from), " to ", goal, "."]
}
