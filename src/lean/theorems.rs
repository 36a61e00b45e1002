//! Writes definitions and theorems. Numbers are left to Lean's kernel, which computes with them.

use super::Reason;
use super::algebra::Algebra;
use super::claims::{Failure, Part};
use super::subjects::{self, Subject};
use crate::chain::{Matrix, State};
use crate::number::Scalar;
use crate::proof::{Log, Time};
use itertools::Itertools;

const BY_COMPUTING: &str = "(by decide +kernel)";

/// With parameters Lean unfolds the lists slowly. This many states may have four moves each.
const MAX_SYMBOLIC_STATES: usize = 256;

/// A kernel or distribution in the export.
pub struct Defined {
    name: String,
    subject: Subject,
    /// The name of the theorem that it is one.
    theorem: String,
}

pub struct Writer<'a> {
    log: &'a Log,
    algebra: Algebra,
    definitions: String,
    theorems: String,
    pub has_rates: bool,
}

impl<'a> Writer<'a> {
    pub fn new(log: &'a Log, algebra: Algebra) -> Self {
        Self { log, algebra, definitions: String::new(), theorems: String::new(), has_rates: false }
    }

    pub fn has_parameters(&self) -> bool {
        !self.algebra.notation.parameters.is_empty()
    }

    pub fn text(&self) -> String {
        let sections = [
            ("The parameters", &self.algebra.domain),
            ("The chain", &self.definitions),
            ("Steps of the proofs", &self.algebra.lemmas),
            ("Theorems", &self.theorems),
        ];
        let filled = sections.iter().filter(|(_, text)| !text.is_empty());
        filled.map(|(title, text)| format!("/-! ## {title} -/\n\n{text}")).collect()
    }

    /// Defines a kernel or distribution, with the theorem that it is one.
    pub fn define(&mut self, name: String, subject: Subject) -> Result<Defined, Reason> {
        let (rows, arguments) = (subject.rows(), self.algebra.notation.arguments());
        let size = self.log.space().len().max(rows.iter().map(Vec::len).sum::<usize>() / 4);
        let (binders, field) = match self.has_parameters() {
            true if size > MAX_SYMBOLIC_STATES => return Err(Reason::TooLarge),
            true => (format!(" ({} : 𝔽)", arguments.trim_start()), "𝔽"),
            false => (String::new(), "Rat"),
        };
        let definition = subject.definition(self.log, field, &mut self.algebra.notation)?;
        let (property, proofs) = match &subject {
            Subject::Chain(Time::Continuous, rates) => {
                self.has_rates = true;
                let states = rates.states().collect_vec();
                let signs = self.each(&states, |this, &from| this.signs_of_rates(rates, from))?;
                let sums = self.each(&rows, |this, row| this.sum(row, 0))?;
                ("Generator", [self.sizes().into(), signs, sums])
            }
            Subject::Chain(Time::Steps, _) => {
                let signs = self.each(&rows, |this, row| this.signs(row))?;
                let sums = self.each(&rows, |this, row| this.sum(row, 1))?;
                ("Stochastic", [self.sizes().into(), signs, sums])
            }
            Subject::Distribution(_) => {
                ("Distribution", ["rfl".into(), self.signs(&rows[0])?, self.sum(&rows[0], 1)?])
            }
        };
        let denominators = self.algebra.denominators(rows.iter().flatten())?;

        self.definitions += &format!("def {name}{binders} : {definition}\n");
        let (lemma, statement) = (property.to_lowercase(), applied(&name, &arguments));
        let theorem = self.algebra.names.theorem(&[&name], &lemma);
        self.for_all(&theorem, &format!("{property} {statement}"), &by(&lemma, &proofs));
        if let Some((statement, proof)) = denominators {
            let theorem = self.algebra.names.theorem(&[&name], "denominators");
            self.for_all(&theorem, &statement, &proof);
        }
        Ok(Defined { name, subject, theorem })
    }

    /// Proves or refutes one claim about a kernel and a distribution, which may be known to be in
    /// detailed balance.
    pub fn claim(
        &mut self,
        part: &Part,
        [k, pi]: [&Defined; 2],
        balanced: bool,
        written: &str,
    ) -> Result<(), Reason> {
        let (&Subject::Chain(time, ref kernel), Subject::Distribution(masses)) =
            (&k.subject, &pi.subject)
        else {
            return Err(Reason::NotFinite);
        };
        let (property, lemma, leak) = match time {
            Time::Steps => ("Invariant", "invariant", "leak"),
            Time::Continuous => ("GlobalBalance", "global_balance", "imbalance"),
        };
        let proof = match &part.failure {
            Some(failure) => refutation(failure, leak),
            None if part.balance => self.balance(kernel, masses)?,
            // Balance needs fewer cases: a pair of flows has few `min`s and `if`s, an inflow many.
            None if balanced && self.has_parameters() => {
                let (rows, balance) =
                    (format!("({} admissible)", k.theorem), self.balance(kernel, masses)?);
                by(&format!("{lemma}_of_balance"), &[rows, format!("({balance})")])
            }
            None => {
                let sums = self.each(&subjects::inflows(kernel, time, masses), |this, sum| {
                    this.algebra.equation(sum)
                })?;
                by(lemma, &[self.sizes().into(), sums])
            }
        };
        let (property, name) = match part.balance {
            true => ("DetailedBalance", "detailed_balance"),
            false => (property, "invariant"),
        };
        let about =
            |at: &str| format!("{property} {} {}", applied(&k.name, at), applied(&pi.name, at));
        let name = format!("{}{name}", if part.failure.is_some() { "not_" } else { "" });
        let name = self.algebra.names.theorem(&[&k.name, &pi.name], &name);
        self.theorems += &format!("-- {written}\n");
        match part.failure.as_ref().map(|failure| self.algebra.at(&failure.point)) {
            None => self.for_all(&name, &about(&self.algebra.notation.arguments()), &proof),
            Some(at) if at.is_empty() => self.theorem(&name, &format!("¬ {}", about("")), &proof),
            Some(at) => {
                let proof = format!("⟨by unfold Admissible; decide +kernel, {proof}⟩");
                self.theorem(&name, &format!("Admissible{at} ∧ ¬ {}", about(&at)), &proof);
            }
        }
        Ok(())
    }

