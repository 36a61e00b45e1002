//! The built-ins that a book puts in words. `{0}` is the first argument.

use super::Pass;
use crate::derivation::Phrase;
use crate::explain::prelude::*;

/// A claim, and its denial.
const CLAIMS: &[(&str, &str, &str)] = &[
    ("invariant", "{1} is invariant for {0}", "{1} is not invariant for {0}"),
    (
        "detailed_balance",
        "{1} and {0} are in detailed balance",
        "{1} and {0} are not in detailed balance",
    ),
    (
        "reversible",
        "{0} is reversible with respect to {1}",
        "{0} is not reversible with respect to {1}",
    ),
    ("irreducible", "{0} is irreducible", "{0} is not irreducible"),
    ("aperiodic", "{0} is aperiodic", "{0} is not aperiodic"),
    ("ergodic", "{0} is ergodic", "{0} is not ergodic"),
    ("regular", "{0} is regular", "{0} is not regular"),
    ("converges", "the powers of {0} converge", "the powers of {0} do not converge"),
    ("doubly_stochastic", "{0} is doubly stochastic", "{0} is not doubly stochastic"),
    ("lumpable", "{0} is lumpable by {1}", "{0} is not lumpable by {1}"),
];

/// What a value is called, by the name of its built-in and the number of its arguments.
fn called(name: &str, arguments: usize) -> Option<(&'static str, &'static str)> {
    let plural = |words| Some((words, " are "));
    let words = match (name, arguments) {
        ("classes", 1) => return plural("the communicating classes of {0}"),
        ("closed_classes", 1) => return plural("the closed classes of {0}"),
        ("transient", 1) => return plural("the transient states of {0}"),
        ("recurrent", 1) => return plural("the recurrent states of {0}"),
        ("positive_recurrent", 1) => return plural("the positive recurrent states of {0}"),
        ("null_recurrent", 1) => return plural("the null recurrent states of {0}"),
        ("eigenvalues" | "characteristic_polynomial", 1) => {
            return plural("the eigenvalues of {0}");
        }
        ("invariant_distributions", 1) => {
            return plural("the invariant distributions on the closed classes of {0}");
        }
        ("period", 1) => "the period of {0}",
        ("period", 2) => "the period of state {1} under {0}",
        ("stationary", 1) => "the stationary distribution of {0}",
        ("mixing_time", 2) => "the time for {0} to mix to within {1}",
        ("fundamental", 1) => "the fundamental matrix of {0}",
        ("spectral_gap", 1) => "the spectral gap of {0}",
        ("absolute_gap", 1) => "the absolute spectral gap of {0}",
        ("extinction_probability", 1) => "the chance of extinction with the offspring law {0}",
        ("kemeny", 1) => "Kemeny’s constant of {0}",
        ("asymptotic_variance", 2) => "the asymptotic variance of {1} under {0}",
        ("visits", 1) => "the matrix of mean numbers of visits under {0}",
        ("identity", 0) => "the identity matrix",
        ("stopped", 2) => "the chain {0} stopped at {1}",
        ("jump_chain", 1) => "the jump chain of {0}",
        ("uniformized", 2) => "the chain {0} uniformised at rate {1}",
        ("lump", 2) => "the matrix {0} lumped by {1}",
        ("reverse", 2) => "the time reversal of {0} with respect to {1}",
        ("additive", 2) => "the additive reversiblization of {0} with respect to {1}",
        ("multiplicative", 2) => "the multiplicative reversiblization of {0} with respect to {1}",
        ("return_probability", 2) => "the chance of a return to {1} under {0}",
        ("return_time", 2) => "the mean time of a return to {1} under {0}",
        ("metropolis", 2) => "the Metropolis–Hastings chain for {1} with proposal {0}",
        ("barker", 2) => "Barker’s chain for {1} with proposal {0}",
        ("gibbs", 2) => "the Gibbs update of coordinate {1} for {0}",
        ("uniform", 0) => "the uniform distribution",
        ("point", 1) => "the point mass at {0}",
        ("marginal", 2) => "the law of {1} under {0}",
        ("flow", 2) => "the flow of {0} under {1}",
        ("normalize", 1) => "the normalisation of {0}",
        ("fit", 1..) => "the transition matrix fitted to {0}",
        ("update", 3) => "the state that follows {1} under {0} on the draw {2}",
        ("trajectory", 3) => "the path of {0} from {1} on the draws {2}",
        ("permutations", 1) => "the set of orderings of {0}",
        ("states", 0) => "the set of states",
        _ => return None,
    };
    Some((words, " is "))
}

