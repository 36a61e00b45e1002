//! Powers with a parameter in the exponent: the closed form, its induction, or the recurrence.

use super::closed_form::{ClosedForm, Part, depends, stepped};
use super::combination::Wanted;
use super::eigenvalues::factored;
use super::spectral::{by_eigenvalues, power_entry};
use super::{ask_core, budget};
use crate::explain::balance::exact::inflows;
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::number::symbolic::Variable;
use crate::proof::characteristic_polynomial;
use itertools::Itertools;

/// Up to this many states, a closed form is written out.
const MOST_STATES: usize = 6;

/// Whether a step is `K^n` or `mu * K^n` with a parameter in n.
pub fn is_symbolic_power(log: LogView, node: Node) -> bool {
    let (Op::Power | Op::Evolve, &[.., base, exponent]) = (log.op(node), log.operands(node)) else {
        return false;
    };
    log.number(base).is_err() && log.number(exponent).is_ok_and(|n| n.is_symbolic())
}

/// The power on one side of an equation that holds.
pub fn compared_power(log: LogView, node: Node) -> Option<Node> {
    let holds =
        *log.op(node) == Op::Compare(Signs::Zero) && log.truth(node).is_ok_and(|holds| holds);
    let mut sides = log.operands(node).iter().map(|&side| log.subject(side));
    sides.find(|&side| holds && is_symbolic_power(log, side))
}

fn base_and_exponent<'a>(page: &mut Page<'a>, node: Node) -> Outcome<(NamedMatrix<'a>, Node)> {
    let &[.., base, exponent] = page.log.operands(node) else { return Err(Gap::fault()) };
    Ok((matrix_operand(page, base)?, exponent))
}

pub fn closed_form(page: &mut Page, node: Node) -> Outcome {
    let (kernel, exponent) = base_and_exponent(page, node)?;
    if page.attempt(|page| spectral_form(page, node, &kernel, exponent))? {
        return Ok(());
    }
    let polynomial = ask_core(page.log, |cx| characteristic_polynomial(cx, &kernel.value))?;
    let spectrum = factored(page, &kernel, &polynomial)?;
    if page.log.fact(node).is_err() {
        let why = if spectrum.others.is_empty() {
            "No"
        } else {
            "Some eigenvalues are not rational, and no"
        };
        page.say(format!("{why} closed form in fractions was found."));
        return recurrence(page, node, &kernel, exponent, &polynomial);
    }
    induction(page, node)
}

fn spectral_form(page: &mut Page, node: Node, kernel: &NamedMatrix, exponent: Node) -> Outcome {
    let steps = page.log.number(exponent)?;
    if *page.log.op(node) == Op::Power {
        return by_eigenvalues(page, kernel, &steps, Wanted::Whole);
    }
    let mu = vector_operand(page, page.log.operand(node, 0)?)?;
    if stepped(&[mu.entries()], &kernel.value)?[0] == mu.entries() {
        return fixed_start(page, node, kernel, exponent);
    }
    by_eigenvalues(page, kernel, &steps, Wanted::Law(&mu))
}

/// One entry of `K^n`. Unsuited for any other entry.
pub fn entry_of_power(page: &mut Page, node: Node) -> Outcome {
    let &[matrix, from, to] = page.log.operands(node) else { return entry_of_long_law(page, node) };
    let power = page.log.definition(matrix);
    let (true, Ok(from), Ok(to)) =
        (is_symbolic_power(page.log, power), page.log.state_of(from), page.log.state_of(to))
    else {
        return Err(Gap::Unsuited);
    };
    let (kernel, exponent) = base_and_exponent(page, power)?;
    power_entry(page, &kernel, &page.log.number(exponent)?, from, to)
}

