//! Powers with a parameter in the exponent: the closed form, its induction, or the recurrence.

use super::budget;
use super::closed_form::{ClosedForm, Part, depends, stepped};
use crate::chain::{State, Value};
use crate::derivation::{Equation, Relation, Term};
use crate::explain::Explainer;
use crate::explain::notation::NamedMatrix;
use crate::explain::page::{DOZEN, FEW, Gap, Written};
use crate::explain::stages::scaled;
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::{Node, Op, characteristic_polynomial};
use crate::sentence;
use itertools::Itertools;

/// Up to this many states, a closed form is written out.
const MOST_STATES: usize = 6;

impl<'a> Explainer<'a> {
    /// Whether a step is `K^n` or `mu * K^n` with a parameter in n.
    pub(in crate::explain) fn is_symbolic_power(&self, node: Node) -> bool {
        let (Op::Power | Op::Evolve, &[.., base, exponent]) = (self.op(node), self.operands(node))
        else {
            return false;
        };
        self.number(base).is_err() && self.number(exponent).is_ok_and(|n| n.is_symbolic())
    }

    /// The power on one side of an equation that holds.
    pub(super) fn compared_power(&self, node: Node) -> Option<Node> {
        let holds =
            *self.op(node) == Op::Compare(Signs::Zero) && self.truth(node).is_ok_and(|holds| holds);
        let mut sides = self.operands(node).iter().map(|&side| self.subject(side));
        sides.find(|&side| holds && self.is_symbolic_power(side))
    }

    fn base_and_exponent(&mut self, node: Node) -> Written<(NamedMatrix<'a>, Node)> {
        let &[.., base, exponent] = self.operands(node) else { return Err(Gap::Unavailable) };
        Ok((self.matrix(base)?, exponent))
    }

    pub(super) fn closed_form(&mut self, node: Node) -> Written {
        let (kernel, exponent) = self.base_and_exponent(node)?;
        let polynomial = self.check(|cx| characteristic_polynomial(cx, &kernel.value))?;
        let spectrum = self.factored(&kernel.name, &polynomial)?;
        let are_rational = spectrum.others.is_empty();
        if self.fact(node).is_err() {
            let why = if are_rational { "No" } else { "Some eigenvalues are not rational, and no" };
            self.say(format!("{why} closed form in fractions was found."));
            return self.recurrence(node, &kernel, exponent, &polynomial);
        }
        if are_rational {
            let repeats = spectrum.roots.iter().any(|(root, times)| *times > 1 && !root.is_zero());
            self.say(sentence![
                "Each entry of ",
                self.expression(node),
                " is a combination of powers of the eigenvalues, which its first values fix.",
                if repeats {
                    " A repeated eigenvalue may have a polynomial as its coefficient."
                } else {
                    ""
                }
            ]);
        }
        self.induction(node)
    }

    /// An equation with a power on one side.
    pub(super) fn equation_by_induction(&mut self, power: Node) -> Written {
        self.induction(power)?;
        self.say("This formula and the other side of the claim agree in every entry.");
        Ok(())
    }

    fn recurrence(
        &mut self,
        node: Node,
        kernel: &NamedMatrix,
        exponent: Node,
        polynomial: &[Scalar],
    ) -> Written {
        let start = (*self.op(node) == Op::Evolve).then(|| self.name(self.operands(node)[0]));
        let power = |k: usize| {
            let steps = if k == 0 {
                self.name(exponent)
            } else {
                self.name(exponent).plus((k as i64).into())
            };
            Term::product(start.clone().into_iter().chain([kernel.name.clone().power(steps)]))
        };
        let term = |(k, coefficient): (usize, &Scalar)| match coefficient.sign() {
            Some(std::cmp::Ordering::Greater) => scaled(coefficient, power(k)).negative(),
            _ => scaled(&-coefficient, power(k)),
        };
        let degree = polynomial.len() - 1;
        let terms = polynomial[..degree]
            .iter()
            .enumerate()
            .rev()
            .filter(|term| !term.1.is_zero())
            .map(term);
        let relation = power(degree).equals(Term::sum(terms));
        self.say(
            "A matrix is a root of its characteristic polynomial (Cayley–Hamilton), which gives a \
             recurrence:",
        );
        self.display(relation);
        Ok(())
    }