/// Values that are described, but not named.
fn described(name: &str, arguments: usize) -> Option<&'static str> {
    Some(match (name, arguments) {
        ("set", 3) => "{0} with {2} in place {1}",
        ("swap", 3) => "{0} with places {1} and {2} exchanged",
        ("insert", 3) => "{0} with {2} put in at place {1}",
        ("remove", 2) => "{0} without place {1}",
        ("chance", 1) => "a toss with probability {0} succeeds",
        ("union", 2) => "{0} together with {1}",
        ("without", 2) => "{0} without {1}",
        ("round", 2) => "{0} to {1} d.p.",
        ("count", 1) => "the number of true items of {0}",
        ("all", 1) => "every item of {0} holds",
        ("any", 1) => "some item of {0} holds",
        _ => return None,
    })
}

/// The claim that a built-in makes, or its denial.
pub fn claim(name: &str, arguments: &[Term], holds: bool) -> Option<Sentence> {
    let &(_, claim, denial) = CLAIMS.iter().find(|row| row.0 == name)?;
    filled(if holds { claim } else { denial }, arguments)
}

pub fn is_claim(term: &Term) -> bool {
    let is_listed = |name| ["all", "any"].contains(&name) || CLAIMS.iter().any(|row| row.0 == name);
    term.as_builtin().is_some_and(|(name, _)| is_listed(name))
}

fn filled(template: &str, arguments: &[Term]) -> Option<Sentence> {
    let mut pieces = template.split(['{', '}']);
    let mut sentence = Sentence::from(pieces.next()?);
    while let Some(place) = pieces.next() {
        let argument = arguments.get(place.parse::<usize>().ok()?)?;
        let argument =
            if argument.is_loose() { argument.clone().group() } else { argument.clone() };
        sentence = sentence![sentence, argument, pieces.next()?];
    }
    Some(sentence)
}

/// Words, to stand within a formula.
pub(super) fn spaced(sentence: Sentence) -> Term {
    let part = |phrase| match phrase {
        Phrase::Words(words) => Term::word(words.trim()),
        Phrase::Math(term) => term,
    };
    Term::Spaced(sentence.0.into_iter().map(part).collect())
}

/// A formula, with the words at its top level set as the words of a sentence.
pub fn prose(term: Term) -> Sentence {
    let is_sign = |part: &Term| ["lim", "mod", "≈"].iter().any(|sign| part.is_word(sign));
    let parts = match term {
        Term::Spaced(parts) if !parts.iter().any(is_sign) => parts,
        _ => return term.into(),
    };
    // A comma shows where one claim in words ends and the next begins.
    let has_words = parts.iter().any(|part| matches!(part, Term::Spaced(_)));
    parts.into_iter().fold(Sentence::default(), |all, part| {
        let is_joint = has_words && (part.is_word("and") || part.is_word("or"));
        let gap = if is_joint {
            ", "
        } else if all.is_empty() {
            ""
        } else {
            " "
        };
        sentence![all, gap, if let Term::Word(word) = part { word.into() } else { prose(part) }]
    })
}

/// The value of a built-in, as a book speaks of it.
pub struct Noun {
    pub words: Sentence,
    verb: &'static str,
    pub symbol: Option<Term>,
}

