//! Loops, `if`, `not` and `++`, which the program spells with keywords.

use super::Pass;
use crate::explain::prelude::*;

/// The ends of a range `{a, …, b}`.
pub fn ends(term: &Term) -> Option<[Term; 2]> {
    let Term::Set(items) = term else { return None };
    let [first, Term::Ellipsis, last] = &items[..] else { return None };
    Some([first.clone(), last.clone()])
}

/// The item of a loop, and its clauses with the words between them.
fn as_loop(term: &Term) -> Option<(&Term, &[Term])> {
    let Term::Spaced(parts) = term else { return None };
    let [item, word, clauses @ ..] = &parts[..] else { return None };
    word.is_word("for").then_some((item, clauses))
}

fn has_word(term: &Term, word: &str) -> bool {
    matches!(term, Term::Spaced(parts) if parts.iter().any(|part| part.is_word(word)))
}

fn commas(terms: Vec<Term>) -> Term {
    <[Term; 1]>::try_from(terms).map_or_else(Term::Commas, |[only]| only)
}

fn such_that(item: Term, condition: Term) -> Term {
    Term::Related(item.into(), vec![(Relation::SuchThat, condition)])
}

impl Pass<'_> {
    pub(super) fn keywords(&mut self, parts: Vec<Term>) -> Term {
        match &parts[..] {
            [item, word, clauses @ ..] if word.is_word("for") => {
                let clauses = clauses.iter().step_by(2).map(|clause| self.clause_of(clause, false));
                let clauses = commas(clauses.collect());
                such_that(self.term(item.clone()), clauses)
            }
            [word, claim] if word.is_word("not") => {
                let denial = self.claimed(claim, false);
                denial.unwrap_or_else(|| {
                    Term::Spaced(vec![word.clone(), self.operand(claim.clone())])
                })
            }
            [item, word, set] if word.is_word("not in") => {
                self.term(item.clone()).related(Relation::NotIn, self.term(set.clone()))
            }
            _ if let Some(Term::Cases(cases)) = self.cases(&parts) => {
                let case = |(value, test): (Term, Term)| match test.is_otherwise() {
                    true => Term::Spaced(vec![value, test]),
                    false => Term::Spaced(vec![value, Term::word("if"), test]),
                };
                Term::Commas(cases.into_iter().map(case).collect()).group()
            }
            _ if parts.iter().any(|part| part.is_word("++")) => {
                let part = |part: Term| match part.is_word("++") {
                    true => Term::word("followed by"),
                    false => self.operand(part),
                };
                spliced(parts.into_iter().map(part).collect())
            }
            _ => {
                // The reach of "for all" would not be seen beside an "and".
                let part = |part: Term| match part.as_builtin() {
                    Some(("all" | "any", _)) => self.operand(part),
                    _ if has_word(&part, "and") => self.term(part).group(),
                    _ => self.term(part),
                };
                Term::Spaced(parts.into_iter().map(part).collect())
            }
        }
    }

    /// `if a then x else y` as a formula by cases.
    pub(super) fn cases(&mut self, mut parts: &[Term]) -> Option<Term> {
        let mut cases = Vec::new();
        while let [word, test, _, value, _, rest @ ..] = parts
            && word.is_word("if")
        {
            cases.push((self.term(value.clone()), self.term(test.clone())));
            parts = rest;
        }
        let ([last], false) = (parts, cases.is_empty()) else { return None };
        cases.push((self.term(last.clone()), Term::word("otherwise")));
        Some(Term::Cases(cases))
    }

    /// `k ∈ {a, …, b}` as `a ≤ k ≤ b`. If `bare`, a variable over all states stands alone.
    fn clause_of(&mut self, clause: &Term, bare: bool) -> Term {
        let Term::Related(variable, rest) = clause else { return self.operand(clause.clone()) };
        let range = match &rest[..] {
            [(Relation::In, set)] if set.is_word("states") && bare => {
                return self.term((**variable).clone());
            }
            [(Relation::In, set)] if set.is_word("naturals") => Some([0.into(), Term::Infinity]),
            [(Relation::In, Term::Set(items))] if let [first, Term::Ellipsis] = &items[..] => {
                Some([first.clone(), Term::Infinity])
            }
            [(Relation::In, set)] if bare => ends(set),
            _ => None,
        };
        let between = |[first, last]: [Term; 2]| (**variable).clone().between(first, last);
        self.term(range.map_or_else(|| clause.clone(), between))
    }

    /// The clauses of a loop that say what its variables run over, and then the others.
    fn variables(&mut self, clauses: &[Term]) -> (Term, Option<Term>) {
        let is_other = |word: &Term| word.is_word("if") || word.is_word("with");
        let (variables, others) = match clauses.iter().position(is_other) {
            Some(place) => (&clauses[..place], Some(&clauses[place + 1..])),
            None => (clauses, None),
        };
        let mut list = |clauses: &[Term], bare| {
            let clause = |clause: &Term| match self.clause_of(clause, bare) {
                // A comma binds more tightly than "or".
                loose @ Term::Spaced(_) if clauses.len() > 1 => loose.group(),
                clause => clause,
            };
            commas(clauses.iter().step_by(2).map(clause).collect())
        };
        (list(variables, true), others.map(|others| list(others, false)))
    }

    /// What stands under a Σ or Π.
    pub(super) fn range(&mut self, under: Term) -> Term {
        match &under {
            Term::Spaced(clauses) if matches!(clauses[..], [Term::Related(..), ..]) => {
                let (variables, others) = self.variables(clauses);
                others.into_iter().fold(variables, such_that)
            }
            _ => self.term(under),
        }
    }

    /// The built-ins that gather a loop or a list.
    pub(super) fn gathered(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        Some(match (name, arguments) {
            ("all" | "any", [only]) => {
                let (item, clauses) = as_loop(only)?;
                let (variables, others) = self.variables(clauses);
                let word = Term::word(if name == "all" { "for all" } else { "for some" });
                let item = match self.term(item.clone()) {
                    loose @ Term::Spaced(_) if !super::words::is_claim(item) => loose.group(),
                    item => item,
                };
                let others = others.into_iter().flat_map(|others| [Term::word("with"), others]);
                Term::Spaced([item, word, variables].into_iter().chain(others).collect())
            }
            ("min" | "max", [only]) if as_loop(only).is_some() => {
                Term::Juxtaposed(vec![Term::word(name), Term::Set(vec![self.term(only.clone())])])
            }
            ("count", [only]) if let Some((item, clauses)) = as_loop(only) => {
                let under = self.range(Term::Spaced(clauses.to_vec()));
                Term::sum_over(under, Term::indicator(self.term(item.clone())))
            }
            ("count", [Term::Symbol(name) | Term::Bound(name)])
                if self.cast().random(name).is_none() =>
            {
                return None;
            }
            ("count", [Term::Tuple(events)]) => self.gathered(name, events)?,
            ("count", events) => {
                let indicator = |event| match event {
                    Term::Ellipsis => event,
                    _ => Term::indicator(event),
                };
                Term::sum(self.terms(events).into_iter().map(indicator))
            }
            ("sum", [Term::Tuple(items)]) => Term::sum(self.terms(items)),
            ("product", [Term::Tuple(items)]) => Term::product(self.terms(items)),
            ("sum" | "product", [list]) => {
                let i = self.fresh(&["i", "j", "k"], arguments);
                let body = self.term(list.clone()).subscript(i.clone()).into();
                Term::BigOperator { product: name == "product", under: i.into(), body }
            }
            _ => return None,
        })
    }
}

/// Lists one after another are one list, if each is written out.
fn spliced(parts: Vec<Term>) -> Term {
    let items = |part: &Term| match part {
        Term::Tuple(items) if !matches!(items[..], [Term::Related(..)]) => Some(items.clone()),
        _ => part.is_word("followed by").then(Vec::new),
    };
    match parts.iter().map(items).collect::<Option<Vec<_>>>() {
        Some(lists) => Term::Tuple(lists.concat()),
        None => Term::Spaced(parts),
    }
}
