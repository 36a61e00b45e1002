//! Invariant distributions, found one closed class at a time.

use super::degrees::Graph;
use crate::chain::{Search, Vector};
use crate::explain::balance::exact::{
    balanced_pair, column_sums, columns_sum_to_one, is_uniform, sources_within,
};
use crate::explain::hitting::elimination::{Linear, System, TOO_LONG, eliminate};
use crate::explain::prelude::*;
use crate::explain::structure::classes::classification;
use crate::proof::{Class, LongRun};

/// On a class with more moves than this, no shortcut is looked for.
const EXAMINED_MOVES: usize = 2000;
/// Nor if its masses are longer than this.
const EXAMINED_BITS: u64 = 1000;

/// `stationary` and `invariant_distributions`.
pub fn stationary(page: &mut Page, node: Node) -> Outcome {
    let (kernel, long_run) = in_the_long_run(page, node)?;
    if *page.log.op(node) == Op::Stationary {
        abbreviate(page, node)?;
    }
    let letter = page.names.alias(node).unwrap_or_else(|| page.names.law_letter());
    let is_unique = long_run.classes.closed().nth(1).is_none();
    let is_solved = page.has_seen(&Topic::Stationary(kernel.node));
    if is_solved || is_unique && page.has_seen(&Topic::Invariance(kernel.node)) {
        match is_solved {
            true => page.say(sentence![
                "The equations ",
                fixed_point(&letter, &kernel),
                " were solved above."
            ]),
            false => drop(recall_laws(page, &kernel, long_run)?),
        }
        return if *page.log.op(node) == Op::Stationary { present(page, node) } else { Ok(()) };
    }
    invariant_laws(page, &kernel, long_run, &letter)
}

/// The one invariant distribution of a kernel, derived as a lemma unless the reader has seen it.
pub fn the_law<'a>(
    page: &mut Page,
    kernel: &NamedMatrix<'a>,
    long_run: &LongRun,
) -> Outcome<NamedVector<'a>> {
    let (place, _) = long_run.classes.closed().next().or_fault()?;
    let letter = recall_laws(page, kernel, long_run)?;
    Ok(law(kernel, long_run, place, letter))
}

/// Derives or recalls the invariant distributions, and returns their letter.
pub fn recall_laws(page: &mut Page, kernel: &NamedMatrix, long_run: &LongRun) -> Outcome<Term> {
    let several = long_run.classes.closed().nth(1).is_some();
    let title = if several { "invariant distributions of " } else { "invariant distribution of " };
    let seen = page.has_seen(&Topic::Stationary(kernel.node));
    let is_law = |node| {
        *page.log.op(node) == Op::Stationary
            && page.log.subject(page.log.operands(node)[0]) == kernel.node
    };
    if let Some(name) = declared(page, is_law) {
        page.say(sentence!["The ", title, &kernel.name, " is ", &name, ", found above."]);
        return Ok(name);
    }
    if let Some(known) = page.seen_for(&Topic::Invariance(kernel.node)).filter(|_| !several) {
        let name = page.names.of(known);
        classification(page, kernel, &long_run.classes)?;
        page.say(sentence![
            &name,
            " was shown above to be invariant for ",
            &kernel.name,
            ". With only one closed class, no other distribution is."
        ]);
        return Ok(name);
    }
    let letter = page.names.law_letter();
    let derive = |page: &mut Page| invariant_laws(page, kernel, long_run, &letter);
    if seen || !page.lemma(sentence!["The ", title, &kernel.name], derive)? {
        let first = sentence![letter.clone().subscript(1.into()), " and so on"];
        let meaning =
            sentence!["the ", title, &kernel.name, if seen { ", found above" } else { "" }];
        write_for(page, if several { first } else { (&letter).into() }, meaning);
    }
    Ok(letter)
}

fn invariant_laws(
    page: &mut Page,
    kernel: &NamedMatrix,
    long_run: &LongRun,
    letter: &Term,
) -> Outcome {
    page.note_seen(Topic::Stationary(kernel.node), kernel.node);
    let classes = &long_run.classes;
    let closed: Vec<_> = classes.closed().collect();
    if classes.classes.len() == 1 {
        return irreducible_law(
            page,
            kernel,
            &law(kernel, long_run, 0, letter.clone()),
            closed[0].1,
        );
    }
    classification(page, kernel, classes)?;
    if let &[(place, class)] = closed.as_slice() {
        page.say(sentence![
            "Transient states have no mass, so the one invariant distribution lives on ",
            state_set(page, &class.states),
            "."
        ]);
        return class_law(page, kernel, &law(kernel, long_run, place, letter.clone()), class);
    }
    page.say(sentence![
        "Each of the ",
        counted(closed.len(), "closed class"),
        " carries one invariant distribution, and the others are the mixtures of these."
    ]);
    for (number, &(place, class)) in (1..).zip(&closed[..page.detail.shown(closed.len())]) {
        let pi = law(kernel, long_run, place, letter.clone().subscript(number.into()));
        if class.states.len() == 1 {
            absorbing_law(page, &pi, class.states[0]);
        } else {
            page.part(sentence!["On ", state_set(page, &class.states)], |page| {
                class_law(page, kernel, &pi, class)
            })?;
        }
    }
    page.others(closed.len() - page.detail.shown(closed.len()), "closed class", "solved");
    Ok(())
}