impl Pass<'_> {
    pub(super) fn noun(&mut self, term: &Term) -> Option<Noun> {
        let (name, arguments) = term.as_builtin().filter(|_| !self.book.verbatim)?;

        let (template, verb) = match (name, arguments) {
            ("visits", [rates]) if self.is_continuous(rates) => {
                ("the matrix of mean times spent in each state under {0}", " is ")
            }
            _ => called(name, arguments.len())?,
        };
        let mut arguments: Vec<_> = arguments.iter().map(|x| self.finished(x.clone())).collect();
        if name == "fit" && arguments.len() > 1 {
            arguments = vec![Term::Commas(arguments)];
        }
        let (words, symbol) = (filled(template, &arguments)?, self.symbol(name, &arguments));
        Some(Noun { words, verb, symbol })
    }

    /// A built-in within a formula: its sign, or else its letter, or else words.
    pub(super) fn builtin(&mut self, term: &Term) -> Option<Term> {
        let (name, arguments) = term.as_builtin()?;
        if let Some(sign) = self.sign(name, arguments).or_else(|| self.gathered(name, arguments)) {
            return Some(sign);
        }
        if let Some(Noun { words, verb, symbol }) = self.noun(term) {
            let Some(symbol) = symbol else { return Some(spaced(words)) };
            // One sentence defines all that differ only in their last index.
            let (general, words) = match (name, arguments) {
                ("gibbs" | "point", [others @ .., _]) => {
                    let index = self.fresh(&["i", "j", "x"], others);
                    let noun = self.noun(&Term::word(name).call([others, &[index]].concat()))?;
                    (noun.symbol?, noun.words)
                }
                _ => (symbol.clone(), words),
            };
            self.note(&general, sentence![&general, verb, words]);
            return Some(symbol);
        }
        if let Some(template) = described(name, arguments.len()) {
            return filled(template, &self.terms(arguments)).map(spaced);
        }
        self.claimed(term, true)
    }

    pub(super) fn claimed(&mut self, term: &Term, holds: bool) -> Option<Term> {
        let (name, arguments) = term.as_builtin().filter(|_| is_claim(term))?;
        let arguments = self.terms(arguments);
        let within =
            arguments.get(2).map(|share| sentence![" to within a relative tolerance of ", share]);
        Some(spaced(claim(name, &arguments, holds)?.and(within.unwrap_or_default())))
    }

    /// `recurrent(K) = states` as "every state of K is recurrent".
    pub(super) fn kind_of_all(&mut self, term: &Term) -> Option<Sentence> {
        let Term::Related(set, rest) = term else { return None };
        let (
            name @ ("transient" | "recurrent" | "positive_recurrent" | "null_recurrent"),
            [kernel],
        ) = set.as_builtin().filter(|_| !self.book.verbatim)?
        else {
            return None;
        };
        let which = match &rest[..] {
            [(Relation::Equal, all)] if all.is_word("states") => "every",
            [(Relation::NotEqual, all)] if all.is_word("states") => "not every",
            [(Relation::Equal, Term::Set(none))] if none.is_empty() => "no",
            [(Relation::NotEqual, Term::Set(none))] if none.is_empty() => "some",
            _ => return None,
        };
        let kernel = self.operand(kernel.clone());
        Some(sentence![
            format!("{which} state of "),
            kernel,
            format!(" is {}", name.replace('_', " "))
        ])
    }

    /// `period(K) = 2` as "the period of K is 2", and `Z = fundamental(K)` as "Z is the …".
    pub(super) fn equation_in_words(&mut self, term: &Term) -> Option<Sentence> {
        if let Some(words) = self.kind_of_all(term) {
            return Some(words);
        }
        let Term::Related(first, rest) = term else { return None };
        let (name, noun, rest) = match (&**first, &rest[..]) {
            (_, [(Relation::Equal | Relation::Approximately, _), ..])
                if let Some(noun) = self.noun(first) =>
            {
                (None, noun, &rest[..])
            }
            (
                Term::Symbol(_) | Term::Subscript(..) | Term::Star(_),
                [(Relation::Equal, call), rest @ ..],
            ) => (Some((**first).clone()), self.noun(call)?, rest),
            _ => return None,
        };
        let is_array =
            matches!(rest, [(_, Term::Tuple(_) | Term::Matrix { .. } | Term::Cases(_)), ..]);
        let name = name.or(noun.symbol.filter(|_| is_array));
        self.defined.extend(name.as_ref().map(Term::to_string));
        let (about, value) = match (name, rest) {
            (Some(name), []) => return Some(sentence![name, " is ", noun.words]),
            (Some(name), _) => ("", Term::Related(name.into(), rest.to_vec())),
            (None, [(sign, value), rest @ ..]) => (
                if *sign == Relation::Equal { "" } else { "about " },
                rest.iter().cloned().fold(value.clone(), |all, (sign, x)| all.related(sign, x)),
            ),
            (None, []) => return None,
        };
        Some(sentence![noun.words, noun.verb, about, self.clause(value.into())])
    }
}
