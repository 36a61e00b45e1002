//! How the entries of Metropolis–Hastings, Barker and Gibbs kernels arise.

use super::entries::{Place, built_from, other_entries, sample_places};
use crate::explain::prelude::*;

/// A proposal with up to this many moves has them all in its table.
const TABLED_MOVES: usize = 16;

struct Sampler<'a> {
    proposal: NamedMatrix<'a>,
    pi: NamedVector<'a>,
    result: NamedMatrix<'a>,
    /// `Metropolis` or `Barker`.
    rule: &'a Op,
}

impl Sampler<'_> {
    /// The chance of accepting a proposed move, as the checked kernel has it.
    fn acceptance(&self, from: State, to: State) -> Outcome<Scalar> {
        self.result.get(from, to).over(self.proposal.get(from, to)).or_fault()
    }

    fn moves(&self, from: State) -> impl Iterator<Item = State> {
        self.proposal.successors(from).filter(move |&to| to != from)
    }
}

/// `metropolis` and `barker`.
pub fn accept_or_stay(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let (proposal, pi, result) = built_from(page, node)?;
    let sampler = Sampler { proposal, pi, result, rule: page.log.op(node) };
    let (q, size) = (&sampler.proposal, sampler.proposal.size());
    let all = page.detail.is_full()
        || (size <= DOZEN
            && q.states().flat_map(|from| sampler.moves(from)).count() <= TABLED_MOVES);
    let rows = match place {
        Some((from, _)) => from..from + 1,
        None if all => q.states(),
        None => 0..2.min(size as State),
    };
    let most = if all { usize::MAX } else { FEW + 1 };
    let moves =
        rows.clone().flat_map(|from| sampler.moves(from).take(most).map(move |to| (from, to)));
    let moves: Vec<_> = match place {
        Some((from, to)) if from != to && q.get(from, to).is_zero() => {
            return page.close_with(sentence![
                &q.name,
                " never proposes the move ",
                page.notation.arrow(from, to),
                "."
            ]);
        }
        Some((from, to)) if from != to => vec![(from, to)],
        _ => moves.collect(),
    };
    proposals(page, &sampler, &moves)?;
    if place.is_none_or(|(from, to)| from == to) {
        page.say(
            "A rejected proposal leaves the chain where it is, so its mass goes to the \
             diagonal.",
        );
        let shown = page.detail.all_or(rows.len(), FEW + 2, FEW);
        rows.clone().take(shown).try_for_each(|from| rejected_mass(page, &sampler, from))?;
        page.others(rows.len() - shown, "diagonal entry", "found");
    }
    if place.is_none() && !all {
        page.say("The other entries are found in the same way.");
    }
    Ok(())
}

fn proposals(page: &mut Page, sampler: &Sampler, moves: &[Place]) -> Outcome {
    let (Sampler { proposal: q, pi, result, .. }, (i, j)) = (sampler, page.names.state_letters());
    let (r, alpha) = (page.names.letter(&["r", "ρ", "R"]), page.names.letter(&["α", "A"]));
    let ratio = hastings_ratio(&q.name, &pi.name, [&i, &j]);
    page.say(sentence![
        "From ",
        &i,
        ", propose ",
        &j,
        " with probability ",
        q.of([&i, &j]),
        ", and accept with probability ",
        alpha.clone().equals(acceptance(sampler.rule, r.clone())),
        ", where ",
        r.clone().equals(ratio),
        "."
    ]);
    let rows = moves
        .iter()
        .map(|&(from, to)| proposal_row(page, sampler, from, to))
        .collect::<Outcome<Vec<_>>>()?;
    let entry = result.of([&i, &j]).equals(q.of([&i, &j]).times(alpha.clone()));
    if !rows.is_empty() {
        page.table(["move".into(), sentence!["ratio ", r], alpha.into(), entry.into()], rows);
    }
    Ok(())
}

