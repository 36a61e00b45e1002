//! The powers of a matrix by its eigenvalues: the form A + B·λⁿ, and its constants from the first
//! powers.

use super::closed_form::{depends, stepped};
use super::eigenvalues::factored;
use super::modes::{self, Kind, Mode, raised};
use super::powers::is_symbolic_power;
use super::surd::Surd;
use super::{ask_core, budget, constant_letters, is_surely};
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::{Fact, characteristic_polynomial};
use crate::solve::parameters::Spectrum;
use itertools::Itertools;

/// The most constants of a formula.
pub const MOST_MODES: usize = 6;

/// The part of `Kⁿ` that is asked for.
#[derive(Clone, Copy)]
pub enum Wanted<'w> {
    Whole,
    /// `μ·Kⁿ`
    Law(&'w NamedVector<'w>),
    Entry(State, State),
}

/// A formula for what is wanted, checked for every number of steps from `from` on.
struct Formula<'f> {
    kernel: &'f NamedMatrix<'f>,
    wanted: Wanted<'f>,
    /// The coefficients of the characteristic polynomial.
    polynomial: Vec<Scalar>,
    modes: Vec<Mode>,
    /// For each mode, its constant in each wanted entry.
    constants: Vec<Vec<Surd>>,
    /// The wanted entries of the first powers.
    values: Vec<Vec<Scalar>>,
    from: usize,
    n: Term,
}

/// `Kⁿ(from, to)`, where the number of steps holds a parameter.
pub fn power_entry(
    page: &mut Page,
    kernel: &NamedMatrix,
    steps: &Scalar,
    from: State,
    to: State,
) -> Outcome {
    by_eigenvalues(page, kernel, steps, Wanted::Entry(from, to))
}

/// Unsuited unless the eigenvalues are few, and at worst roots of quadratics.
pub fn by_eigenvalues(
    page: &mut Page,
    kernel: &NamedMatrix,
    steps: &Scalar,
    wanted: Wanted,
) -> Outcome {
    let is_letter = steps.as_variable().is_some();
    let n = if is_letter { steps.into() } else { page.names.letter(&["m", "t", "k"]) };
    let formula = Formula::find(page.log, kernel, wanted, steps, n.clone())?;
    let topic = match wanted {
        Wanted::Whole => Some(Topic::Powers(kernel.node, None)),
        Wanted::Entry(from, to) => Some(Topic::Powers(kernel.node, Some((from, to)))),
        Wanted::Law(_) => None,
    };
    let is_new = !page.has_seen(&Topic::Powers(kernel.node, None))
        && topic.is_none_or(|topic| page.note_seen(topic, kernel.node));
    if is_new {
        let spectrum = factored(page, kernel, &formula.polynomial)?;
        formula.derive(page, &spectrum)?;
    } else {
        page.say(sentence!["By the formula found above", formula.range(", "), ":"]);
        formula.state(page);
    }
    if !is_letter {
        page.say(sentence!["Put ", n.equals(steps.into()), "."]);
    }
    Ok(())
}

/// The value of `K^n` or `mu * K^n` where the log has none, as its eigenvalues are not rational.
pub fn power_in_surds(page: &Page, node: Node) -> Option<Term> {
    let node = page.log.definition(node);
    if page.log.fact(node).is_ok() || !is_symbolic_power(page.log, node) {
        return None;
    }
    let (&exponent, factors) = page.log.operands(node).split_last()?;
    let (kernel, steps) =
        (named_matrix(&page.names, *factors.last()?).ok()?, page.log.number(exponent).ok()?);
    let mu = (factors.len() > 1).then(|| named_vector(&page.names, factors[0])).transpose().ok()?;
    let wanted = mu.as_ref().map_or(Wanted::Whole, Wanted::Law);
    let formula =
        Formula::find(page.log, &kernel, wanted, &steps, Term::from(&steps).atom()).ok()?;
    Some(match formula.from {
        0 => formula.term(),
        _ => Term::Commas(vec![formula.term(), formula.bound()]),
    })
}

