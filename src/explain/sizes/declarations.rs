//! Row sums and total mass, for every size.

use super::{ask, at, ends_and_middle, entries, place, rows, small_sizes, suppose_large, values};
use crate::chain::sizes::{Entry, Kind, Large, Row, Site};
use crate::derivation::sizes::{all_states, middle, site};
use crate::explain::prelude::*;
use crate::proof::sizes::{Summed, total};

pub fn row_sums(page: &mut Page, node: Node) -> Outcome {
    let (name, Large { layout, items }) = (page.names.of(node), rows(page.log, node)?);
    if *page.log.op(node) == Op::Normalize {
        page.say("Each row of weights is divided by its total.");
    }
    page.say(match items[0].values().sum::<Scalar>().is_zero() {
        true => "No rate is negative, and each row sums to 0.",
        false => "No entry is negative, and each row sums to 1.",
    });
    suppose_large(page, layout)?;
    let all: Vec<(Site, &Row)> = layout.sites().zip(items).collect();
    ends_and_middle(
        page,
        &all,
        "row",
        |own| own.0.is_near(),
        |page, &(from, row)| {
            let entry = |(&to, chance): (&Site, &Scalar)| {
                at(&name, &layout.segment, [from, to]).known(chance.clone())
            };
            let label =
                sentence![if from.is_near() { "rows " } else { "row " }, place(layout, from)];
            if row.is_empty() {
                return page.close_with(sentence!["There is no move in ", label, "."]);
            }
            write_working(page, label, None, Term::sum(row.iter().map(entry)), None)
        },
    )?;
    small_sizes(page, &layout.segment, layout.least);
    Ok(())
}

pub fn total_mass(page: &mut Page, node: Node) -> Outcome {
    let (name, law) = (page.names.of(node), values(page.log, node)?);
    if law.kind == Kind::Weights {
        return page.close_with(sentence![
            "At every size, no weight is negative and some is positive. So ",
            name,
            " is the weights over their total."
        ]);
    }
    page.say("No mass is negative.");
    let least = sum_of_entries(page, &name, entries(law)?)?;
    small_sizes(page, &law.entries.segment, least);
    Ok(())
}

/// The ratio of each entry of the middle to the one before, if it is the same throughout.
fn constant_ratio(of: &Large<Entry>) -> Option<Scalar> {
    let (segment, term, budget) = (&of.layout.segment, of.middle().as_ref()?, Budget::default());
    let next = term
        .substitute(&[(segment.state.clone(), segment.formula(Site::Near(1)))], &budget)
        .ok()?;
    next.over(term).filter(|ratio| !segment.varies(ratio))
}

/// Works the sum over all the states out, and gives the least size for which it is that.
fn sum_of_entries(page: &mut Page, name: &Term, of: &Large<Entry>) -> Outcome<i64> {
    let (layout, sum, how) = ask(page.log, |cx| total(cx, of))?.ok_or(Gap::Unsuited)?;
    suppose_large(page, &layout)?;
    let segment = &layout.segment;
    let own = at(name, segment, [Site::MIDDLE]);
    let [j, whole] =
        [Site::MIDDLE, Site::End(segment.offset)].map(|x| site(segment, x.moved(-segment.first)));
    let choose = |above: Term, below: Term| Term::word("binomial").call([above, below]);
    let ways = choose(whole.clone(), j.clone());
    let (reason, scale, term, known) = match how {
        _ if of.middle().as_ref().is_some_and(Scalar::is_zero) => {
            page.say(sentence![
                "For ",
                middle(&layout),
                ", ",
                own.clone().equals(0.into()),
                ", which leaves the states near the ends:"
            ]);
            page.display(Term::sum_over(all_states(segment), own).equals(sum.into()));
            return Ok(layout.least);
        }
        Summed::Telescoping(_) if let Some(ratio) = constant_ratio(of) => {
            let grown = at(name, segment, [Site::Near(1)]).equals(scaled(&ratio, own.clone()));
            let series = if ratio.is_one() {
                ", so the masses there are equal:"
            } else {
                ", so the sum there is geometric:"
            };
            page.say(sentence!["Within ", middle(&layout), ", ", grown, series]);
            page.display(Term::sum_over(all_states(segment), own).equals(sum.into()));
            return Ok(layout.least);
        }
        Summed::Telescoping(partial) => {
            let letter = page.names.letter(&["S", "T"]);
            let [now, before] = [0, -1].map(|step| at(&letter, segment, [Site::Near(step)]));
            let step = own.clone().equals(now.clone().minus(before));
            page.say(sentence![
                "For ",
                middle(&layout),
                ", ",
                step,
                " with ",
                now.equals(partial.into()),
                ", so the sum telescopes:"
            ]);
            page.display(Term::sum_over(all_states(segment), own).equals(sum.into()));
            return Ok(layout.least);
        }
        Summed::Binomial { scale, odds } => {
            let term = if odds.is_one() { ways } else { ways.times(Term::from(&odds).power(j)) };
            ("the binomial theorem", scale, term, Term::from(&odds + &Scalar::ONE).power(whole))
        }
        Summed::Vandermonde { scale } => {
            let double = Term::from(2).times(whole.clone());
            ("Vandermonde’s identity", scale, ways.power(2.into()), choose(double, whole))
        }
    };
    let theorem = Term::sum_over(all_states(segment), term.clone()).equals(known);
    page.say(sentence![
        "For ",
        middle(&layout),
        ", ",
        own.clone().equals(scaled(&scale, term)),
        ". By ",
        reason,
        ", ",
        theorem,
        ". So"
    ]);
    page.display(Term::sum_over(all_states(segment), own).equals(sum.into()));
    Ok(layout.least)
}
