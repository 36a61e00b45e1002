//! Names, numbers and formulas as Lean reads them.

use super::{ALGEBRA, DEFINITIONS, Reason, SPARSE};
use crate::derivation::{Joint, Relation, Term, visible};
use crate::number::symbolic::{ChoiceKind, Definition, Polynomial, Variable};
use crate::number::{IBig, Scalar};
use crate::proof::parameters::Condition;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Lean splits a longer `[…]` in a way that loses the type of its numbers, and then takes minutes.
const LONGEST_BRACKETS: usize = 24;

const LONGEST_REMARK: usize = 200;

/// Every word that a proof may use, so that no name of the user's hides one.
static RESERVED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let own = "Admissible admissible And True if_pos if_neg trivial absurd _ _root_";
    let words = |text: &'static str| text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let all = [DEFINITIONS, SPARSE, ALGEBRA, own].into_iter().flat_map(words);
    all.filter(|word| !is_letter(word)).collect()
});

/// A letter with any digits. No keyword is one, and nothing that a proof needs is named so.
fn is_letter(name: &str) -> bool {
    let mut letters = name.trim_end_matches(|c: char| c.is_ascii_digit()).chars();
    let usable = |c: char| c.is_ascii_alphabetic() || ('α'..='ω').contains(&c) && c != 'λ';
    letters.next().is_some_and(usable) && letters.next().is_none()
}

/// Gives out identifiers, no two alike.
#[derive(Default)]
pub struct Names {
    taken: FxHashSet<String>,
    numbered: usize,
}

impl Names {
    /// A name of the user's. Unless it is plainly no keyword, it is put in «quotes».
    pub fn user(&mut self, name: &str) -> String {
        let name = self.unused(name.replace(|c: char| !c.is_alphanumeric() && c != '\'', "_"));
        let plain = is_letter(&name) || ["pi", "mu", "nu"].contains(&name.as_str());
        if plain { name } else { format!("«{name}»") }
    }

    /// A theorem about some identifiers, such as `K_stochastic`.
    pub fn theorem(&mut self, subjects: &[&str], property: &str) -> String {
        let subjects = subjects.iter().map(|name| name.trim_matches(['«', '»']));
        let name = self.unused(subjects.chain([property]).join("_"));
        let plain = name
            .split('_')
            .all(|word| is_letter(word) || word.chars().all(|c| c.is_ascii_alphabetic()));
        if plain { name } else { format!("«{name}»") }
    }

    /// A hypothesis or a lemma.
    pub fn numbered(&mut self, stem: &str) -> String {
        self.numbered += 1;
        self.unused(format!("{stem}{}", self.numbered))
    }

    fn unused(&mut self, mut name: String) -> String {
        while RESERVED.contains(name.as_str()) || !self.taken.insert(name.clone()) {
            name.push('\'');
        }
        name
    }
}

/// Text for a `--` comment, which only the end of its line can close.
pub fn remark(text: impl ToString) -> String {
    let text = text.to_string();
    let end = text.floor_char_boundary(LONGEST_REMARK);
    format!("{}{}", visible(&text[..end]), if end < text.len() { "…" } else { "" })
}

pub fn list(items: &[String]) -> String {
    match items.len() {
        ..=LONGEST_BRACKETS => format!("[{}]", items.join(", ")),
        _ => format!("({} :: [])", items.join(" :: ")),
    }
}

/// Writes values in the parameters. Equal values get the same text, which Lean needs to match them.
#[derive(Default)]
pub struct Notation {
    /// Each parameter with its identifier, in the order of their declarations.
    pub parameters: Vec<(Variable, String)>,
    written: FxHashMap<Polynomial, Term>,
}

impl Notation {
    /// The identifiers of the parameters, each after a space.
    pub fn arguments(&self) -> String {
        self.parameters.iter().map(|(_, name)| format!(" {name}")).collect()
    }