    fn induction(&mut self, node: Node) -> Written {
        let (kernel, exponent) = self.base_and_exponent(node)?;
        let Some(formula) = self.formula_of(node, &kernel)? else {
            self.say(
                "The formula for each number of steps is proved by induction, and the exponent is \
                 then put in.",
            );
            return Ok(());
        };
        let is_matrix = formula.is_matrix;
        if !is_matrix
            && self.named_vector(self.operands(node)[0])?.value.entries() == formula.rows[0]
        {
            return self.fixed_start(node, &kernel, exponent);
        }
        let formula = match formula.geometric_parts(&kernel.value) {
            Some(_) => formula,
            None => self.eventually(&formula)?,
        };
        let start = match (formula.from, is_matrix) {
            (0, true) => self.identity_letter(),
            (0, false) => self.name(self.operands(node)[0]),
            (from, _) => self.power_at(node, from),
        };
        let name = self.letter(&["F", "G"]);
        if formula.from > 0 {
            let first = formula.exponent().related(Relation::Less, formula.from.into());
            self.say(sentence!["The values for ", first, " are checked one by one."]);
        }
        self.say(sentence![
            "Show by induction on ",
            formula.range(),
            " that ",
            self.expression(node).equals(name.clone().call([formula.exponent()])),
            if kernel.value.size() <= MOST_STATES { ", where" } else { ", the formula for it." }
        ]);
        match formula.geometric_parts(&kernel.value).filter(|_| kernel.value.size() <= MOST_STATES)
        {
            Some(parts) => self.induction_by_parts(&formula, &parts, &kernel, (&name, start)),
            None => self.induction_by_entries(&formula, &kernel, (&name, start)),
        }
    }

    /// `None` unless the exponent is one parameter, on which the kernel does not depend.
    fn formula_of(&self, node: Node, kernel: &NamedMatrix) -> Written<Option<ClosedForm>> {
        let exponent = self.number(*self.operands(node).last().ok_or(Gap::Unavailable)?)?;
        let variables = Value::Matrix(kernel.value.clone()).variables();
        let fixed = |n: &&Variable| !variables.iter().any(|x| depends(x, n));
        let Some(n) = exponent.as_variable().filter(fixed).cloned() else { return Ok(None) };
        let (rows, is_matrix) = match self.value_of(node)? {
            Value::Matrix(matrix) if matrix.size() <= 4 * DOZEN => {
                (matrix.states().map(|i| matrix.dense_row(i)).collect(), true)
            }
            Value::Vector(vector) => (vec![vector.entries()], false),
            _ => return Err(Gap::Unavailable),
        };
        Ok(Some(ClosedForm { n, rows, is_matrix, from: 0 }))
    }

    /// The formula from the step on at which the eigenvalue 0 has died out.
    fn eventually(&self, formula: &ClosedForm) -> Written<ClosedForm> {
        let n = Scalar::from(formula.n.clone());
        let special = |x: Variable| (&n - &x.as_choice()?.test).as_i64();
        let last =
            formula.rows.iter().flatten().flat_map(Scalar::variables).filter_map(special).max();
        let from = last.map_or(0, |last| last + 1);
        let tail =
            self.log.domain().narrowed(&(&n - &from.into()), Signs::NonNegative, &budget())?;
        let rows = self.check(|cx| {
            cx.inside(tail, |cx| {
                formula
                    .rows
                    .iter()
                    .map(|row| row.iter().map(|x| cx.simplify(x)).collect())
                    .collect()
            })
        })?;
        Ok(ClosedForm { n: formula.n.clone(), rows, from, ..*formula })
    }

    /// `K²` or `μ·K²`
    fn power_at(&self, node: Node, steps: i64) -> Term {
        let mut factors = self.operands(node).iter().rev().skip(1).map(|&factor| self.name(factor));
        let power = factors
            .next()
            .map(|kernel| if steps == 1 { kernel } else { kernel.power(steps.into()) });
        Term::product(factors.chain(power))
    }

    /// Writes a power whose first values are exceptions as those, and one formula for the rest.
    pub(in crate::explain) fn present_eventually(&mut self, node: Node) -> Written {
        let node = Some(self.subject(node)).filter(|&node| self.is_symbolic_power(node));
        let node = node.filter(|_| self.log.space().len() <= DOZEN).ok_or(Gap::Unavailable)?;
        let kernel = self.named_matrix(self.operands(node)[self.operands(node).len() - 2])?;
        let whole = self.formula_of(node, &kernel)?.ok_or(Gap::Unavailable)?;
        let tail =
            Some(self.eventually(&whole)?).filter(|tail| tail.from > 0).ok_or(Gap::Unavailable)?;
        for steps in 0..tail.from {
            self.display(self.power_at(node, steps).equals(whole.term(&whole.at(&steps.into())?)));
        }
        self.say(sentence!["For ", tail.range(), ":"]);
        self.display(self.name(node).equals(tail.term(&tail.rows)));
        Ok(())
    }

