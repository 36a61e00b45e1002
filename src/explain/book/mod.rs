//! The book's notation. Arguments are written in the program's terms, such as
//! `hitting_time(K, 2, A)`. One last pass rewrites them, and defines each symbol at its first use.

mod cast;
pub mod decimals;
mod loops;
mod minus;
mod paths;
mod signs;
pub mod words;

use super::prelude::*;
use crate::derivation::{Derivation, Instruction, Phrase, Step};
use crate::number::symbolic::Variable;
use cast::Cast;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::mem::take;

#[derive(Default)]
pub struct Book {
    /// Whether built-ins keep their names. Only questions are then rewritten.
    pub verbatim: bool,
    pub hidden: FxHashMap<String, Hidden>,
    /// The symbols that the reader has been told of.
    defined: FxHashSet<String>,
    cast: OnceCell<Cast>,
    /// The parameters that may exceed 1.
    large: OnceCell<Vec<Variable>>,
}

/// What is printed for a name whose declaration is not.
pub enum Hidden {
    /// The number, and how it is written.
    Value(Scalar, Term),
    /// The name, which this clause explains.
    Explained(Sentence),
}

impl Book {
    /// Rewrites an item, and opens it with the meanings of its new symbols.
    pub fn derivation(&mut self, names: &Names, derivation: Derivation) -> Derivation {
        let mut pass = Pass::new(self, names);
        let mut derivation = pass.derivation(derivation);
        let Pass { notes, defined, .. } = pass;
        self.defined.extend(defined);
        let new = notes.into_iter().filter(|(symbol, _)| self.defined.insert(symbol.clone()));
        let meanings = Sentence::joined(new.map(|(_, meaning)| meaning), "; ");
        if !meanings.is_empty() {
            derivation.steps.insert(0, Step::Say(sentence!["Here ", meanings, "."]));
        }
        derivation
    }

    pub fn headline(&self, names: &Names, headline: Sentence) -> Sentence {
        Pass::new(self, names).headline(headline)
    }

    pub fn term(&self, names: &Names, term: Term) -> Term {
        Pass::new(self, names).finished(term)
    }

    /// The letter that a headline gives to the value of a built-in, if it gives one.
    pub fn letter(&self, names: &Names, written: &Term) -> Option<Term> {
        Pass::new(self, names).noun(written)?.symbol
    }

    pub fn note_defined(&mut self, name: &str) {
        self.defined.insert(name.to_owned());
    }
}

/// Whether a term may be written twice. Longer ones could nest, and double at each level.
fn is_short(term: &Term) -> bool {
    term.to_string().chars().count() <= 2 * DOZEN
}

/// The rewriting of one item.
struct Pass<'p> {
    book: &'p Book,
    names: &'p Names<'p>,
    /// The symbols that it uses, each with a clause that says what it means.
    notes: Vec<(String, Sentence)>,
    /// The symbols that its own sentences define.
    defined: Vec<String>,
    /// Whether its headline is done.
    in_working: bool,
    /// Whether this is the meaning of a hidden name, which keeps within its line.
    in_note: bool,
}

impl<'p> Pass<'p> {
    fn new(book: &'p Book, names: &'p Names<'p>) -> Self {
        Self {
            book,
            names,
            notes: Vec::new(),
            defined: Vec::new(),
            in_working: false,
            in_note: false,
        }
    }