    /// A polynomial, or one over another.
    pub fn value(&mut self, value: &Scalar) -> Result<String, Reason> {
        if !value.is_symbolic() {
            return Ok(value.to_string());
        }
        let (above, below) = value.fraction();
        let (variables, top) = (value.variables(), self.factored(&above));
        if below.is_one() {
            return self.formula(&top, &variables, false);
        }
        let bottom = self.factored(&below);
        let above = self.formula(&top, &variables, top.is_loose())?;
        Ok(format!("{above} / {}", self.formula(&bottom, &variables, !is_atom(&bottom))?))
    }

    /// A value in brackets, with its type.
    pub fn term(&mut self, value: &Scalar) -> Result<String, Reason> {
        Ok(format!("({} : 𝔽)", self.value(value)?))
    }

    pub fn polynomial(&mut self, polynomial: &Polynomial) -> Result<String, Reason> {
        self.term(&polynomial.clone().into())
    }

    /// A condition with no minus signs, such as `2 * p < 1`. Gives the signs and the difference of
    /// its sides too.
    pub fn condition(&mut self, condition: &Condition) -> Result<(String, Condition), Reason> {
        let turned =
            condition.polynomial.terms().iter().all(|(x, c)| x.is_empty() || *c < IBig::ZERO);
        let Condition { polynomial, signs } = match turned {
            true => {
                Condition { polynomial: -&condition.polynomial, signs: condition.signs.mirrored() }
            }
            false => condition.clone(),
        };
        let positive = |term: &(Vec<_>, IBig)| term.1 > IBig::ZERO;
        let left =
            Polynomial::from_terms(&polynomial.terms().into_iter().filter(positive).collect_vec());
        let right = Scalar::from(&left - &polynomial);
        let (left, right) = (self.value(&left.into())?, self.value(&right)?);
        Ok((format!("{left} {} {right}", Relation::from(signs)), Condition { polynomial, signs }))
    }

    fn factored(&mut self, polynomial: &Polynomial) -> Term {
        let formula = || Term::factored(&polynomial.clone().into());
        self.written.entry(polynomial.clone()).or_insert_with(formula).clone()
    }

    fn formula(
        &mut self,
        term: &Term,
        all: &BTreeSet<Variable>,
        bracketed: bool,
    ) -> Result<String, Reason> {
        let text = match term {
            Term::Number(number) => number.to_string(),
            Term::Group(inner) => self.formula(inner, all, true)?,
            Term::Negative(size) => format!("-{}", self.formula(size, all, !is_atom(size))?),
            Term::Sum(_) | Term::Product(_) | Term::Juxtaposed(_) => {
                let operand = |(joint, x, bracketed): (Joint, _, _)| {
                    Ok(joint.typed(" * ") + &self.formula(x, all, bracketed)?)
                };
                term.operands().map(operand).collect::<Result<_, Reason>>()?
            }
            Term::Power(base, exponent) if matches!(**exponent, Term::Number(_)) => {
                format!("{} ^ {exponent}", self.formula(base, all, !is_atom(base))?)
            }
            leaf => {
                let is_leaf = |x: &&Variable| Term::factored(&(*x).clone().into()) == *leaf;
                self.variable(all.iter().find(is_leaf).ok_or(Reason::Exponent)?)?
            }
        };
        Ok(if bracketed { format!("({text})") } else { text })
    }

    fn variable(&mut self, variable: &Variable) -> Result<String, Reason> {
        let choice = match variable.definition() {
            Definition::Choice(choice) => choice,
            _ => {
                let declared = self.parameters.iter().find(|(own, _)| own == variable);
                return declared.map(|(_, name)| name.clone()).ok_or(Reason::Exponent);
            }
        };
        let (then, otherwise) = (self.value(&choice.then)?, self.value(&choice.otherwise)?);
        Ok(match choice.kind {
            ChoiceKind::Min => format!("lesser ({then}) ({otherwise})"),
            ChoiceKind::Max => format!("greater ({then}) ({otherwise})"),
            ChoiceKind::If => {
                let (test, relation) = (self.value(&choice.test)?, Relation::from(choice.signs));
                format!("(if {test} {relation} 0 then {then} else {otherwise} : 𝔽)")
            }
        })
    }
}

fn is_atom(term: &Term) -> bool {
    term.is_atom() && !matches!(term, Term::Cases(_))
}
