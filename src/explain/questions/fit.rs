//! The maximum-likelihood kernel of observed sequences.

use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::move_counts;
use itertools::Itertools;

pub fn fit(page: &mut Page, node: Node) -> Outcome {
    let paths: Vec<_> =
        page.log.operands(node).iter().map(|&path| page.log.fact(path)).try_collect()?;
    let counts = ask_core(page.log, |cx| move_counts(cx, &paths))?;
    abbreviate(page, node)?;
    let kernel = named_matrix(&page.names, node)?;
    let counts = kernel.with(page.names.letter(&["n", "N", "c"]), counts);
    let (i, j) = page.names.state_letters();
    let (count, total) = (counts.of([&i, &j]), counts.of([&i]));
    page.say(sentence![
        "Let ",
        &count,
        " count the moves from ",
        &i,
        " to ",
        &j,
        if paths.len() > 1 { " within each sequence" } else { "" },
        ", and ",
        &total,
        " all moves from ",
        &i,
        "."
    ]);
    let row_total = |from| counts.row(from).map(|(_, count)| count).sum::<Scalar>();
    if kernel.size() <= page.detail.at_most(DOZEN) {
        let states = kernel.states().map(|state| page.notation.state(state));
        let header = [count.clone()].into_iter().chain(states).chain([total.clone()]);
        let row = |from| {
            let numbers = counts.dense_row(from).into_iter().chain([row_total(from)]);
            let terms = [page.notation.state(from)].into_iter().chain(numbers.map(Term::from));
            terms.map(Sentence::from).collect()
        };
        let rows = kernel.states().map(row).collect();
        page.table(header.map(Sentence::from).collect_vec(), rows);
    }
    let body = kernel.of([&i, &j]).power(count.clone()).into();
    let under = Term::Juxtaposed(vec![i.clone(), j.clone()]).into();
    page.say(sentence![
        "The likelihood ",
        Term::BigOperator { product: true, under, body },
        " is greatest, among rows that sum to 1, at ",
        kernel.of([&i, &j]).equals(count.over(total)),
        "."
    ]);
    let to = counts.successors(0).next().or_fault()?;
    let total = page.notation.apply(&counts.name, 0).known(row_total(0));
    write_working(page, "for example", Some(kernel.at(0, to)), counts.at(0, to).over(total), None)
}