    fn balance(&mut self, kernel: &Matrix, masses: &[Scalar]) -> Result<String, Reason> {
        let row = |this: &mut Self, &i: &State| {
            let moves = kernel.successors(i).collect_vec();
            this.each(&moves, |this, &j| this.pair(kernel, masses, i, j))
        };
        let pairs = self.each(&kernel.states().collect_vec(), row)?;
        Ok(by("balance", &[self.sizes().into(), pairs]))
    }

    /// That the flow from i to j, which is listed, is the flow back. Both moves share one lemma.
    fn pair(
        &mut self,
        kernel: &Matrix,
        masses: &[Scalar],
        i: State,
        j: State,
    ) -> Result<String, Reason> {
        let flow = |from, to| subjects::flow(kernel, masses, from, to);
        Ok(match kernel.id(j, i) {
            None => format!(
                "Sparse.one_way {}",
                self.algebra.equation(&[flow(i, j), (&Scalar::ZERO).into()])?
            ),
            Some(_) if flow(i, j) == flow(j, i) => "Sparse.pair rfl".into(),
            Some(_) => {
                let same =
                    self.algebra.equation(&[flow(i.min(j), i.max(j)), flow(i.max(j), i.min(j))])?;
                format!("Sparse.pair {same}{}", if i < j { "" } else { ".symm" })
            }
        })
    }

    fn signs(&mut self, row: &[Scalar]) -> Result<String, Reason> {
        self.each(row, |this, entry| this.algebra.nonnegative(entry))
    }

    /// That each entry of a row is on the diagonal, or is not negative.
    fn signs_of_rates(&mut self, rates: &Matrix, from: State) -> Result<String, Reason> {
        self.each(&rates.row(from).collect_vec(), |this, &(to, rate)| match to == from {
            true => Ok("Or.inl rfl".into()),
            false => Ok(format!("Or.inr ({})", this.algebra.nonnegative(rate)?)),
        })
    }

    fn sum(&mut self, row: &[Scalar], total: i64) -> Result<String, Reason> {
        match self.has_parameters() {
            true => self.algebra.equation(&subjects::sums_to(row, total)),
            false => Ok(BY_COMPUTING.into()),
        }
    }

    /// A proof that the lists have one item for each state.
    fn sizes(&self) -> &'static str {
        if self.has_parameters() { "⟨rfl, rfl⟩" } else { BY_COMPUTING }
    }

    /// A proof of `Sparse.Each`: with parameters, one for each item.
    fn each<T>(
        &mut self,
        items: &[T],
        prove: impl Fn(&mut Self, &T) -> Result<String, Reason>,
    ) -> Result<String, Reason> {
        if !self.has_parameters() {
            return Ok(BY_COMPUTING.into());
        }
        let proofs = items.iter().map(|item| Ok(prove(self, item)? + ", "));
        Ok(format!("⟨{}trivial⟩", proofs.collect::<Result<String, Reason>>()?))
    }

    /// A theorem about all admissible values of any parameters.
    fn for_all(&mut self, name: &str, statement: &str, proof: &str) {
        let binders = if self.has_parameters() { self.algebra.binders() } else { String::new() };
        self.theorem(&format!("{name}{binders}"), statement, proof);
    }

    fn theorem(&mut self, head: &str, statement: &str, proof: &str) {
        self.theorems += &format!("theorem {head} : {statement} :=\n  {proof}\n\n");
    }
}

fn refutation(failure: &Failure, leak: &str) -> String {
    match failure.states[..] {
        [i, j] => format!("fun balance => absurd (balance {i} {j}) {BY_COMPUTING}"),
        _ => format!("Sparse.{leak} {} {BY_COMPUTING} {BY_COMPUTING}", failure.states[0]),
    }
}

/// A lemma of `prelude/sparse.lean`, with its arguments on one line if they are short.
fn by(lemma: &str, proofs: &[String]) -> String {
    let gap = if proofs.iter().map(String::len).sum::<usize>() < 70 { " " } else { "\n    " };
    format!("Sparse.{lemma} {}", proofs.join(gap))
}

fn applied(name: &str, arguments: &str) -> String {
    if arguments.is_empty() { name.into() } else { format!("({name}{arguments})") }
}