impl<'f> Formula<'f> {
    fn find(
        log: LogView,
        kernel: &'f NamedMatrix<'f>,
        wanted: Wanted<'f>,
        steps: &Scalar,
        n: Term,
    ) -> Outcome<Self> {
        let mut variables = Value::Matrix(kernel.value.clone()).variables();
        if let Wanted::Law(mu) = wanted {
            variables.extend(Value::Vector(mu.value.clone()).variables());
        }
        let varies = |n| variables.iter().any(|x| depends(x, &n));
        if kernel.size() > DOZEN || steps.parameters().into_iter().any(varies) {
            return Err(Gap::Unsuited);
        }
        let polynomial = ask_core(log, |cx| characteristic_polynomial(cx, &kernel.value))?;
        let spectrum = Spectrum::of(&polynomial).with_quadratics(&budget());
        let modes = modes_of(log, kernel, &spectrum)?;
        let vanishing =
            spectrum.roots.iter().find(|root| root.0.is_zero()).map_or(0, |root| root.1);
        let values = first_values(kernel, wanted, vanishing + kernel.size())?;
        let constants = modes::fitted(&modes, &values, vanishing, &budget())?;
        // Both sides obey the recurrence of the characteristic polynomial, so once they agree for
        // as many steps as there are states, they agree for ever.
        let fails = |&steps: &usize| !modes::agrees(&modes, &constants, steps, &values[steps]);
        let from = (0..values.len()).rfind(fails).map_or(0, |steps| steps + 1);
        (from <= vanishing).then_some(()).or_fault()?;
        let parts = constants.iter().flatten().flat_map(|x| [&x.rational, &x.multiple]);
        for below in
            parts.filter(|x| x.is_symbolic()).map(|x| Scalar::from(x.fraction().1)).unique()
        {
            if !is_surely(log, &below, Signs::NonZero)? {
                return Err(Gap::Unsuited);
            }
        }
        Ok(Self { kernel, wanted, polynomial, modes, constants, values, from, n })
    }

    fn derive(&self, page: &mut Page, spectrum: &Spectrum) -> Outcome {
        let letters = constant_letters(&page.names, self.modes.len());
        page.say(sentence![self.eigenvalues(page, spectrum)?, " So", self.range(" ")]);
        let terms = letters.iter().enumerate().map(|(place, letter)| {
            self.weighted(letter.clone(), self.modes[place].term(&self.n, &self.theta(page, place)))
        });
        page.display(self.name(page, self.n.clone()).equals(Term::sum(terms)));
        page.say(match self.wanted {
            Wanted::Whole => "The first powers fix the constant matrices:",
            Wanted::Law(_) => "The first steps fix the constant vectors:",
            Wanted::Entry(..) => "The first powers fix the constants:",
        });
        for steps in self.from..self.from + self.modes.len() {
            let reached = self.modes.iter().map(|mode| mode.at(steps)).zip(&letters);
            let terms = reached.filter(|term| !term.0.is_zero());
            let sum = Term::sum(terms.map(|(factor, letter)| factor.multiple_of(letter.clone())));
            let equation = sum.equals(self.name(page, (steps as i64).into()));
            let value = self.shaped(self.values[steps].iter().map(Term::from));
            let is_given = steps < 2 && matches!(self.wanted, Wanted::Whole);
            page.display(if is_given { equation } else { equation.equals(value) });
        }
        let solved = letters.into_iter().zip(&self.constants);
        let solved =
            solved.map(|(letter, all)| letter.equals(self.shaped(all.iter().map(Surd::term))));
        if let Wanted::Entry(..) = self.wanted {
            page.say(sentence!["Hence ", Sentence::list(solved), ", and"]);
            self.state(page);
        } else {
            page.say("Hence");
            solved.for_each(|constant| page.display(constant));
        }
        Ok(())
    }

    fn state(&self, page: &mut Page) {
        let formula = self.term();
        page.display(self.name(page, self.n.clone()).equals(formula));
    }

    /// The formula with its constants put in. It needs no letter but that of the steps.
    fn term(&self) -> Term {
        let terms = self.modes.iter().zip(&self.constants);
        let terms = terms.filter(|(_, constants)| !constants.iter().all(Surd::is_zero));
        Term::sum(terms.map(|(mode, constants)| {
            let theta = mode.is_wave().then(|| mode.cosine()).flatten();
            let mode = mode.term(&self.n, &Term::word("arccos").call(theta));
            match self.wanted {
                Wanted::Entry(..) => constants[0].multiple_of(mode),
                _ => self.weighted(self.shaped(constants.iter().map(Surd::term)), mode),
            }
        }))
    }

    /// What the eigenvalues are, and what is special about them.
    fn eigenvalues(&self, page: &Page, spectrum: &Spectrum) -> Outcome<Sentence> {
        let simple = || self.modes.iter().enumerate().filter(|(_, mode)| mode.degree == 0);
        let has_zero = spectrum.roots.iter().any(|root| root.0.is_zero());
        let roots = simple().map(|(_, mode)| mode.eigenvalue()).chain(has_zero.then(|| 0.into()));
        let roots = roots.collect_vec();
        let verb =
            if roots.len() == 1 { "The only eigenvalue is " } else { "The eigenvalues are " };
        let mut said = sentence![verb, Sentence::list(roots), "."];
        for (place, mode) in simple().filter(|(_, mode)| mode.kind == Kind::Cosine) {
            let theta = self.theta(page, place);
            let angle = match mode.angle([]) {
                Some(angle) => angle.into(),
                None => {
                    let cosine = Term::word("cos").call([theta.clone()]);
                    sentence![theta, ", where ", cosine.equals(mode.cosine().or_fault()?)]
                }
            };
            let (root, modulus) = (mode.eigenvalue(), mode.modulus());
            said = sentence![
                said,
                " Here ",
                root,
                " has modulus ",
                modulus,
                " and argument ",
                angle,
                "."
            ];
        }
        if self.modes.iter().any(|mode| mode.degree > 0) {
            said = sentence![said, " A repeated eigenvalue brings a factor ", &self.n, "."];
        }
        let is_one = |mode: &&Mode| mode.kind == Kind::Rational && mode.root.rational.is_one();
        let ones = spectrum.roots.iter().find(|root| root.0.is_one()).map_or(0, |root| root.1);
        if self.modes.iter().filter(is_one).count() < ones {
            said = said.and(" The powers are bounded, so the repeated 1 brings only a constant.");
        }
        Ok(if has_zero {
            said.and(" The eigenvalue 0 can affect only the first powers.")
        } else {
            said
        })
    }

