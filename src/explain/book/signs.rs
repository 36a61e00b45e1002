//! The built-ins that a book writes with a sign or a letter.

use super::{Pass, is_short};
use crate::explain::names::letters::stem;
use crate::explain::prelude::*;

impl Pass<'_> {
    /// The formula for a built-in, given its arguments as the program writes them.
    pub(super) fn sign(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        if let Some(term) = self.about_paths(name, arguments) {
            return Some(term);
        }
        let reversal = || Term::word("reverse").call(arguments.to_vec());
        let fenced = |open, inner: Term, close| Term::Fenced(open, inner.into(), close);
        let mut term = |term: &Term| self.term(term.clone());
        Some(match (name, arguments) {
            ("floor", [x]) => fenced('⌊', term(x), '⌋'),
            ("ceil", [x]) => fenced('⌈', term(x), '⌉'),
            ("sqrt", [x]) => term(x).sqrt(),
            ("factorial", [n]) => Term::Juxtaposed(vec![term(n).atom(), Term::word("!")]),
            ("binomial", [n, k]) => {
                Term::Spaced(vec![term(n).atom(), Term::word("choose"), term(k).atom()]).group()
            }
            ("len", [list]) => term(list).abs(),
            ("trace", [matrix]) => Term::word("tr").call([term(matrix)]),
            ("transpose", [matrix]) => term(matrix).power(Term::word("T")),
            ("tv", [mu, nu]) => {
                let difference = term(&mu.clone().minus(nu.clone()));
                fenced('‖', difference, '‖').subscript(Term::word("TV"))
            }
            ("expect", [mu, f]) => Term::mean(Some(term(mu)), term(f), None),
            ("variance", [mu, f]) => Term::variance(Some(term(mu)), term(f), None),
            ("lazy", [k]) => term(&Term::word("identity").plus(k.clone()).over(2.into())),
            ("additive", [k, _]) if is_short(k) => term(&k.clone().plus(reversal()).over(2.into())),
            ("multiplicative", [k, _]) if is_short(k) => term(&k.clone().times(reversal())),
            ("uniform" | "identity", [_, ..]) => {
                term(&Term::word(name)).call(self.terms(arguments))
            }
            ("naturals", []) => Term::Set(vec![0.into(), 1.into(), 2.into(), Term::Ellipsis]),
            ("integers", []) => Term::word("ℤ"),
            ("limit", [k]) | ("limit_entry", [k, _, _]) => {
                let power = match self.is_continuous(k) {
                    true => self.fresh(&["t", "s"], arguments).times(k.clone()).exp(),
                    false => k.clone().power(self.fresh(&["n", "t", "m"], arguments)),
                };
                let at = &arguments[1..];
                let body = if at.is_empty() { power } else { power.call(at.to_vec()) };
                Term::Spaced(vec![Term::word("lim"), self.term(body)])
            }
            _ => return None,
        })
    }

    /// The letter for the value of a built-in, given its arguments as the book writes them.
    pub(super) fn symbol(&self, name: &str, arguments: &[Term]) -> Option<Term> {
        let letter = |choices: &[&str]| self.fresh(choices, arguments);
        // The usual letter needs no index while there is only one kernel that it could belong to.
        let of_kernel = |choices: &[&str]| {
            let (own, kernel) = (letter(choices), &arguments[0]);
            let is_clear = self.is_only(kernel) && own == Term::symbol(choices[0]);
            let indexed = || own.clone().subscript(kernel.clone());
            if is_clear {
                Some(own.clone())
            } else {
                matches!(kernel, Term::Symbol(_)).then(indexed)
            }
        };
        match (name, arguments) {
            ("stationary", _) => of_kernel(&["π", "μ", "ν", "ρ"]),
            ("fundamental", _) => of_kernel(&["Z", "Y", "W"]),
            ("spectral_gap", _) => of_kernel(&["γ", "δ"]),
            ("absolute_gap", _) => Some(of_kernel(&["γ", "δ"])?.star()),
            ("extinction_probability", [Term::Tuple(chances)]) => {
                Some(letter(&["q", "η"]).call(chances.clone()))
            }
            ("extinction_probability", [law @ Term::Symbol(_)]) => {
                Some(letter(&["q", "η"]).subscript(law.clone()))
            }
            ("kemeny", _) => of_kernel(&["κ", "η"]),
            ("period", [_, at @ ..]) => {
                let period = of_kernel(&["d", "δ"])?;
                Some(if at.is_empty() { period } else { period.call(at.to_vec()) })
            }
            ("asymptotic_variance", [_, f]) => {
                Some(of_kernel(&["σ", "s"])?.power(2.into()).call([f.clone()]))
            }
            ("mixing_time", [kernel, distance]) => {
                let time = Term::symbol("t").subscript(Term::word("mix"));
                let kernel = (!self.is_only(kernel)).then(|| kernel.clone());
                Some(time.call(kernel.into_iter().chain([distance.clone()])))
            }
            ("stopped", [kernel @ Term::Symbol(own), goal])
                if self.cast().named.keys().all(|name| name == own || stem(name) != own) =>
            {
                Some(kernel.clone().subscript(goal.clone()))
            }
            ("jump_chain", _) => of_kernel(&["J", "Π"]),
            ("reverse", [kernel, _]) => Some(kernel.clone().star()),
            ("gibbs", [target, place]) => {
                let update = letter(&["G", "H", "J", "M"]).subscript(place.clone());
                let is_clear = !self.cast().has_several_targets;
                Some(if is_clear { update } else { update.power(target.clone()) })
            }
            ("identity", _) => Some(letter(&["I", "Id"])),
            ("uniform", _) => Some(letter(&["u", "υ"])),
            ("point", [state]) => Some(letter(&["δ", "e"]).subscript(state.clone())),
            ("states", _) => Some(letter(&["S", "Ω", "E"])),
            _ => None,
        }
    }

    /// An entry of a vector or matrix that has a sign of its own.
    pub(super) fn entry(&mut self, term: &Term) -> Option<Term> {
        let Term::Call(array, at) = term else { return None };
        let array = if let Term::Group(inner) = &**array { inner } else { array };
        if let Term::Power(kernel, steps) = &**array {
            return Some(
                self.transition(kernel, steps, at)
                    .unwrap_or_else(|| self.term((**array).clone()).call(self.terms(at))),
            );
        }
        let state = || if let [only] = &at[..] { only.clone() } else { Term::Tuple(at.clone()) };
        match (array.as_builtin()?, &at[..]) {
            ((name @ ("hitting_probability" | "hitting_time" | "visits"), [k, goal]), _) => {
                self.sign(name, &[k.clone(), state(), goal.clone()])
            }
            ((name @ ("visits" | "limit"), [k]), [i, j]) => {
                let name = if name == "limit" { "limit_entry" } else { name };
                self.sign(name, &[k.clone(), i.clone(), j.clone()])
            }
            _ => None,
        }
    }

    /// p₁₂⁽³⁾, where each state is one digit, and p can mean nothing else. Only a statement brings it in.
    fn transition(&mut self, kernel: &Term, steps: &Term, at: &[Term]) -> Option<Term> {
        let (Term::Symbol(name), [_, _]) = (kernel, at) else { return None };
        let (log, letter) =
            (self.names.log, self.fresh(&["p"], &[at, std::slice::from_ref(steps)].concat()));
        let is_single = |term: &Term| term.to_string().chars().count() == 1;
        let is_digit = |state: Term| matches!(state, Term::Number(_)) && is_single(&state);
        let fits = letter == Term::symbol("p")
            && (1..=10).contains(&log.space().len())
            && log.space().states().all(|state| is_digit(Term::state(log.space(), state)))
            && at.iter().all(is_single)
            && !(self.in_working && self.is_new("p_ij"))
            && (name == "P" || self.is_only(kernel))
            && log.fact(*self.cast().named.get(name)?).is_ok_and(|fact| fact.is_kernel());
        if !fits {
            return None;
        }
        let entry = |at, n: Term| letter.clone().subscript(Term::Juxtaposed(at)).power(n.group());
        let ((i, j), n) = (self.names.state_letters(), self.names.time_letter());
        let power = self.term(kernel.clone()).power(n.clone());
        self.note("p_ij", entry(vec![i.clone(), j.clone()], n).equals(power.call([i, j])).into());
        Some(entry(self.terms(at), self.term(steps.clone())))
    }
}
