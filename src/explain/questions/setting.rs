//! The chain that a question is about: its kernel, and where and when it starts.

use super::reading::{Event, Scenario, Uses, find_step, is_before, is_random};
use crate::chain::Vector;
use crate::explain::names::spelling::applied;
use crate::explain::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// ℙ, 𝔼 or Var, from the start, the value and the condition.
pub type Sign = fn(Option<Term>, Term, Option<Term>) -> Term;

#[derive(Clone)]
pub enum Start<'a> {
    At(State),
    Law(NamedVector<'a>),
    /// The question's condition must fix it.
    Open,
}

#[derive(Clone)]
pub struct Setting<'a> {
    pub question: Node,
    pub chain: Term,
    pub kernel: NamedMatrix<'a>,
    pub start: Start<'a>,
    /// The time of the start.
    pub origin: Scalar,
    /// The conditions that the start and the kernel already allow for.
    pub given: Vec<Term>,
    /// The start as it is set below ℙ and 𝔼.
    index: Option<Term>,
    /// What the kernel is conditioned on, if it is not the file's own.
    pub conditioned: Option<Term>,
}

impl<'a> Setting<'a> {
    pub fn of(page: &mut Page<'a>, question: Node) -> Outcome<Self> {
        let log = page.log;
        let mut random = log.operands(question).iter().filter(|&&part| is_random(log, part));
        let process = random.find_map(|&part| find_step(log, part, |op| *op == Op::Process));
        let process = process.ok_or(Gap::Unsuited)?;
        let Value::Name(name) = log.value_of(log.operand(process, 1)?)? else {
            return Err(Gap::fault());
        };
        let kernel = kernel_of(page, process)?;
        let (start, index) = match log.operands(process).get(2) {
            None => (Start::Open, None),
            Some(&from) if let Ok(state) = log.state_of(from) => {
                (Start::At(state), Some(page.notation.state(state)))
            }
            Some(&from) => {
                let law = law_operand(page, from)?;
                (Start::Law(law.clone()), Some(law.name))
            }
        };
        let (chain, origin, given) = (Term::symbol(&*name), Scalar::ZERO, Vec::new());
        Ok(Self { question, chain, kernel, start, origin, given, index, conditioned: None })
    }

    /// The Markov property: starts the chain at the last time before the value at which the
    /// condition fixes its state. Returns the conditions on later times.
    pub fn start_afresh(
        &mut self,
        page: &mut Page,
        value: Node,
        given: Vec<Event>,
    ) -> Outcome<Vec<Event>> {
        let log = page.log;
        let spans = given.iter().map(|event| span(log, event.node));
        let (spans, (earliest, _)) = (spans.collect::<Outcome<Vec<_>>>()?, span(log, value)?);
        let mut latest: Option<(Scalar, State, Vec<Event>, bool)> = None;
        for (now, _) in spans.iter().filter(|(first, last)| last.as_ref() == Some(first)) {
            let is_later = latest.as_ref().map_or(Ok(true), |best| is_before(log, &best.0, now))?;
            if !is_later || is_before(log, &earliest, now)? {
                continue;
            }
            let (mut past, mut present, mut future) = (Vec::new(), Vec::new(), Vec::new());
            for (&event, (first, last)) in given.iter().zip(&spans) {
                match last {
                    Some(last) if first == now && last == now => present.push(event),
                    Some(last) if !is_before(log, now, last)? => past.push(event),
                    _ if !is_before(log, first, now)? => future.push(event),
                    _ => {}
                }
            }
            let fits = |&state: &State| {
                Scenario::of_state(now.clone(), state).meets(log, &present) != Ok(false)
            };
            if past.len() + present.len() + future.len() == given.len()
                && let [state] = self.kernel.states().filter(fits).take(2).collect::<Vec<_>>()[..]
            {
                latest = Some((now.clone(), state, future, !past.is_empty()));
            }
        }
        let Some((now, state, future, has_past)) = latest else {
            return if matches!(self.start, Start::Open) { Err(Gap::Unsuited) } else { Ok(given) };
        };
        let name = page.notation.state(state);
        let known = self.state_at(&now).equals(name.clone());
        if now.is_zero() {
            page.say(sentence!["Given ", known, ", the chain starts at ", &name, "."]);
            self.index = Some(name);
        } else {
            page.say(sentence![
                "By the Markov property, given ",
                &known,
                " the chain starts afresh from ",
                name,
                " at time ",
                &now,
                if has_past {
                    ", and the conditions on earlier times can be dropped."
                } else {
                    "."
                }
            ]);
            (self.index, self.given) = (None, vec![known]);
        }
        (self.start, self.origin) = (Start::At(state), now);
        Ok(future)
    }

