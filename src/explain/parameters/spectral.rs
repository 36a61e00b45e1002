//! The powers of a matrix by its eigenvalues: the form A + B·λⁿ, and its constants from the first
//! powers.

use super::closed_form::depends;
use super::combination::{Combination, MOST_MODES, Wanted};
use super::eigenvalues::factored;
use super::modes::{self, Kind, Mode};
use super::powers::is_symbolic_power;
use super::{ask_core, budget, is_surely};
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::proof::{Fact, characteristic_polynomial};
use crate::solve::parameters::Spectrum;
use itertools::Itertools;

/// A formula for what is wanted, checked for every number of steps from `from` on.
struct Formula<'f> {
    combination: Combination<'f>,
    modes: Vec<Mode>,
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
    if wanted.note_derived(page, kernel.node, |place| Topic::Powers(kernel.node, place)) {
        let spectrum = factored(page, kernel, &formula.combination.polynomial)?;
        formula.derive(page, &spectrum)?;
    } else {
        page.say(sentence!["By the formula found above", formula.range(", "), ":"]);
        page.display(formula.stated(page));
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
        let powers = wanted.in_powers(kernel, vanishing + kernel.size())?;
        let constants = modes::fitted(&modes, &powers, vanishing, &budget())?;
        // Both sides obey the recurrence of the characteristic polynomial, so once they agree for
        // as many steps as there are states, they agree for ever.
        let fails = |&steps: &usize| !modes::agrees(&modes, &constants, steps, &powers[steps]);
        let from = (0..powers.len()).rfind(fails).map_or(0, |steps| steps + 1);
        (from <= vanishing).then_some(()).or_fault()?;
        let parts = constants.iter().flatten().flat_map(|x| [&x.rational, &x.multiple]);
        for below in
            parts.filter(|x| x.is_symbolic()).map(|x| Scalar::from(x.fraction().1)).unique()
        {
            if !is_surely(log, &below, Signs::NonZero)? {
                return Err(Gap::Unsuited);
            }
        }
        let combination = Combination { matrix: kernel, wanted, polynomial, powers, constants };
        Ok(Self { combination, modes, from, n })
    }

    fn derive(&self, page: &mut Page, spectrum: &Spectrum) -> Outcome {
        page.say(sentence![self.eigenvalues(page, spectrum)?, " So", self.range(" ")]);
        let modes = self.modes.iter().enumerate();
        let modes = modes.map(|(place, mode)| mode.term(&self.n, &self.theta(page, place)));
        let general = self.combination.general(page, modes);
        page.display(self.name(page, self.n.clone()).equals(general));
        page.say(match self.combination.wanted {
            Wanted::Whole => "The first powers fix the constant matrices:",
            Wanted::Law(_) => "The first steps fix the constant vectors:",
            Wanted::Entry(..) => "The first powers fix the constants:",
        });
        for steps in self.from..self.from + self.modes.len() {
            let name = self.name(page, (steps as i64).into());
            self.combination.equate(page, self.modes.iter().map(|own| own.at(steps)), steps, name);
        }
        self.combination.solve(page, self.stated(page));
        Ok(())
    }

    fn stated(&self, page: &Page) -> Term {
        self.name(page, self.n.clone()).equals(self.term())
    }

    /// The formula with its constants put in. It needs no letter but that of the steps.
    fn term(&self) -> Term {
        self.combination.term(self.modes.iter().map(|mode| {
            let theta = mode.is_wave().then(|| mode.cosine()).flatten();
            mode.term(&self.n, &Term::word("arccos").call(theta))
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

    fn name(&self, page: &Page, steps: Term) -> Term {
        let Combination { matrix, wanted, .. } = self.combination;
        let is_entry = matches!(wanted, Wanted::Entry(..));
        let power = match steps {
            _ if !is_entry && steps == 0.into() => page.names.identity_letter(),
            _ if !is_entry && steps == 1.into() => matrix.name.clone(),
            _ => matrix.name.clone().power(steps),
        };
        wanted.of(page, power)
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