/// One entry of `mu * K^n`, where the formulas for the others would fill pages.
fn entry_of_long_law(page: &mut Page, node: Node) -> Outcome {
    let law = page.log.definition(page.log.operand(node, 0)?);
    if !is_symbolic_power(page.log, law) || page.log.space().len() <= page.detail.at_most(2 * DOZEN)
    {
        return Err(Gap::Unsuited);
    }
    let (kernel, _) = base_and_exponent(page, law)?;
    page.close_with(sentence![
        "Split the start of ",
        page.names.of(law),
        " into a part for each eigenvalue of ",
        &kernel.name,
        ". This gives a formula for each state, in the powers of the eigenvalues. The formulas are \
         right at time 0, and one more step multiplies them by ",
        &kernel.name,
        ". So by induction they are right at every time."
    ])
}

/// An equation with a power on one side. It cites a formula that the reader has seen found.
pub fn equation_by_induction(page: &mut Page, power: Node) -> Outcome {
    let (kernel, exponent) = base_and_exponent(page, power)?;
    let is_found = page.has_seen(&Topic::Powers(kernel.node, None));
    if !(is_found && page.attempt(|page| spectral_form(page, power, &kernel, exponent))?) {
        induction(page, power)?;
    }
    page.close_with("This formula and the other side of the claim agree in every entry.")
}

fn recurrence(
    page: &mut Page,
    node: Node,
    kernel: &NamedMatrix,
    exponent: Node,
    polynomial: &[Scalar],
) -> Outcome {
    let start =
        (*page.log.op(node) == Op::Evolve).then(|| page.names.of(page.log.operands(node)[0]));
    let power = |k: usize| {
        let n = page.names.of(exponent);
        let steps = if k == 0 { n } else { n.plus((k as i64).into()) };
        Term::product(start.clone().into_iter().chain([kernel.name.clone().power(steps)]))
    };
    let term = |(k, coefficient): (usize, &Scalar)| match coefficient.sign() {
        Some(std::cmp::Ordering::Greater) => scaled(coefficient, power(k)).negative(),
        _ => scaled(&-coefficient, power(k)),
    };
    let degree = polynomial.len() - 1;
    let terms =
        polynomial[..degree].iter().enumerate().rev().filter(|term| !term.1.is_zero()).map(term);
    let relation = power(degree).equals(Term::sum(terms));
    page.say(
        "A matrix is a root of its characteristic polynomial (Cayley–Hamilton), which gives a \
         recurrence:",
    );
    page.display(relation);
    Ok(())
}

fn induction(page: &mut Page, node: Node) -> Outcome {
    let (kernel, exponent) = base_and_exponent(page, node)?;
    let Some(formula) = formula_of(page.log, node, &kernel)? else {
        return page.close_with(
            "The formula for each number of steps is proved by induction, and the exponent is \
             then put in.",
        );
    };
    let is_matrix = formula.is_matrix;
    if !is_matrix
        && named_vector(&page.names, page.log.operands(node)[0])?.value.entries() == formula.rows[0]
    {
        return fixed_start(page, node, &kernel, exponent);
    }
    let formula = match formula.geometric_parts(&kernel.value) {
        Some(_) => formula,
        None => eventually(page.log, &formula)?,
    };
    let start = match (formula.from, is_matrix) {
        (0, true) => page.names.identity_letter(),
        (0, false) => page.names.of(page.log.operands(node)[0]),
        (from, _) => power_at(&page.names, node, from),
    };
    let name = page.names.letter(&["F", "G"]);
    if formula.from > 0 {
        let first = formula.exponent().related(Relation::Less, formula.from.into());
        page.say(sentence!["The values for ", first, " are checked one by one."]);
    }
    page.say(sentence![
        "Show by induction on ",
        formula.range(),
        " that ",
        page.names.expression(node).equals(name.clone().call([formula.exponent()])),
        if kernel.size() <= MOST_STATES { ", where" } else { ", the formula for it." }
    ]);
    match formula.geometric_parts(&kernel.value).filter(|_| kernel.size() <= MOST_STATES) {
        Some(parts) => induction_by_parts(page, &formula, &parts, &kernel, (&name, start)),
        None => induction_by_entries(page, &formula, &kernel, (&name, start)),
    }
}