    /// The states that the chain can start in, each with its chance unless that is certain.
    pub fn starts(&self) -> Vec<(State, Option<Term>)> {
        match &self.start {
            Start::At(state) => vec![(*state, None)],
            Start::Law(law) => law.support().into_iter().map(|i| (i, Some(law.at(i)))).collect(),
            Start::Open => Vec::new(),
        }
    }

    pub fn start_state(&self) -> Option<State> {
        if let Start::At(state) = self.start { Some(state) } else { None }
    }

    /// The law at the origin.
    pub fn start_law(&self) -> Vec<Scalar> {
        match &self.start {
            Start::Law(law) => law.entries(),
            _ => {
                let mass = |state| i64::from(Some(state) == self.start_state()).into();
                self.kernel.states().map(mass).collect()
            }
        }
    }

    /// Tells this start from others in a topic.
    pub fn start_key(&self) -> u64 {
        FxBuildHasher.hash_one((self.start_law(), &self.origin))
    }

    /// `X₃`
    pub fn state_at(&self, time: impl Into<Term>) -> Term {
        self.chain.clone().subscript(time.into())
    }

    pub fn chance(&self, events: impl IntoIterator<Item = Term>) -> Term {
        let event = all_of(events).unwrap_or_else(|| Term::word("true"));
        Term::probability(self.index.clone(), event, all_of(self.given.clone()))
    }

    pub fn mean(&self, value: Term, given: &[Term]) -> Term {
        self.asked(Term::mean, value, given)
    }

    pub fn asked(&self, sign: Sign, value: Term, given: &[Term]) -> Term {
        sign(self.index.clone(), value, all_of(self.given.iter().chain(given).cloned()))
    }

    /// Says a sentence, unless this question already has.
    pub fn say_once(&self, page: &mut Page, sentence: impl Into<Sentence>) {
        let sentence = sentence.into();
        if page.note_seen(Topic::Working(self.question, sentence.to_string()), self.question) {
            page.say(sentence);
        }
    }

    /// A result about the kernel, which later questions cite.
    pub fn topic(&self, description: String) -> Topic {
        let condition = self.conditioned.as_ref().map(Term::to_string).unwrap_or_default();
        Topic::Working(self.kernel.node, format!("{description} {condition}"))
    }
}

/// [`vector_operand`], except that the book's notation has its own letter for the uniform law.
pub fn law_operand<'a>(page: &mut Page<'a>, node: Node) -> Outcome<NamedVector<'a>> {
    match (page.log.op(page.log.subject(node)), page.log.value_of(node)?) {
        (Op::Uniform, _) => named_vector(&page.names, node),
        (_, list @ Value::Sequence(_)) => listed_law(page, node, &list),
        _ => vector_operand(page, node),
    }
}

/// A law that the file gives as a list of its masses.
fn listed_law<'a>(page: &mut Page<'a>, node: Node, list: &Value) -> Outcome<NamedVector<'a>> {
    let written = page.names.of(node);
    if !matches!(written, Term::Symbol(_)) {
        let letter = page.names.letter(&["μ", "ν", "ρ", "σ"]);
        page.names.set_alias(page.log.subject(node), letter.clone());
        write_for(page, letter, written);
    }
    let masses = page.log.space().states().map(|state| number_at(list, &[state as usize]));
    let masses: Vector = masses.collect::<Option<_>>().or_fault()?;
    Ok(named_value(&page.names, node, masses))
}

/// The first time that an expression mentions, and the last if there is one.
fn span(log: LogView, node: Node) -> Outcome<(Scalar, Option<Scalar>)> {
    let uses = Uses::of(log, [node])?;
    let first = uses.times.first().filter(|_| uses.is_fixed());
    Ok((first.cloned().unwrap_or(Scalar::ZERO), first.and(uses.times.last().cloned())))
}

/// The event that all of these hold.
pub fn all_of(events: impl IntoIterator<Item = Term>) -> Option<Term> {
    let events: Vec<_> = events.into_iter().collect();
    (!events.is_empty()).then(|| applied(&Op::And, events))
}

pub fn names(page: &Page, events: &[Event]) -> Vec<Term> {
    events.iter().map(|event| event.name(page)).collect()
}

/// Writes `name = formula = … = its value`, and returns the name with that value.
pub fn define(page: &mut Page, name: Term, formula: Term) -> Outcome<Term> {
    let name = name.known(formula.value().or_fault()?);
    evaluate(page, name.clone(), formula)?;
    Ok(name)
}
