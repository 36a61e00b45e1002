//! Tarjan's strongly connected components, with an explicit stack so that long paths are safe.

use crate::chain::{Matrix, State};

const UNSEEN: u32 = u32::MAX;
/// Later than any time, so that a move to a state with a label lowers nothing.
const FINISHED: u32 = UNSEEN - 1;

/// A label for each state, shared within a class, that no move lowers.
pub fn labels(graph: &Matrix) -> Vec<u32> {
    let size = graph.size();
    let (mut found_at, mut labels) = (vec![UNSEEN; size], vec![UNSEEN; size]);
    let (mut open, mut path) = (Vec::<State>::new(), Vec::<Visit>::new());
    let (mut clock, mut classes) = (0, 0);
    for root in graph.states() {
        let mut entering = (found_at[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(state) = entering.take() {
                found_at[state as usize] = clock;
                path.push(Visit { state, next: 0, lowest: clock });
                open.push(state);
                clock += 1;
            }
            let Some(visit) = path.last_mut() else { break };
            if let Some(&(to, _)) = graph.cells(visit.state).get(visit.next as usize) {
                visit.next += 1;
                if found_at[to as usize] == UNSEEN {
                    entering = Some(to);
                } else {
                    visit.lowest = visit.lowest.min(found_at[to as usize]);
                }
                continue;
            }
            let Visit { state, lowest, .. } = *visit;
            path.pop();
            if let Some(parent) = path.last_mut() {
                parent.lowest = parent.lowest.min(lowest);
            }
            if lowest == found_at[state as usize] {
                while let Some(member) = open.pop_if(|member| found_at[*member as usize] >= lowest)
                {
                    (found_at[member as usize], labels[member as usize]) = (FINISHED, classes);
                }
                classes += 1;
            }
        }
    }
    // A class is finished after all those that it leads to.
    labels.into_iter().map(|label| classes - 1 - label).collect()
}

#[derive(Clone, Copy)]
struct Visit {
    state: State,
    /// The place of the next move to follow.
    next: u32,
    /// The earliest unfinished state that this one is known to reach.
    lowest: u32,
}