/// `None` unless the exponent is one parameter, on which the kernel does not depend.
fn formula_of(log: LogView, node: Node, kernel: &NamedMatrix) -> Outcome<Option<ClosedForm>> {
    let exponent = log.number(*log.operands(node).last().or_fault()?)?;
    let variables = Value::Matrix(kernel.value.clone()).variables();
    let fixed = |n: &&Variable| !variables.iter().any(|x| depends(x, n));
    let Some(n) = exponent.as_variable().filter(fixed).cloned() else { return Ok(None) };
    let (rows, is_matrix) = match log.value_of(node)? {
        Value::Matrix(matrix) if matrix.size() <= 4 * DOZEN => {
            (matrix.states().map(|i| matrix.dense_row(i)).collect(), true)
        }
        Value::Vector(vector) => (vec![vector.entries()], false),
        _ => return Err(Gap::TooLong),
    };
    Ok(Some(ClosedForm { n, rows, is_matrix, from: 0 }))
}

/// The formula from the step on at which the eigenvalue 0 has died out.
fn eventually(log: LogView, formula: &ClosedForm) -> Outcome<ClosedForm> {
    let n = Scalar::from(formula.n.clone());
    let special = |x: Variable| (&n - &x.as_choice()?.test).as_i64();
    let last = formula.rows.iter().flatten().flat_map(Scalar::variables).filter_map(special).max();
    let from = last.map_or(0, |last| last + 1);
    let tail = log.domain().narrowed(&(&n - &from.into()), Signs::NonNegative, &budget())?;
    let rows = ask_core(log, |cx| {
        cx.inside(tail, |cx| {
            formula.rows.iter().map(|row| row.iter().map(|x| cx.simplify(x)).collect()).collect()
        })
    })?;
    Ok(ClosedForm { n: formula.n.clone(), rows, from, ..*formula })
}

/// `K²` or `μ·K²`
fn power_at(names: &Names, node: Node, steps: i64) -> Term {
    let mut factors = names.log.operands(node).iter().rev().skip(1).map(|&factor| names.of(factor));
    let power =
        factors.next().map(|kernel| if steps == 1 { kernel } else { kernel.power(steps.into()) });
    Term::product(factors.chain(power))
}

/// Writes a power whose first values are exceptions as those, and one formula for the rest.
pub fn present_eventually(page: &mut Page, node: Node) -> Outcome {
    let node = Some(page.log.subject(node)).filter(|&node| is_symbolic_power(page.log, node));
    let node = node.filter(|_| page.log.space().len() <= DOZEN).ok_or(Gap::Unsuited)?;
    let kernel =
        named_matrix(&page.names, page.log.operands(node)[page.log.operands(node).len() - 2])?;
    let whole = formula_of(page.log, node, &kernel)?.ok_or(Gap::Unsuited)?;
    let tail =
        Some(eventually(page.log, &whole)?).filter(|tail| tail.from > 0).ok_or(Gap::Unsuited)?;
    for steps in 0..tail.from {
        page.display(
            power_at(&page.names, node, steps).equals(whole.term(&whole.at(&steps.into())?)),
        );
    }
    page.say(sentence!["For ", tail.range(), ":"]);
    page.display(page.names.of(node).equals(tail.term(&tail.rows)));
    Ok(())
}

/// μ·Kⁿ = μ, because μ·K = μ.
fn fixed_start(page: &mut Page, node: Node, kernel: &NamedMatrix, exponent: Node) -> Outcome {
    let (mu, n) = (vector_operand(page, page.log.operands(node)[0])?, page.names.of(exponent));
    let after = |steps: Term| mu.name.clone().times(kernel.name.clone().power(steps));
    let once = mu.name.clone().times(kernel.name.clone());
    page.say(sentence!["Use induction on ", &n, "."]);
    base_and_step(page, after(0.into()).equals(mu.name.clone()), |page| {
        let assumed = after(n.clone()).equals(mu.name.clone());
        let next = after(n.clone().plus(1.into())).equals(once.clone());
        page.say(sentence![
            "If ",
            assumed,
            ", then ",
            next,
            ". And ",
            once.equals(mu.name.clone()),
            ":"
        ]);
        inflows(page, kernel, &mu)
    })
}