    fn cast(&self) -> &'p Cast {
        self.book.cast.get_or_init(|| Cast::new(self.names.log))
    }

    fn is_only(&self, kernel: &Term) -> bool {
        self.cast().is_only(self.names.log, kernel)
    }

    fn is_continuous(&self, chain: &Term) -> bool {
        self.cast().is_continuous(self.names.log, chain)
    }

    fn is_new(&self, symbol: &str) -> bool {
        !self.book.defined.contains(symbol) && self.notes.iter().all(|(own, _)| own != symbol)
    }

    fn note(&mut self, symbol: impl ToString, meaning: Sentence) {
        let symbol = symbol.to_string();
        if self.is_new(&symbol) {
            self.notes.push((symbol, meaning));
        }
    }

    /// The first of these letters that neither the file nor these terms use.
    fn fresh(&self, choices: &[&str], terms: &[Term]) -> Term {
        let used: Vec<_> = terms.iter().flat_map(Term::symbols).collect();
        self.names.letter_unless(choices, |letter| used.iter().any(|name| name == letter))
    }

    fn derivation(&mut self, Derivation { headline, steps }: Derivation) -> Derivation {
        let headline = self.headline(headline);
        self.in_working = true;
        Derivation { headline, steps: steps.into_iter().filter_map(|s| self.step(s)).collect() }
    }

    /// `None` if nothing is left of a step but `x = x`.
    fn step(&mut self, step: Step) -> Option<Step> {
        Some(match step {
            Step::Say(sentence) => Step::Say(self.sentence(sentence)),
            Step::Display(Term::Related(name, rest))
                if let [(Relation::Equal, value)] = &rest[..]
                    && let (Term::Symbol(_), Some(noun)) = (&*name, self.noun(value)) =>
            {
                Step::Say(sentence![*name, " is ", noun.words, "."])
            }
            Step::Display(term) => Step::Display(self.finished(term)),
            Step::Algorithm(lines) => {
                let line =
                    |own: Instruction| Instruction { words: self.formulas(own.words), ..own };
                Step::Algorithm(lines.into_iter().map(line).collect())
            }
            Step::Part(part) => Step::Part(self.derivation(part)),
            Step::Equations { label, equations } => {
                let reworded = |equation: Equation| equation.reworded(|side| self.finished(side));
                let equations: Vec<_> = equations.into_iter().filter_map(reworded).collect();
                let label = (!equations.is_empty()).then(|| self.formulas(label))?;
                Step::Equations { label, equations }
            }
            Step::Table { header, rows } => {
                let mut cells = |row: Vec<_>| row.into_iter().map(|c| self.formulas(c)).collect();
                Step::Table { header: cells(header), rows: rows.into_iter().map(cells).collect() }
            }
        })
    }

    fn formulas(&mut self, sentence: Sentence) -> Sentence {
        let phrase = |phrase| match phrase {
            Phrase::Math(term) => Phrase::Math(self.finished(term)),
            words => words,
        };
        Sentence(sentence.0.into_iter().map(phrase).collect())
    }

    fn headline(&mut self, mut headline: Sentence) -> Sentence {
        let opening = match headline.0.first() {
            Some(Phrase::Math(term)) => self.equation_in_words(term),
            _ => None,
        };
        let Some(opening) = opening else { return self.sentence(headline) };
        headline.0.remove(0);
        opening.capitalised().and(self.clause(headline))
    }

    fn sentence(&mut self, sentence: Sentence) -> Sentence {
        let opens_with_term = matches!(sentence.0.first(), Some(Phrase::Math(_)));
        let sentence = self.clause(sentence);
        if opens_with_term { sentence.capitalised() } else { sentence }
    }

    /// A built-in that stands alone among words is put in words too.
    fn clause(&mut self, clause: Sentence) -> Sentence {
        let (mut whole, mut before) = (Sentence::default(), None);
        let mut phrases = clause.0.into_iter().peekable();
        while let Some(phrase) = phrases.next() {
            // "The stationary distribution of K and K are …" would be misread.
            let is_paired = matches!(phrases.peek(), Some(Phrase::Words(next)) if next == " and ");
            whole = match phrase {
                Phrase::Words(words) => whole.and(words),
                Phrase::Math(term) if !is_paired && let Some(noun) = self.noun(&term) => {
                    let named = noun.symbol.filter(|symbol| before.as_ref() == Some(symbol));
                    self.defined.extend(named.map(|symbol| symbol.to_string()));
                    whole.and(noun.words)
                }
                Phrase::Math(term) => {
                    before = matches!(term, Term::Symbol(_) | Term::Subscript(..) | Term::Star(_))
                        .then(|| term.clone());
                    let term = self.finished(term);
                    whole.and(if self.book.verbatim { term.into() } else { words::prose(term) })
                }
            };
        }
        whole
    }

    fn finished(&mut self, term: Term) -> Term {
        let large = self.book.large.get_or_init(|| minus::large(self.names.log.domain()));
        let term = minus::absorbed(self.term(term), large);
        if self.names.in_decimals { decimals::kept(term, self.names.detail) } else { term }
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.term(term.clone())).collect()
    }

    fn term(&mut self, term: Term) -> Term {
        if let Some(question) = self.question(&term) {
            return question;
        }
        if self.book.verbatim {
            return term.map_parts(|part| self.term(part));
        }
        if let Some(rewritten) = self.builtin(&term).or_else(|| self.entry(&term)) {
            return rewritten;
        } else if let Some(words) = self.kind_of_all(&term) {
            return words::spaced(words);
        }
        match term {
            Term::Sum(_) if let Some((value, true)) = self.hidden_sum(&term) => value.into(),
            Term::Bound(name) => Term::Symbol(name),
            Term::Symbol(name) => self.name(name),
            Term::Spaced(parts) => self.keywords(parts),
            Term::BigOperator { product, under, body } => {
                let body = self.operand(*body).into();
                Term::BigOperator { product, under: self.range(*under).into(), body }
            }
            Term::Related(first, rest) => self.relation(*first, rest),
            Term::Call(head, arguments) => {
                let head = if let Term::Word(_) = *head { *head } else { self.term(*head) };
                paths::with_commas(head.call(self.terms(&arguments)))
            }
            Term::Subscript(list, places)
                if let Some(ends) = loops::ends(&places)
                    && is_short(&list) =>
            {
                let list = self.term(*list);
                let [first, last] = ends.map(|end| list.clone().subscript(self.term(end)));
                Term::Tuple(vec![first, Term::Ellipsis, last])
            }
            Term::Group(inner) => match self.term(*inner) {
                group @ Term::Group(_) => group,
                inner => inner.group(),
            },
            Term::Sum(_) => term.map_parts(|part| self.operand(part)),
            Term::Square(_) => paths::with_commas(term.map_parts(|part| self.term(part))),
            _ => term.map_parts(|part| self.term(part)),
        }
    }

    /// A term, in brackets if it has become one that needs them.
    fn operand(&mut self, term: Term) -> Term {
        let (was_loose, term) = (term.is_loose(), self.term(term));
        if term.is_loose() && !was_loose { term.group() } else { term }
    }

    /// The value of a sum such as `1 − p` in numbers and hidden numbers, and whether any is hidden.
    fn hidden_sum(&self, term: &Term) -> Option<(Scalar, bool)> {
        match term {
            Term::Number(number) => Some((number.clone(), false)),
            Term::Symbol(name) if let Hidden::Value(number, _) = self.book.hidden.get(name)? => {
                Some((number.clone(), true)).filter(|_| !number.is_symbolic())
            }
            Term::Negative(size) => self.hidden_sum(size).map(|(size, any)| (-&size, any)),
            Term::Sum(terms) => terms.iter().try_fold((Scalar::ZERO, false), |(sum, any), term| {
                self.hidden_sum(term).map(|(value, is_hidden)| (&sum + &value, any || is_hidden))
            }),
            _ => None,
        }
    }

    fn name(&mut self, name: String) -> Term {
        match self.book.hidden.get(&name) {
            Some(Hidden::Value(_, value)) => return value.clone(),
            Some(Hidden::Explained(meaning)) if self.is_new(&name) => {
                // Its meaning mentions the name itself, which must by then be noted.
                let place = self.notes.len();
                self.notes.push((name.clone(), Sentence::default()));
                self.defined.extend(self.kernel_of_chain(&name));
                let in_note = std::mem::replace(&mut self.in_note, true);
                self.notes[place].1 = self.clause(meaning.clone());
                self.in_note = in_note;
            }
            _ => {}
        }
        Term::Symbol(name)
    }

    fn relation(&mut self, first: Term, mut rest: Vec<(Relation, Term)>) -> Term {
        if let [(Relation::Equal | Relation::Proportional, side)] = &mut rest[..]
            && let Some(defined) = self.definition(&first, side)
        {
            *side = defined;
            return Term::Related(self.term(first).into(), rest);
        }
        let is_bar = matches!(rest[0..], [(Relation::Given, _)]);
        let mut side = |term: Term| match !is_bar && words::is_claim(&term) {
            true => self.term(term).group(),
            false => self.term(term),
        };
        let first = side(first);
        let rest = take(&mut rest).into_iter().map(|(sign, term)| (sign, side(term)));
        Term::Related(first.into(), rest.collect())
    }

    /// The right side of a definition, where that has a form of its own.
    fn definition(&mut self, left: &Term, right: &Term) -> Option<Term> {
        match (left, right) {
            (Term::Symbol(_) | Term::Call(..), Term::Spaced(parts)) if !self.in_note => {
                self.cases(parts)
            }
            (Term::Symbol(_), _) => self.first_time(right),
            _ => None,
        }
    }
}