    /// The letter for the angle of the wave at this place.
    fn theta(&self, page: &Page, place: usize) -> Term {
        let is_new_angle = |mode: &&Mode| {
            mode.kind == Kind::Cosine && mode.degree == 0 && mode.angle([]).is_none()
        };
        let number = self.modes[..=place].iter().filter(is_new_angle).count();
        let theta = page.names.letter(&["θ", "φ"]);
        if number > 1 { theta.subscript((number as i64).into()) } else { theta }
    }

    fn bound(&self) -> Term {
        self.n.clone().related(Relation::GreaterOrEqual, (self.from as i64).into())
    }

    /// "for n ≥ 1" after a joint, if the formula does not hold from 0.
    fn range(&self, joint: &str) -> Sentence {
        if self.from == 0 { Sentence::default() } else { sentence![joint, "for ", self.bound()] }
    }

    /// A number stands before its mode, and a vector or matrix after it.
    fn weighted(&self, constant: Term, mode: Term) -> Term {
        match self.wanted {
            _ if mode == 1.into() => constant,
            Wanted::Entry(..) => constant.times(mode),
            _ => mode.times(constant),
        }
    }

    fn name(&self, page: &Page, steps: Term) -> Term {
        let kernel = &self.kernel.name;
        match self.wanted {
            Wanted::Whole if steps == 0.into() => page.names.identity_letter(),
            Wanted::Whole => raised(kernel, steps),
            Wanted::Law(mu) if steps == 0.into() => mu.name.clone(),
            Wanted::Law(mu) => mu.name.clone().times(raised(kernel, steps)),
            Wanted::Entry(from, to) => page.notation.entry(&kernel.clone().power(steps), from, to),
        }
    }

    fn shaped(&self, entries: impl Iterator<Item = Term>) -> Term {
        self.wanted.shaped(self.kernel.size(), entries)
    }
}

impl Wanted<'_> {
    /// Its entries as a number, a vector, or a matrix on so many states.
    pub fn shaped(self, size: usize, entries: impl Iterator<Item = Term>) -> Term {
        match self {
            Self::Entry(..) => Term::sum(entries),
            Self::Law(_) => Term::Tuple(entries.collect()),
            Self::Whole => {
                let rows = entries.collect_vec().chunks(size).map(Vec::from).collect();
                Term::Matrix { labels: Vec::new(), rows }
            }
        }
    }
}

/// The modes of the eigenvalues other than 0.
fn modes_of(log: LogView, kernel: &NamedMatrix, spectrum: &Spectrum) -> Outcome<Vec<Mode>> {
    let is_bounded = matches!(log.fact(kernel.node), Ok(Fact::Chain(..)));
    let mut all = Vec::new();
    let roots = spectrum.roots.iter().filter(|root| !root.0.is_zero());
    for (root, times) in roots.sorted_by_key(|root| !root.0.is_one()) {
        let degrees = 0..if is_bounded && root.is_one() { 1 } else { *times };
        all.extend(degrees.map(|degree| Mode {
            root: root.clone().into(),
            kind: Kind::Rational,
            degree,
        }));
    }
    for (factor, times) in &spectrum.others {
        let pair = modes::of_quadratic(log, factor)?;
        all.extend((0..*times).flat_map(|degree| pair.clone().map(|mode| Mode { degree, ..mode })));
    }
    if (1..=MOST_MODES).contains(&all.len()) { Ok(all) } else { Err(Gap::Unsuited) }
}

/// The wanted entries of so many powers, from the 0th on.
pub fn first_values(
    kernel: &NamedMatrix,
    wanted: Wanted,
    count: usize,
) -> Outcome<Vec<Vec<Scalar>>> {
    let point = |from| kernel.states().map(|to| i64::from(from == to).into()).collect_vec();
    let mut rows = match wanted {
        Wanted::Whole => kernel.states().map(point).collect(),
        Wanted::Law(mu) => vec![mu.entries()],
        Wanted::Entry(from, _) => vec![point(from)],
    };
    let mut values = Vec::new();
    for steps in 0..count {
        if steps > 0 {
            rows = stepped(&rows, &kernel.value)?;
        }
        values.push(match wanted {
            Wanted::Entry(_, to) => vec![rows[0][to as usize].clone()],
            _ => rows.concat(),
        });
    }
    Ok(values)
}