fn irreducible_law(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    class: &Class,
) -> Outcome {
    let suits = |graph: &Graph| !(graph.is_lazy() && is_uniform(pi, &class.states));
    if let Some(graph) = Graph::of(page, kernel).filter(|_| !kernel.is_rates).filter(suits) {
        graph.law(page, kernel, pi)?;
        present_law(page, pi);
        return Ok(());
    }
    page.say("The chain is irreducible, so it has exactly one invariant distribution.");
    class_law(page, kernel, pi, class)
}

fn present_law(page: &mut Page, pi: &NamedVector) {
    present_vector(page, Some(pi.name.clone()), &Value::Vector(pi.value.clone()), false);
}

fn absorbing_law(page: &mut Page, pi: &NamedVector, state: State) {
    let name = page.notation.state(state);
    page.say(sentence!["State ", name, " is absorbing, so ", pi.at(state).equals(1.into()), "."]);
}

/// Solves πK = π on one closed class, by the first method that suits it.
fn class_law(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector, class: &Class) -> Outcome {
    let states = class.states.as_slice();
    let moves: usize = states.iter().map(|&state| kernel.cells(state).len()).sum();
    let is_short = |&state: &State| pi.weight(state).bits() <= EXAMINED_BITS;
    let examined = moves <= page.detail.at_most(EXAMINED_MOVES)
        && (page.detail.is_full() || states.iter().all(is_short));
    if states.len() == 1 {
        absorbing_law(page, pi, states[0]);
    } else if !kernel.is_rates && is_uniform(pi, states) {
        by_column_sums(page, kernel, pi, states)?;
    } else if is_birth_death(kernel, states) || (examined && is_balanced(kernel, pi, states)) {
        by_ratios(page, kernel, pi, states)?;
    } else {
        by_elimination(page, kernel, pi, states)?;
    }
    present_law(page, pi);
    Ok(())
}

fn by_column_sums(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    class: &[State],
) -> Outcome {
    let mass =
        readable_chain(page.detail, [pi.at(class[0]), Scalar::ratio(1, class.len()).into()])?;
    if class.len() < kernel.size() {
        page.say(sentence!["Within the class, each column of ", &kernel.name, " sums to 1."]);
        column_sums(page, kernel, class)?;
        return page.close_with(sentence![
            "So its states have equal masses: ",
            Term::from(mass),
            "."
        ]);
    }
    columns_sum_to_one(page, kernel)?;
    page.close_with(sentence![
        "So ",
        &pi.name,
        " is uniform on the ",
        counted(class.len(), "state"),
        "."
    ])
}

/// Detailed balance along a spanning tree gives each mass as a multiple of the first.
fn by_ratios(page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector, class: &[State]) -> Outcome {
    let (root, shown, is_path) =
        (class[0], page.detail.shown(class.len() - 1), is_birth_death(kernel, class));
    // A birth–death chain has no other pairs, so the tree is needed only as far as it is shown.
    let mut tree = Search::new(kernel.size(), [root], |from| kernel.successors(from));
    let order: Vec<_> = tree.by_ref().take(if is_path { shown + 1 } else { usize::MAX }).collect();
    let is_branch = |from, to| tree.parent(to) == Some(from) || tree.parent(from) == Some(to);
    let sources = if is_path { &[] } else { class };
    let pairs = sources.iter().flat_map(|&from| kernel.successors(from).map(move |to| (from, to)));
    let extra: Vec<_> = pairs.filter(|&(from, to)| from < to && !is_branch(from, to)).collect();
    let (i, j) = page.names.state_letters();
    let ratio =
        pi.of([&j]).equals(kernel.of([&i, &j]).over(kernel.of([&j, &i])).times(pi.of([&i])));
    page.say(match (class.len(), extra.is_empty()) {
        (2, _) => {
            sentence!["With two states, the flow one way must equal the flow back: ", ratio, "."]
        }
        (_, true) => sentence![
            "Each pair of neighbours is the only link between two parts of the chain, so its \
             two flows must be equal: ",
            ratio,
            "."
        ],
        _ => sentence!["Try detailed balance, which implies invariance: ", ratio, "."],
    });
    let multiple = |state| pi.weight(state).over(pi.weight(root)).or_fault();
    for &to in &order[1..=shown] {
        let from = tree.parent(to).or_fault()?;
        let named = kernel.at(from, to).over(kernel.at(to, from));
        let sides = [
            pi.at(to),
            with_numbers(&named).times(pi.at(from)),
            scaled(&multiple(to)?, pi.at(root)),
        ];
        write_chain(page, sides)?;
    }
    page.others(class.len() - 1 - shown, "ratio", "found");
    normalise(page, pi, class, root)?;
    if !extra.is_empty() {
        page.say(
            "The pairs that were not used balance too, so this is the invariant distribution.",
        );
        let shown = page.detail.all_or(extra.len(), DOZEN / 2, 2);
        extra[..shown].iter().try_for_each(|&pair| balanced_pair(page, kernel, pi, pair, ""))?;
        page.others(extra.len() - shown, "pair", "checked");
    }
    Ok(())
}