    /// μ·Kⁿ = μ, because μ·K = μ.
    fn fixed_start(&mut self, node: Node, kernel: &NamedMatrix, exponent: Node) -> Written {
        let (mu, n) = (self.vector(self.operands(node)[0])?, self.name(exponent));
        let after = |steps: Term| mu.name.clone().times(kernel.name.clone().power(steps));
        let once = mu.name.clone().times(kernel.name.clone());
        self.say(sentence!["Use induction on ", &n, "."]);
        self.say("Base:");
        self.display(after(0.into()).equals(mu.name.clone()));
        self.part("Step:", |this| {
            let assumed = after(n.clone()).equals(mu.name.clone());
            let next = after(n.clone().plus(1.into())).equals(once.clone());
            this.say(sentence![
                "If ",
                assumed,
                ", then ",
                next,
                ". And ",
                once.equals(mu.name.clone()),
                ":"
            ]);
            this.inflows(kernel, &mu)
        })
        .map(drop)
    }

    /// F(n) = Σ λⁿ·A, where the matrices A sum to the start and each has A·K = λ·A.
    fn induction_by_parts(
        &mut self,
        formula: &ClosedForm,
        parts: &[Part],
        kernel: &NamedMatrix,
        (name, start): (&Term, Term),
    ) -> Written {
        let letter = self.letter(if formula.is_matrix { &["A", "B"] } else { &["v", "w"] });
        let part_name = |place: usize| letter.clone().subscript((place as i64 + 1).into());
        let combination = |steps: Option<Term>| {
            Term::sum(parts.iter().enumerate().map(|(place, (root, _))| match &steps {
                Some(steps) if !root.is_one() => {
                    Term::from(root).power(steps.clone()).times(part_name(place))
                }
                _ => part_name(place),
            }))
        };
        let (n, next) = (formula.exponent(), formula.exponent().plus(1.into()));
        let at = |steps: &Term| name.clone().call([steps.clone()]);
        self.display(at(&n).equals(combination(Some(n.clone()))));
        for (place, (_, rows)) in parts.iter().enumerate() {
            self.display(part_name(place).equals(formula.term(rows)));
        }
        let first = formula.term(&formula.at(&formula.from.into())?);
        self.say("Base:");
        self.display(
            at(&formula.from.into())
                .equals(combination((formula.from > 0).then(|| formula.from.into())))
                .equals(first)
                .equals(start),
        );
        self.part("Step:", |this| {
            this.say(sentence!["Multiplying by ", &kernel.name, " only scales each part."]);
            for (place, (root, rows)) in parts.iter().enumerate() {
                let stepped = formula.term(&stepped(rows, &kernel.value)?);
                let moved = part_name(place).times(kernel.name.clone());
                this.display(moved.equals(stepped).equals(scaled(root, part_name(place))));
            }
            let moved = at(&n).times(kernel.name.clone());
            this.display(moved.equals(combination(Some(next.clone()))).equals(at(&next)));
            Ok(())
        })
        .map(drop)
    }

    fn induction_by_entries(
        &mut self,
        formula: &ClosedForm,
        kernel: &NamedMatrix,
        (name, start): (&Term, Term),
    ) -> Written {
        let (n, next) = (formula.exponent(), formula.exponent().plus(1.into()));
        let at = |steps: &Term| name.clone().call([steps.clone()]);
        let mut base = at(&formula.from.into());
        if kernel.value.size() <= MOST_STATES {
            self.display(at(&n).equals(formula.term(&formula.rows)));
            base = base.equals(formula.term(&formula.at(&formula.from.into())?));
        }
        self.say("Base:");
        self.display(base.equals(start));
        let later = formula.at(&(&Scalar::from(formula.n.clone()) + &Scalar::ONE))?;
        let places = (0..formula.rows.len()).cartesian_product(kernel.value.states());
        // Entries that vary teach more than those that do not.
        let places =
            places.sorted_by_key(|&(i, j)| !later[i][j as usize].is_symbolic()).collect_vec();
        self.part("Step:", |this| {
            this.say(sentence![
                "Entry by entry, ",
                at(&n).times(kernel.name.clone()).equals(at(&next)),
                "."
            ]);
            let shown = places.len().min(this.at_most(FEW + 1));
            for &(i, j) in &places[..shown] {
                let sources = kernel.value.column(j).collect_vec();
                let term = |&(k, entry): &(State, &Scalar)| {
                    Term::from(&formula.rows[i][k as usize]).times(entry.into())
                };
                let value = this.check(|cx| cx.simplify(&later[i][j as usize]))?;
                let row = formula.is_matrix.then(|| this.notation.state(i as State));
                let label = Term::Tuple(row.into_iter().chain([this.notation.state(j)]).collect());
                // The core knows what a choice or a power means, and an equation does not.
                match Equation::equal([this.sum(&sources, term)?, value.into()]) {
                    Ok(equation) => this.line(label, equation),
                    Err(_) => this.page.is_incomplete = true,
                }
            }
            this.others(places.len() - shown, "entry", "checked");
            Ok(())
        })
        .map(drop)
    }
}