fn base_and_step(page: &mut Page, base: Term, step: impl FnOnce(&mut Page) -> Outcome) -> Outcome {
    page.say("Base:");
    page.display(base);
    page.part("Step:", step).map(drop)
}

/// F(n) = Σ λⁿ·A, where the matrices A sum to the start and each has A·K = λ·A.
fn induction_by_parts(
    page: &mut Page,
    formula: &ClosedForm,
    parts: &[Part],
    kernel: &NamedMatrix,
    (name, start): (&Term, Term),
) -> Outcome {
    let letter = page.names.letter(if formula.is_matrix { &["A", "B"] } else { &["v", "w"] });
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
    let at = |steps: &Term| call(name, [steps]);
    page.display(at(&n).equals(combination(Some(n.clone()))));
    for (place, (_, rows)) in parts.iter().enumerate() {
        page.display(part_name(place).equals(formula.term(rows)));
    }
    let first = formula.term(&formula.at(&formula.from.into())?);
    let base = at(&formula.from.into())
        .equals(combination((formula.from > 0).then(|| formula.from.into())));
    base_and_step(page, base.equals(first).equals(start), |page| {
        page.say(sentence!["Multiplying by ", &kernel.name, " only scales each part."]);
        for (place, (root, rows)) in parts.iter().enumerate() {
            let stepped = formula.term(&stepped(rows, &kernel.value)?);
            let moved = part_name(place).times(kernel.name.clone());
            page.display(moved.equals(stepped).equals(scaled(root, part_name(place))));
        }
        let moved = at(&n).times(kernel.name.clone());
        page.display(moved.equals(combination(Some(next.clone()))).equals(at(&next)));
        Ok(())
    })
}

fn induction_by_entries(
    page: &mut Page,
    formula: &ClosedForm,
    kernel: &NamedMatrix,
    (name, start): (&Term, Term),
) -> Outcome {
    let (n, next) = (formula.exponent(), formula.exponent().plus(1.into()));
    let at = |steps: &Term| call(name, [steps]);
    let mut base = at(&formula.from.into());
    if kernel.size() <= MOST_STATES {
        page.display(at(&n).equals(formula.term(&formula.rows)));
        base = base.equals(formula.term(&formula.at(&formula.from.into())?));
    }

    let later = formula.at(&(&Scalar::from(formula.n.clone()) + &Scalar::ONE))?;
    let places = (0..formula.rows.len()).cartesian_product(kernel.states());
    // Entries that vary teach more than those that do not.
    let places = places.sorted_by_key(|&(i, j)| !later[i][j as usize].is_symbolic()).collect_vec();
    base_and_step(page, base.equals(start), |page| {
        page.say(sentence![
            "Entry by entry, ",
            at(&n).times(kernel.name.clone()).equals(at(&next)),
            "."
        ]);
        let shown = places.len().min(page.detail.at_most(FEW + 1));
        for &(i, j) in &places[..shown] {
            let sources = kernel.column(j).collect_vec();
            let term = |&(k, entry): &(State, &Scalar)| {
                Term::from(&formula.rows[i][k as usize]).times(entry.into())
            };
            let value = ask_core(page.log, |cx| cx.simplify(&later[i][j as usize]))?;
            let row = formula.is_matrix.then(|| page.notation.state(i as State));
            let label = Term::Tuple(row.into_iter().chain([page.notation.state(j)]).collect());
            // An equation cannot simplify a choice or a power as the core does, so it may fail.
            match Equation::equal([sum_of(page, &sources, term)?, value.into()]) {
                Ok(equation) => page.equation(label, equation),
                Err(_) => page.leave_out(),
            }
        }
        page.others(places.len() - shown, "entry", "checked");
        Ok(())
    })
}
