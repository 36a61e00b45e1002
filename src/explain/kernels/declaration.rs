//! Declarations: the value, `~`, row sums and total mass.

use crate::explain::countable::is_countable;
use crate::explain::dispatch::on_countable_space;
use crate::explain::prelude::*;
use crate::explain::sizes::{for_every_size, is_sized};
use crate::explain::values::arithmetic::is_plain_arithmetic;
use crate::explain::working::statement::chain_in_words;
use indexmap::IndexMap;

pub fn declaration_headline(page: &Page, node: Node, written: Option<&Term>) -> Sentence {
    let name = page.names.of(node);
    match page.log.fact(node) {
        _ if let Some(chain) = chain_in_words(&page.names, node) => chain,
        _ if let Some(written) = written.filter(|it| is_built_in(page, node, it)) => written.into(),
        Ok(fact) if fact.is_kernel() => sentence![name, " is a transition matrix"],
        Ok(fact) if fact.is_rates() => sentence![name, " is a rate matrix"],
        Ok(fact) if fact.is_distribution() => sentence![name, " is a probability distribution"],
        _ => {
            let is_random = page.log.value_of(node) == Ok(Value::Random);
            let title =
                written.filter(|written| is_random || is_formula(written)).cloned().unwrap_or(name);
            let is_figure = match &title {
                Term::Related(_, rest) => matches!(rest[..], [(_, Term::Decimal(_))]),
                _ => false,
            };
            let stated = fits_inline(page, node) && !is_figure;
            if stated { with_value(page, title, node) } else { title }.into()
        }
    }
}

pub fn declare(page: &mut Page, node: Node, written: Option<&Term>) -> Outcome {
    let fact = page.log.fact(node)?;
    let Op::Define(name) = page.log.op(node) else { return Err(Gap::fault()) };
    let body = adopt_name(page, node, Some(name));
    page.note_seen(Topic::Node(node), node);
    if fact.random().is_some() {
        return Ok(());
    }
    if fact.time().is_none() && !fact.is_distribution() {
        if !is_plain_arithmetic(page, body) {
            derive(page, body)?;
        }
        let stated = fits_inline(page, node) || ends_with_value(page.log, body);
        return if stated { Ok(()) } else { present(page, node) };
    }
    if *page.log.op(body) == Op::Uniform {
        let (size, mass) = (page.log.space().len(), named_vector(&page.names, node)?.value.get(0));
        return page.close_with(sentence![
            "It is uniform on the ",
            counted(size, "state"),
            ": each has mass ",
            &mass,
            "."
        ]);
    }
    if let Some(formula) = written.filter(|it| is_formula(it) && !is_built_in(page, node, it)) {
        page.display(formula.clone());
    }
    if is_sized(page.log, body) {
        return for_every_size(page, body);
    }
    if is_countable(page.log, body) {
        return on_countable_space(page, body);
    }
    derive(page, body)?;
    if !ends_with_value(page.log, body) {
        present(page, node)?;
    }
    let is_given = matches!(page.log.op(body), Op::Literal(_) | Op::Sequence);
    let is_sum = matches!(page.log.op(body), Op::Add | Op::Subtract | Op::Divide);
    match fact.value() {
        _ if !is_given && !is_sum => Ok(()),
        Value::Matrix(_) => row_sums(page, &named_matrix(&page.names, node)?),
        Value::Vector(_) => mass_is_one(page, &named_vector(&page.names, node)?),
        _ => Ok(()),
    }
}

fn row_sums(page: &mut Page, kernel: &NamedMatrix) -> Outcome {
    if kernel.stored() == kernel.size() && !kernel.is_rates {
        return page.close_with("Each row has a single entry, which is 1.");
    }
    page.say(row_conditions(kernel.is_rates));
    let rows = kernel.states().map(|i| (i, kernel.row(i).map(|(_, p)| p).collect()));
    sums_to_one(page, kernel, ("row", kernel.size()), rows)
}

pub fn row_conditions(is_rates: bool) -> &'static str {
    match is_rates {
        true => "No entry off the diagonal is negative, and each row sums to 0.",
        false => "No entry is negative, and each row sums to 1.",
    }
}

/// The sums of the first of so many rows or columns. Those with the same entries share a line.
pub fn sums_to_one<'s>(
    page: &mut Page,
    kernel: &NamedMatrix,
    (noun, count): (&str, usize),
    lists: impl Iterator<Item = (State, Vec<&'s Scalar>)>,
) -> Outcome {
    let mut alike: IndexMap<_, Vec<State>> = IndexMap::new();
    let shown = page.detail.shown(count);
    lists.take(shown).for_each(|(state, entries)| alike.entry(entries).or_default().push(state));
    let (mut single, mut long) = (Vec::new(), Vec::new());
    let total = i64::from(!kernel.is_rates);
    for (entries, states) in alike {
        let sum = sum_of(page, &entries, |entry| kernel.figure(entry))?;
        let is_short = is_readable(page.detail, &sum);
        let equation = Equation::equal([sum, total.into()])?;
        match entries.len() {
            0 => page.say(sentence!["There is no move in ", labelled(page, noun, &states), "."]),
            1 => single = states,
            _ if !is_short => long.extend(states),
            _ if states.len() == page.log.space().len() => {
                page.equation(format!("each {noun}"), equation)
            }
            _ => page.equation(labelled(page, noun, &states), equation),
        }
    }
    if !single.is_empty() {
        let lead = if single.len() == 1 { "In " } else { "In each of " };
        page.say(sentence![lead, labelled(page, noun, &single), " the sum has a single term, 1."]);
    }
    if !long.is_empty() {
        page.say(sentence![
            "The exact sum is too long to print for ",
            labelled(page, noun, &long),
            "."
        ]);
    }
    page.others(count - shown, noun, "checked");
    Ok(())
}