fn proposal_row(page: &Page, sampler: &Sampler, from: State, to: State) -> Outcome<Vec<Sentence>> {
    let [along, against] = both_flows(&sampler.proposal, &sampler.pi, from, to);
    let (ratio, chance) = (with_numbers(&against.over(along)), sampler.acceptance(from, to)?);
    let shown = |sides: Vec<Term>| -> Outcome<Sentence> {
        let is_short = sides.iter().all(|side| is_readable(page.detail, side));
        Equation::equal(sides.clone())?;
        Ok(match sides.last().and_then(Term::value) {
            Some(value) if !is_short => cell(page, &value.into(), false),
            _ => Term::from(readable_chain(page.detail, sides)?).into(),
        })
    };
    let (ratio, accepted) = match ratio.value() {
        None => ("no mass here: always accept".into(), shown(vec![1.into(), (&chance).into()])?),
        Some(value) => {
            let rule = acceptance(sampler.rule, (&value).into());
            // Which operand of a `min` is the smaller may depend on parameters; the core knows.
            let rule = if rule.value().is_none() { rule.known(chance.clone()) } else { rule };
            Equation::equal([rule, (&chance).into()])?;
            (shown(vec![ratio, value.into()])?, shown(vec![(&chance).into()])?)
        }
    };
    let entry = Term::from(sampler.proposal.get(from, to)).times(chance.into());
    Ok(vec![
        page.notation.arrow(from, to).into(),
        ratio,
        accepted,
        shown(vec![entry, sampler.result.get(from, to).into()])?,
    ])
}

/// K(i, i) = Q(i, i) + Σ Q(i, j)·(1 − α)
fn rejected_mass(page: &mut Page, sampler: &Sampler, from: State) -> Outcome {
    let (q, result) = (&sampler.proposal, &sampler.result);
    let rejected: Vec<_> =
        sampler.moves(from).filter(|&to| q.get(from, to) != result.get(from, to)).collect();
    let lost = |&to: &State| {
        let chance = sampler.acceptance(from, to).map_or(Term::Ellipsis, Term::from);
        if chance == 0.into() {
            q.at(from, to)
        } else {
            q.at(from, to).times(Term::from(1).minus(chance))
        }
    };
    let lost = match sum_of(page, &rejected, lost)? {
        Term::Sum(terms) => terms,
        term => Vec::from_iter((!rejected.is_empty()).then_some(term)),
    };
    let own = (lost.is_empty() || !q.get(from, from).is_zero()).then(|| q.at(from, from));
    let sum = Term::sum(own.into_iter().chain(lost));
    write_working(page, "", Some(result.at(from, from)), sum, None)
}

pub fn gibbs(page: &mut Page, node: Node, place: Option<Place>) -> Outcome {
    let [target, positions] = page.log.arguments(node)?;
    let pi = vector_operand(page, target)?;
    abbreviate(page, node)?;
    let kernel = named_matrix(&page.names, node)?;
    let positions = match page.log.value_of(positions)? {
        Value::Set(items) if items.len() != 1 => {
            sentence!["positions ", Sentence::list(items.iter().map(Value::to_string))]
        }
        Value::Set(items) => sentence!["position ", items[0].to_string()],
        position => sentence!["position ", position.to_string()],
    };
    page.say(sentence![
        "Redraw ",
        positions,
        " given the rest: choose among the states that differ only there, in proportion to ",
        &pi.name,
        "."
    ]);
    let places = sample_places(page, &kernel, place, 2);
    for &(from, to) in &places {
        let (block, start) = (kernel.targets(from), sentence!["From ", page.notation.state(from)]);
        let total = sum_of(page, &block, |&state| pi.at(state))?;
        if total.value().is_some_and(|total| total.is_zero()) {
            page.say(start.and(" those states have no mass, so the chain stays put."));
        } else if block.contains(&to) {
            evaluate(page, kernel.at(from, to), pi.at(to).over(total))?;
        } else {
            page.say(sentence![start, " the redraw cannot give ", page.notation.state(to), "."]);
        }
    }
    other_entries(page, &kernel, place, places.len());
    Ok(())
}

/// The chance that the rule of Metropolis or of Barker accepts a move with this ratio.
pub fn acceptance(rule: &Op, ratio: Term) -> Term {
    match rule {
        Op::Barker => ratio.clone().over(Term::from(1).plus(ratio)),
        _ => Term::word("min").call([1.into(), ratio]),
    }
}

/// π(j)·Q(j, i)/(π(i)·Q(i, j)), given the names of Q and π.
pub fn hastings_ratio(proposal: &Term, pi: &Term, [i, j]: [&Term; 2]) -> Term {
    flow_in_letters(proposal, pi, [j, i]).over(flow_in_letters(proposal, pi, [i, j]))
}