fn by_elimination(
    page: &mut Page,
    kernel: &NamedMatrix,
    pi: &NamedVector,
    class: &[State],
) -> Outcome {
    let verb = match kernel.is_rates {
        true => " say that the rate out of each state equals the rate into it:",
        false => " are",
    };
    page.say(sentence!["The equations ", fixed_point(&pi.name, kernel), verb]);
    let mut system = System::new();
    for (to, mut sources) in sources_within(page.detail, kernel, class) {
        sources.retain(|&from| kernel.is_move(from, to));
        let out = if kernel.is_rates { kernel.leaving(to) } else { Scalar::ONE };
        let inflow = sum_to(
            page,
            &sources,
            |&from| weighted(page.detail, kernel, (from, to), pi.at(from)),
            &(&out * &pi.get(to)),
        )?;
        write_chain(page, [scaled(&out, pi.at(to)), inflow])?;
        let share = out.reciprocal().or_fault()?;
        let terms = sources.iter().map(|&from| (from, kernel.get(from, to) * &share)).collect();
        system.insert(to, Linear { constant: Scalar::ZERO, terms });
    }
    page.others(class.len() - system.len(), "equation", "written");
    let solve = |page: &mut Page| {
        // One equation is redundant, so the longest is dropped.
        let longest = system.iter().rev().max_by_key(|(_, row)| row.terms.len());
        let (&root, _) = longest.filter(|_| system.len() == class.len()).ok_or(Gap::TooLong)?;
        system.remove(&root);
        page.say(sentence![
            "One is redundant, so drop that of ",
            pi.at(root),
            " and find each mass as a multiple of it."
        ]);
        let divided =
            system.iter().filter(|&(&to, _)| kernel.is_rates && !kernel.leaving(to).is_one());
        let divided =
            divided.map(|(&to, row)| Equation::equal([pi.at(to), row.term(&|s| pi.at(s))]));
        page.equations("divide", divided.collect::<Result<_, _>>()?);
        eliminate(page, system, &|state| pi.at(state), None)?;
        normalise(page, pi, class, root)
    };
    page.or_say(format!("With a total mass of 1 they have one solution. {TOO_LONG}"), solve)
}

/// Fixes the mass of `root`, once each mass of the class is known as a multiple of it.
fn normalise(page: &mut Page, pi: &NamedVector, class: &[State], root: State) -> Outcome {
    let mass = pi.get(root);
    let (total, unit) = mass.reciprocal().zip(pi.weight(root).reciprocal()).or_fault()?;
    let multiples = sum_to(page, class, |&state| (pi.weight(state) * &unit).into(), &total)?;
    let whole = Term::from(Equation::equal([multiples.times(pi.at(root)), 1.into()])?);
    let mass = Term::from(marked(readable_chain(page.detail, [pi.at(root), mass.into()])?)?);
    match is_readable(page.detail, &total.into()) {
        true => page.close_with(sentence!["The masses sum to ", whole, ", so ", mass, "."]),
        false => page.close_with(sentence!["The masses sum to 1, so ", mass, "."]),
    }
}

/// `π·K = π`, or `π·Q = 0`
fn fixed_point(pi: &Term, kernel: &NamedMatrix) -> Term {
    pi.clone().times(kernel.name.clone()).equals(if kernel.is_rates {
        0.into()
    } else {
        pi.clone()
    })
}

/// The invariant distribution of the closed class at this place.
pub fn law<'a>(
    kernel: &NamedMatrix<'a>,
    long_run: &LongRun,
    place: usize,
    name: Term,
) -> NamedVector<'a> {
    let LongRun { classes, measure, scales } = long_run;
    let weights = match classes.closed().nth(1) {
        None => measure.clone(),
        Some(_) => {
            let inside = |state: State| classes.class_of[state as usize] as usize == place;
            let weight =
                |state| if inside(state) { measure.weight(state).clone() } else { Scalar::ZERO };
            measure.states().map(weight).collect()
        }
    };
    kernel.with(name, weights.scaled(&scales[place]))
}

/// Whether a class is a birth–death chain: it moves only between neighbours in state order.
fn is_birth_death(kernel: &NamedMatrix, class: &[State]) -> bool {
    class.iter().all(|&from| kernel.successors(from).all(|to| from.abs_diff(to) <= 1))
}

fn is_balanced(kernel: &NamedMatrix, pi: &Vector, class: &[State]) -> bool {
    class.iter().all(|&from| {
        kernel
            .row(from)
            .all(|(to, entry)| pi.weight(from) * entry == pi.weight(to) * kernel.get(to, from))
    })
}