/// "row a" or "rows a, b and c"
fn labelled(page: &Page, noun: &str, states: &[State]) -> Sentence {
    let named = page.detail.all_or(states.len(), FEW + 1, FEW - 1);
    let names = states[..named].iter().map(|&state| Sentence::from(page.notation.state(state)));
    let more = (named < states.len()).then(|| format!("{} more", states.len() - named).into());
    let names = Sentence::list(names.chain(more));
    sentence![noun, if states.len() == 1 { " " } else { "s " }, names]
}

fn mass_is_one(page: &mut Page, law: &NamedVector) -> Outcome {
    if law.support().len() > 1 {
        page.say("No mass is negative, and the masses sum to 1.");
        page.equation("", total_of(page, law, &Scalar::ONE)?);
    }
    Ok(())
}

/// `Σ v(i) = the entries that are not 0 = total`
fn total_of(page: &Page, vector: &NamedVector, total: &Scalar) -> Outcome<Equation> {
    let (support, (i, _)) = (vector.support(), page.names.state_letters());
    let entry = |&state: &State| Term::from(vector.get(state));
    let sum = match support.len() <= DOZEN {
        true => Term::sum(support.iter().map(entry)),
        false => sum_to(page, &support, entry, total)?,
    };
    let in_letters = Term::sum_over(i.clone(), vector.of([&i])).known(total.clone());
    readable_chain(page.detail, [in_letters, sum, total.into()])
}

/// The `~` of a declaration.
pub fn normalisation(page: &mut Page, node: Node) -> Outcome {
    let [weights] = page.log.arguments(node)?;
    let is_matrix = matches!(page.log.value_of(node)?, Value::Matrix(_));
    let (i, j) = page.names.state_letters();
    if !matches!(page.log.op(page.log.subject(weights)), Op::Define(_)) {
        let letter =
            if is_matrix { page.names.letter(&["W", "C"]) } else { page.names.weight_letter() };
        page.names.set_alias(page.log.subject(weights), letter);
    }
    page.say("The weights are");
    present(page, weights)?;
    if is_matrix {
        let (w, kernel) = (named_matrix(&page.names, weights)?, named_matrix(&page.names, node)?);
        let k = page.names.letter(&["k", "z"]);
        let quotient = w.of([&i, &j]).over(Term::sum_over(k.clone(), w.of([&i, &k])));
        page.say(sentence![
            "Divide each row by its total: ",
            kernel.of([&i, &j]).equals(quotient),
            "."
        ]);
        return row_totals(page, &w, &kernel);
    }
    let (w, law) = (named_vector(&page.names, weights)?, named_vector(&page.names, node)?);
    let (support, total) = (w.support(), &w.total_weight() * w.scale());
    let sum = total_of(page, &w, &total)?;
    page.say("Divide each by their total.");
    if support.len() <= DOZEN {
        page.equation("", sum);
        return Ok(());
    }
    let first = *support.first().or_fault()?;
    let example =
        worked_out(page.detail, Some(law.at(first)), w.at(first).over(total.into()), None)?;
    page.equations("", vec![sum, example]);
    Ok(())
}

/// The total of each of the first rows, and one entry of it.
fn row_totals(page: &mut Page, weights: &NamedMatrix, kernel: &NamedMatrix) -> Outcome {
    let size = weights.size();
    for from in 0..page.detail.at_most(2).min(size) as State {
        let entries: Vec<_> = weights.row(from).map(|(_, weight)| weight).collect();
        let total = entries.iter().copied().sum();
        let to = weights.successors(from).next().or_fault()?;
        let quotient =
            Term::from(weights.get(from, to)).over(sum_to(page, &entries, |&n| n.into(), &total)?);
        write_working(page, "", Some(kernel.at(from, to)), quotient, None)?;
    }
    page.close_with("The other entries are found in the same way, so each row sums to 1.")
}

/// Whether a declaration as written says more than its value does.
pub fn is_formula(written: &Term) -> bool {
    let Term::Related(_, rest) = written else { return false };
    !matches!(rest.as_slice(), [(_, Term::Tuple(_) | Term::Matrix { .. })])
}

/// Whether a kernel or distribution is one built-in, whose description is then the headline.
fn is_built_in(page: &Page, node: Node, written: &Term) -> bool {
    let Term::Related(name, rest) = written else { return false };
    let is_given = matches!(page.log.op(page.log.definition(node)), Op::Literal(_) | Op::Uniform);
    page.log.fact(node).is_ok_and(|fact| fact.time().is_some() || fact.is_distribution())
        && matches!((&**name, &rest[..]), (Term::Symbol(_), [(Relation::Equal, value)]) if value.as_builtin().is_some())
        && !is_given
}
