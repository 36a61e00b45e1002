//! A chain of any size: its two ends, and one general state between dots.

use super::{Arrow, Diagram, Node};
use crate::chain::sizes::{Large, Row, Site};
use crate::derivation::sizes::{middle, row_at, site};
use crate::derivation::{Term, sentence};
use crate::number::Scalar;
use std::collections::BTreeMap;

/// `None` if an entry is beyond the limits.
pub(super) fn diagram(rows: &Large<Row>) -> Option<Diagram> {
    let segment = &rows.layout.segment;
    let (first, last) = (Site::Fixed(segment.first), Site::End(segment.offset));
    let shown = [first, first.moved(1), Site::MIDDLE, last.moved(-1), last];
    // The dots on each side of the general state take all the states that are not shown.
    let place = |own: Site| match own {
        _ if own <= shown[1] => usize::from(own == shown[1]),
        _ if own >= shown[3] => 5 + usize::from(own == last),
        _ => (3 + own.cmp(&Site::MIDDLE) as isize) as usize,
    };
    let mut labels = BTreeMap::new();
    for from in
        shown.into_iter().chain([first.moved(2), Site::Near(-1), Site::Near(1), last.moved(-2)])
    {
        let is_drawn = |to: Site| {
            shown.contains(&from)
                || shown.contains(&to) && [-1, 1].map(|step| to.moved(step)).contains(&from)
        };
        for (to, chance) in row_at(rows, from)?.into_iter().filter(|(to, _)| is_drawn(*to)) {
            let label = labels.entry((place(from), place(to))).or_insert(Scalar::ZERO);
            *label = &*label + &chance;
        }
    }
    let mut nodes = vec![Node { name: Term::Ellipsis, marked: false }; 7];
    shown.into_iter().for_each(|own| nodes[place(own)].name = site(segment, own));
    let arrow =
        |((from, to), label): (_, Scalar)| Arrow { from, to, label: label.into(), marked: false };
    let note = sentence![
        "The general state has ",
        middle(&rows.layout),
        ". Arrows from the dots are those of the next state."
    ];
    Some(Diagram { nodes, arrows: labels.into_iter().map(arrow).collect(), notes: vec![note] })
}
