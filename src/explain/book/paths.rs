//! Chances and means of a chain's path: ℙ₂(T₅ < ∞), 𝔼₁[T ∣ X_T = 4].

use super::{Pass, is_short};
use crate::explain::prelude::*;

impl Pass<'_> {
    /// `probability`, or `expect` or `variance` of a random value.
    pub(super) fn question(&mut self, term: &Term) -> Option<Term> {
        let (sign, asked): (fn(_, _, _) -> _, _) = match term.as_builtin()? {
            ("probability", [asked]) => (Term::probability, asked),
            ("expect", [asked]) => (Term::mean, asked),
            ("variance", [asked]) => (Term::variance, asked),
            _ => return None,
        };
        if self.book.verbatim {
            return Some(sign(None, self.term(asked.clone()), None));
        }
        let start = self.start(asked);
        Some(sign(start, listed(self.term(asked.clone())), None))
    }

    /// The start to set below a question. It is left out where the condition makes it irrelevant.
    fn start(&mut self, asked: &Term) -> Option<Term> {
        let symbols = asked.symbols();
        let random: Vec<_> = symbols.iter().filter_map(|name| self.cast().random(name)).collect();
        let start = self.names.of(*self.names.log.operands(*random.first()?).get(2)?);
        (is_short(&start) && !self.starts_afresh(asked)).then(|| self.started(&start))
    }

    /// Whether a question's condition fixes the state at the earliest time that it mentions.
    fn starts_afresh(&self, asked: &Term) -> bool {
        let Term::Related(_, rest) = asked else { return false };
        let [(Relation::Given, condition)] = &rest[..] else { return false };
        let Some(times) = self.times(asked.clone()) else { return false };
        let fixes = |event: &Term| {
            matches!(event, Term::Related(state, rest)
                if matches!(**state, Term::Subscript(..))
                    && matches!(&rest[..], [(Relation::Equal, value)]
                        if self.times(value.clone()) == Some(Vec::new()))
                    && self.times((**state).clone()) == times.iter().min().map(|&time| vec![time]))
        };
        match listed(condition.clone()) {
            Term::Commas(events) => events.iter().any(fixes),
            event => fixes(&event),
        }
    }

    /// The times at which a term reads the path, if they are all plain numbers.
    fn times(&self, mut term: Term) -> Option<Vec<i64>> {
        let is_random =
            |term: &Term| matches!(term, Term::Symbol(name) if self.cast().random(name).is_some());
        match &term {
            Term::Subscript(chain, time) if is_random(chain) => Some(vec![time.value()?.as_i64()?]),
            _ if is_random(&term) => None,
            _ => {
                let parts = term.parts_mut().into_iter();
                let times = parts.map(|part| self.times(std::mem::replace(part, Term::Ellipsis)));
                Some(times.collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }

    fn started(&mut self, start: &Term) -> Term {
        let [chance, mean] = ["ℙ", "𝔼"].map(Term::word);
        self.note("ℙ", sentence!["the subscript of ", chance, " or ", mean, " gives the start"]);
        match start.as_builtin() {
            Some(("point", [state])) => self.term(state.clone()),
            _ => self.term(start.clone()),
        }
    }

    /// The built-ins about hitting times, visits and paths.
    pub(super) fn about_paths(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        let is_finite = |time: Term| time.related(Relation::Less, Term::Infinity);
        let (start, is_chance, inner) = match (name, arguments) {
            ("hit" | "next_hit", [x, goal]) => return Some(self.time(x, goal, name == "next_hit")),
            ("hitting_probability" | "hitting_time" | "visits", [k, goal]) => {
                let i = self.fresh(&["i", "x"], arguments);
                let entry = self.about_paths(name, &[k.clone(), i.clone(), goal.clone()])?;
                return Some(entry.group().subscript(i));
            }
            ("hitting_probability", [k, from, to]) => {
                (from, true, is_finite(self.time(k, to, false)))
            }
            ("hitting_time", [k, from, to]) => (from, false, self.time(k, to, false)),
            ("return_probability", [k, s]) if is_short(s) => {
                (s, true, is_finite(self.time(k, s, true)))
            }
            ("return_time", [k, s]) if is_short(s) => (s, false, self.time(k, s, true)),
            ("visits", [k, from, to]) => (from, false, self.visits(k, to)),
            ("path_probability", [k, from, path]) => (from, true, self.follows(k, path)),
            _ => return None,
        };
        let start = Some(self.started(start));
        Some(if is_chance { Term::probability } else { Term::mean }(start, inner, None))
    }

    /// The index that tells a chain or kernel from the others, if there are any; and its name.
    fn whose(&mut self, chain: &Term) -> (Option<Term>, Sentence) {
        if self.is_only(chain) {
            let is_named =
                matches!(chain, Term::Symbol(name) if self.cast().random(name).is_some());
            return (None, if is_named { chain.into() } else { "the chain".into() });
        }
        let chain = self.term(chain.clone());
        let index = if let Term::Symbol(_) = chain { chain.clone() } else { chain.clone().group() };
        (Some(index), sentence!["the chain ", chain])
    }

    /// T_A, or T_A⁺ if it counts from time 1.
    fn time(&mut self, chain: &Term, goal: &Term, is_later: bool) -> Term {
        let (letter, (index, whose)) = (self.names.letter(&["T", "τ", "H"]), self.whose(chain));
        let marks: Vec<_> = index.into_iter().chain(is_later.then(|| Term::word("+"))).collect();
        let time = |goal| match &marks[..] {
            [] => letter.clone().subscript(goal),
            [mark] => letter.clone().subscript(goal).power(mark.clone()),
            _ => letter.clone().subscript(goal).power(Term::Commas(marks.clone())),
        };
        let any = self.fresh(&["A", "B", "C"], &marks);
        let when = match is_later && self.is_continuous(chain) {
            true => " is the first time, from its first jump on, at which ".into(),
            false => format!(" is the first time, from {} on, at which ", u8::from(is_later)),
        };
        let general = time(any.clone());
        self.note(&general, sentence![&general, when, whose, " is in the state or set ", any]);
        time(self.term(goal.clone()))
    }

    fn visits(&mut self, kernel: &Term, state: &Term) -> Term {
        let (letter, (index, whose)) = (self.names.letter(&["V", "N", "W"]), self.whose(kernel));
        let count =
            |state| index.iter().cloned().fold(letter.clone().subscript(state), Term::power);
        let (_, j) = self.names.state_letters();
        let general = count(j.clone());
        let meaning = match self.is_continuous(kernel) {
            true => sentence![" is the total time that ", whose, " spends at ", j],
            false => {
                sentence![" is the number of times, from 0 on, at which ", whose, " is at ", j]
            }
        };
        self.note(&general, sentence![&general, meaning]);
        count(self.term(state.clone()))
    }

    /// The event that a chain begins with a path.
    fn follows(&mut self, kernel: &Term, path: &Term) -> Term {
        let (letter, (index, whose)) = (self.names.letter(&["X", "Y", "ξ"]), self.whose(kernel));
        let at = |time| index.iter().cloned().fold(letter.clone().subscript(time), Term::power);
        let n = self.names.time_letter();
        let general = at(n.clone());
        self.note(&general, sentence![&general, " is the state of ", whose, " at time ", n]);
        match self.term(path.clone()) {
            Term::Tuple(states) if states.iter().all(Term::is_atom) => {
                let is = |(time, state)| match state {
                    Term::Ellipsis => state,
                    _ => at(Term::from(time)).equals(state),
                };
                Term::Commas((0..).zip(states).map(is).collect())
            }
            path => {
                let own = Term::Tuple(vec![at(0.into()), at(1.into()), Term::Ellipsis]);
                Term::Spaced(vec![own, Term::word("begins with"), path])
            }
        }
    }

    /// A hitting time as its definition: min{t ≥ 0 : X_t ∈ A}.
    pub(super) fn first_time(&mut self, term: &Term) -> Option<Term> {
        let (first, parts @ [chain, goal]) = (match term.as_builtin()? {
            ("hit", parts) => (0, parts),
            ("next_hit", parts) => (1, parts),
            _ => return None,
        }) else {
            return None;
        };
        let is_state = match goal {
            Term::Set(_) => false,
            Term::Number(_) | Term::Label(_) => true,
            Term::Symbol(name) => self.names.log.state_of(*self.cast().named.get(name)?).is_ok(),
            _ => return None,
        };
        let letters = if self.is_continuous(chain) { ["t", "s", "u"] } else { ["t", "n", "s"] };
        let t = self.fresh(&letters, parts);
        let sign = if is_state { Relation::Equal } else { Relation::In };
        let arrived = self.term(chain.clone()).subscript(t.clone());
        let arrived = arrived.related(sign, self.term(goal.clone()));
        if first > 0 && self.is_continuous(chain) {
            return None;
        }
        let times = t.between(first.into(), Term::Infinity).related(Relation::SuchThat, arrived);
        Some(Term::Juxtaposed(vec![Term::word("min"), Term::Set(vec![times])]))
    }

    /// The name of the kernel of a named chain.
    pub(super) fn kernel_of_chain(&self, name: &str) -> Option<String> {
        let (log, &node) = (self.names.log, self.cast().named.get(name)?);
        let process = Some(log.definition(node)).filter(|&step| *log.op(step) == Op::Process)?;
        Some(self.names.of(log.operands(process)[0]).to_string())
    }
}

/// Within ℙ(…) or after the bar of 𝔼[…], "A and B" is written "A, B".
pub fn with_commas(term: Term) -> Term {
    let is_question = |head: &Term| match head {
        Term::Subscript(sign, _) => sign.is_word("ℙ") || sign.is_word("Var"),
        sign => sign.is_word("ℙ") || sign.is_word("Var"),
    };
    match term {
        Term::Call(head, parts) if is_question(&head) => {
            Term::Call(head, parts.into_iter().map(listed).collect())
        }
        Term::Square(_) => term.map_parts(listed),
        _ => term,
    }
}

fn listed(term: Term) -> Term {
    let is_and = |parts: &[Term]| {
        parts.len() > 2 && parts.iter().skip(1).step_by(2).all(|word| word.is_word("and"))
    };
    match term {
        Term::Related(_, ref rest) if rest[0].0 == Relation::Given => term.map_parts(listed),
        Term::Spaced(parts) if is_and(&parts) => {
            Term::Commas(parts.into_iter().step_by(2).collect())
        }
        _ => term,
    }
}
