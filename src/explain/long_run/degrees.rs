//! A walk on a connected graph: each mass is proportional to the degree.

use crate::chain::Matrix;
use crate::explain::prelude::*;
use indexmap::IndexMap;
use std::sync::Arc;

/// A graph with more moves than this is not looked for.
const EXAMINED_MOVES: usize = 100_000;

/// An undirected graph on which a chain is the random walk.
pub struct Graph {
    /// The symmetric weights that the file gave, unless they are all alike.
    weights: Option<Arc<Matrix>>,
    has_loops: bool,
    /// Whether the walk also stays put, with one probability everywhere.
    is_lazy: bool,
}

impl Graph {
    /// The graph behind a transition matrix, if its weights or its rows show one.
    pub fn of(page: &Page, kernel: &NamedMatrix) -> Option<Self> {
        if kernel.size() < FEW || kernel.stored() > page.detail.at_most(EXAMINED_MOVES) {
            return None;
        }
        if let Some(weights) = symmetric_weights(page.log, kernel.node) {
            let has_loops = weights.states().any(|state| weights.id(state, state).is_some());
            let is_plain = weights.states().all(|from| weights.row(from).all(|(_, w)| w.is_one()));
            return Some(Self {
                weights: (!is_plain).then_some(weights),
                has_loops,
                is_lazy: false,
            });
        }
        let stay = kernel.get(0, 0);
        let is_even = |from: State| {
            let moves = || kernel.row(from).filter(|&(to, _)| to != from);
            let first = moves().next().map(|(_, chance)| chance);
            kernel.get(from, from) == stay
                && moves()
                    .all(|(to, chance)| Some(chance) == first && kernel.id(to, from).is_some())
        };
        let graph = Self { weights: None, has_loops: false, is_lazy: !stay.is_zero() };
        kernel.states().all(is_even).then_some(graph)
    }

    pub fn is_lazy(&self) -> bool {
        self.is_lazy
    }

    fn degree(&self, kernel: &NamedMatrix, state: State) -> Scalar {
        match &self.weights {
            Some(weights) => weights.row(state).map(|(_, weight)| weight).sum(),
            None => ((kernel.cells(state).len() - usize::from(self.is_lazy)) as i64).into(),
        }
    }

    /// The degrees by kind, their total and the masses.
    pub fn law(&self, page: &mut Page, kernel: &NamedMatrix, pi: &NamedVector) -> Outcome {
        let mut kinds: IndexMap<Scalar, Vec<State>> = IndexMap::new();
        for state in kernel.states() {
            kinds.entry(self.degree(kernel, state)).or_default().push(state);
        }
        if kinds.keys().all(|degree| !degree.is_symbolic()) {
            kinds.sort_by(|a, _, b, _| a.compare(b).unwrap_or(std::cmp::Ordering::Equal));
        }
        let kinds: Vec<_> = kinds.into_iter().collect();
        let share = |(degree, states): &(Scalar, Vec<State>)| {
            scaled(&(states.len() as i64).into(), degree.into())
        };
        let sum = sum_of(page, &kinds, share)?;
        let total = sum.value().or_fault()?;
        let mass = |degree: &Scalar| Term::from(degree).over((&total).into());
        for (degree, states) in &kinds {
            Equation::equal([pi.at(states[0]), mass(degree)])?;
            states
                .iter()
                .all(|&s| pi.weight(s) == pi.weight(states[0]))
                .then_some(())
                .or_fault()?;
        }
        page.say(sentence![
            "This is ",
            if self.is_lazy { "a lazy" } else { "the" },
            " random walk on a connected graph, so ",
            pi.of([&page.names.state_letters().0]),
            " is proportional to the degree of ",
            page.names.state_letters().0,
            if self.weights.is_some() { ", the total weight of its edges." } else { "." },
            if self.has_loops { " A loop counts once." } else { "" }
        ]);
        if let [(degree, _)] = &kinds[..] {
            return page.close_with(sentence![
                "Every state has degree ",
                degree,
                ", so ",
                &pi.name,
                " is uniform."
            ]);
        }
        let shown = page.detail.shown(kinds.len());
        let row = |(degree, states): &(Scalar, Vec<State>)| {
            let listed = match states.len() <= page.detail.at_most(DOZEN / 2) {
                true => Sentence::joined(states.iter().map(|&s| page.notation.state(s)), ", "),
                false => {
                    sentence![format!("{}, such as ", states.len()), page.notation.state(states[0])]
                }
            };
            let mass = Equation::equal([mass(degree), pi.get(states[0]).into()])?;
            let mass = if mass.rest().is_empty() { mass.first().clone() } else { mass.into() };
            Ok(vec![degree.into(), listed, mass.into()])
        };
        let rows = kinds[..shown].iter().map(row).collect::<Outcome<_>>()?;
        let sum = Term::from(readable_chain(page.detail, [sum, (&total).into()])?);
        page.say(sentence!["The degrees sum to ", sum, "."]);
        page.table(["degree", "states", "mass of each"].map(Sentence::from), rows);
        page.others(kinds.len() - shown, "degree", "treated");
        Ok(())
    }
}

/// The weights from which a transition matrix was normalised, if they are symmetric.
fn symmetric_weights(log: LogView, kernel: Node) -> Option<Arc<Matrix>> {
    let node = Some(log.definition(kernel)).filter(|&node| *log.op(node) == Op::Normalize)?;
    let Value::Matrix(weights) = log.value_of(*log.operands(node).first()?).ok()? else {
        return None;
    };
    let is_symmetric = |from| weights.row(from).all(|(to, weight)| weights.get(to, from) == weight);
    weights.states().all(is_symmetric).then(|| weights.clone())
}
