//! Invariance, detailed balance and column sums.

use super::Explainer;
use super::notation::{NamedMatrix, NamedVector};
use super::page::{DOZEN, FEW, Gap, Topic, Written};
use super::stages::{decimal_beside, marked, with_numbers};
use crate::chain::{Matrix, State};
use crate::derivation::{Equation, Relation, Sentence, Term};
use crate::number::Scalar;
use crate::proof::{Counterexample, Node, Op};
use crate::sentence;

/// Beyond this many moves, the pairs that are not written out are not counted either.
const COUNTED_MOVES: usize = 100_000;
/// On a dozen states or fewer, up to this many pairs are all written out.
const MOST_PAIRS: usize = 28;
/// Flows in parameters are long, so only up to this many are all written out.
const MOST_FORMULAS: usize = 25;

impl Explainer<'_> {
    pub(super) fn invariance(&mut self, node: Node) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, pi) = (self.matrix(kernel)?, self.vector(target)?);
        if let Some(&Counterexample::Inflow(state)) = self.failure(node)? {
            let sources: Vec<_> = kernel.value.column(state).map(|(from, _)| from).collect();
            let inflow = self.inflow(&kernel, &pi, &sources, state)?;
            return self.unequal_inflow(self.notation.state(state), inflow, pi.at(state));
        }
        self.note_invariant(&kernel, &pi);
        if self.has_seen(&Topic::Balance(kernel.node, pi.node)) {
            return self.invariance_from_balance(&kernel, &pi);
        }
        self.define_invariance(&kernel.name, &pi.name);
        self.inflows(&kernel, &pi)
    }

    /// Says what invariance asks of a kernel and a distribution with these names.
    pub(super) fn define_invariance(&mut self, kernel: &Term, pi: &Term) {
        let (i, j) = self.state_letters();
        let inflow = Term::sum_over(i.clone(), flow_in_letters(kernel, pi, [&i, &j]));
        let equation = inflow.equals(pi.clone().call([j]));
        self.say(sentence!["The flow into each state equals its mass: ", equation, "."]);
    }

    /// π(i)·K(i, j) = π(j)·K(j, i)
    pub(super) fn balance_in_letters(&self, kernel: &Term, pi: &Term) -> Term {
        let (i, j) = self.state_letters();
        flow_in_letters(kernel, pi, [&i, &j]).equals(flow_in_letters(kernel, pi, [&j, &i]))
    }

    /// Whether detailed balance was proved above for these subjects. If so, the reader is told.
    pub(super) fn recall_balance(&mut self, [kernel, pi]: [Node; 2], node: Node) -> bool {
        let is_known = !self.note_seen(Topic::Balance(kernel, pi), node);
        if is_known {
            self.say("The two flows between each pair of states were found equal above.");
        }
        is_known
    }

    /// Remembers a named invariant distribution, so that it need not be solved for.
    fn note_invariant(&mut self, kernel: &NamedMatrix, pi: &NamedVector) {
        if matches!(self.op(pi.node), Op::Define(_)) {
            self.note_seen(Topic::Invariance(kernel.node), pi.node);
        }
    }

    /// The flow into each of the first states, worked out and found equal to its mass.
    pub(super) fn inflows(&mut self, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        let size = kernel.value.size();
        let is_brief = kernel.is_numeric() || kernel.value.stored() <= self.at_most(MOST_FORMULAS);
        let shown = if is_brief { self.shown(size) } else { FEW - 1 };
        for (state, sources) in (0..).zip(first_columns(&kernel.value, shown)) {
            let inflow = self.inflow(kernel, pi, &sources, state)?;
            self.line(self.notation.state(state), self.worked(None, inflow, [pi.at(state)])?);
        }
        self.others(size - shown, "state", "checked");
        Ok(())
    }

    /// Σ μ(i)·K(i, to) over the given sources.
    pub(super) fn inflow(
        &self,
        kernel: &NamedMatrix,
        mu: &NamedVector,
        sources: &[State],
        to: State,
    ) -> Written<Term> {
        let weighted = |&from: &State| mu.value.weight(from) * kernel.get(from, to);
        self.sum_by(
            sources,
            |&from| flow(kernel, mu, from, to),
            |rest| Some(&rest.iter().map(weighted).sum::<Scalar>() * mu.value.scale()),
        )
    }

    pub(super) fn unequal_inflow(&mut self, state: Term, inflow: Term, mass: Term) -> Written {
        self.say(match inflow == Term::sum([]) {
            true => sentence!["No move leads to state ", state, ", yet it has mass."],
            false => sentence!["The flow into state ", state, " is not its mass."],
        });
        self.line("inflow", self.answer(None, inflow.clone())?);
        self.line("mass", self.answer(None, mass.clone())?);
        self.differ(&inflow, &mass)
    }

    /// Concludes that two values differ; long ones may look alike, so their difference is given.
    pub(super) fn differ(&mut self, left: &Term, right: &Term) -> Written {
        let (left, right) = left.value().zip(right.value()).ok_or(Gap::Unavailable)?;
        let unequal = Equation::new((&left).into(), vec![(Relation::NotEqual, (&right).into())])?;
        let difference = &left - &right;
        if left.is_symbolic() || right.is_symbolic() {
            self.say(sentence!["The difference is ", &difference, "."]);
        } else if decimal_beside(&left).or(decimal_beside(&right)).is_some() {
            self.say(sentence![
                "The difference is ",
                self.cell(&difference.into(), false),
                ", not 0."
            ]);
        } else {
            self.say(sentence!["These differ: ", Term::from(unequal), "."]);
        }
        Ok(())
    }

    fn invariance_from_balance(&mut self, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        self.say(sentence![
            "Detailed balance, proved above, turns each flow into a state into a flow out of it, ",
            "and each row of ",
            &kernel.name,
            " sums to 1."
        ]);
        self.display(self.summed_balance(kernel, pi));
        let Some(&state) = pi.support().first() else { return Ok(()) };
        let others: Vec<_> = kernel.value.successors(state).collect();
        let row = self.sum(&others, |&to| kernel.at(state, to))?;
        let sides = [
            self.inflow(kernel, pi, &others, state)?,
            self.sum(&others, |&to| flow(kernel, pi, state, to))?,
            pi.at(state).times(with_numbers(&row)),
            pi.at(state),
        ];
        self.say(sentence!["At state ", self.notation.state(state), ", for example:"]);
        self.line("", self.chain(sides)?);
        Ok(())
    }

    /// Σ π(i)·K(i, j) = Σ π(j)·K(j, i) = π(j)·Σ K(j, i) = π(j)
    pub(super) fn summed_balance(&self, kernel: &NamedMatrix, pi: &NamedVector) -> Term {
        let (i, j) = self.state_letters();
        let over_i = |body| Term::sum_over(i.clone(), body);
        over_i(pi.of([&i]).times(kernel.of([&i, &j])))
            .equals(over_i(pi.of([&j]).times(kernel.of([&j, &i]))))
            .equals(pi.of([&j]).times(over_i(kernel.of([&j, &i]))))
            .equals(pi.of([&j]))
    }

    pub(super) fn detailed_balance(&mut self, node: Node) -> Written {
        let [kernel, target] = self.arguments(node)?;
        let (kernel, pi) = (self.matrix(kernel)?, self.vector(target)?);
        if let Some(Counterexample::Pair { from, to, cycle }) = self.failure(node)? {
            let flows = [flow(&kernel, &pi, *from, *to), flow(&kernel, &pi, *to, *from)];
            self.unequal_flows([*from, *to].map(|state| self.notation.state(state)), flows)?;
            return self.or_leave_out(|this| this.unbalanced_cycle(&kernel, cycle)).map(drop);
        }
        if self.recall_balance([kernel.node, pi.node], node) {
            return Ok(());
        }
        let (i, j) = self.state_letters();
        self.note_invariant(&kernel, &pi);
        self.say(match self.has_seen(&Topic::BalanceGivesInvariance) {
            true => "The two flows of each pair are equal; as before, the diagonal needs no check."
                .into(),
            false => sentence![
                "The two flows between each pair of states are equal: ",
                self.balance_in_letters(&kernel.name, &pi.name),
                ". For ",
                i.clone().equals(j),
                " the two sides are the same, so the diagonal needs no check."
            ],
        });
        self.balanced_pairs(&kernel, &pi)?;
        if self.note_seen(Topic::BalanceGivesInvariance, node) {
            self.say(sentence![
                "Detailed balance implies invariance: sum over ",
                i,
                ", and use that each row of ",
                &kernel.name,
                " sums to 1."
            ]);
            self.display(self.summed_balance(&kernel, &pi));
        }
        Ok(())
    }

    fn balanced_pairs(&mut self, kernel: &NamedMatrix, pi: &NamedVector) -> Written {
        let (matrix, size) = (&kernel.value, kernel.value.size());
        let is_counted = self.is_full() || matrix.stored() <= COUNTED_MOVES;
        let mut pairs: Vec<_> =
            pairs(matrix).take(if is_counted { usize::MAX } else { FEW }).collect();
        pairs.sort_unstable();
        let most = if kernel.is_numeric() { MOST_PAIRS } else { MOST_FORMULAS / 2 };
        let all = size <= DOZEN && pairs.len() <= most;
        let shown = if all { pairs.len() } else { self.shown(pairs.len()) };
        for &(first, second) in &pairs[..shown] {
            self.balanced_pair(kernel, pi, (first, second), "")?;
        }
        self.others(pairs.len() - shown, "pair", "checked");
        if !is_counted {
            self.say("Every other pair with a move between its states is checked in the same way.");
        }
        let linked = if is_counted { pairs.len() } else { matrix.stored() };
        if linked < size * (size - 1) / 2 {
            self.say("Where neither state of a pair can move to the other, both flows are 0.");
        }
        Ok(())
    }

    /// The two flows of a pair, under its name and any condition that they rest on.
    pub(super) fn balanced_pair(
        &mut self,
        kernel: &NamedMatrix,
        pi: &NamedVector,
        (first, second): (State, State),
        condition: impl Into<Sentence>,
    ) -> Written {
        let flows = [flow(kernel, pi, first, second), flow(kernel, pi, second, first)];
        Equation::equal(flows.clone())?;
        let [there, back] = flows.map(|flow| self.worked(None, flow, None));
        self.lines(sentence![self.notation.pair(first, second), condition], vec![there?, back?]);
        Ok(())
    }

    pub(super) fn unequal_flows(
        &mut self,
        [from, to]: [Term; 2],
        [there, back]: [Term; 2],
    ) -> Written {
        self.say(sentence!["The flow from ", &from, " to ", &to, " is not the flow back."]);
        let flows = vec![self.answer(None, there.clone())?, self.answer(None, back.clone())?];
        self.lines(from.related(Relation::Between, to), flows);
        self.differ(&there, &back)
    }

    fn unbalanced_cycle(&mut self, kernel: &NamedMatrix, cycle: &[State]) -> Written {
        let Some(&start) = cycle.first() else { return Ok(()) };
        let mut walk = [cycle, &[start]].concat();
        self.say(sentence![
            "The fault lies with the kernel. Under detailed balance each cycle is as likely in ",
            "one direction as in the other (Kolmogorov's criterion). Take the cycle ",
            self.notation.walk(&walk, self.at_most(DOZEN)),
            "."
        ]);
        let mut products = Vec::new();
        for direction in ["forwards", "backwards"] {
            let product = self.product_along(kernel, None, &walk)?;
            self.line(direction, marked(self.worked(None, product.clone(), None)?)?);
            products.push(product);
            walk.reverse();
        }
        Equation::new(products.remove(0), vec![(Relation::NotEqual, products.remove(0))])?;
        self.say(sentence![
            "So no distribution that gives mass to these states is in detailed balance with ",
            &kernel.name,
            "."
        ]);
        Ok(())
    }

    pub(super) fn double_stochasticity(&mut self, node: Node) -> Written {
        let [kernel] = self.arguments(node)?;
        let kernel = self.matrix(kernel)?;
        if let Some(&Counterexample::Column(to)) = self.failure(node)? {
            let sources: Vec<_> = kernel.value.column(to).map(|(from, _)| from).collect();
            let sum = self.sum(&sources, |&from| kernel.at(from, to))?;
            self.say(sentence!["Column ", self.notation.state(to), " does not sum to 1."]);
            self.line("", self.worked(None, sum, None)?.then(Relation::NotEqual, 1.into())?);
            return Ok(());
        }
        let size = kernel.value.size();
        let entries = |(to, sources): (State, Vec<State>)| {
            (to, sources.into_iter().map(|from| kernel.get(from, to)).collect())
        };
        self.say("Each column sums to 1, as each row does.");
        let columns = (0..).zip(first_columns(&kernel.value, self.shown(size))).map(entries);
        self.sums_to_one(&kernel, "column", columns)?;
        self.others(size - self.shown(size), "column", "checked");
        Ok(())
    }
}

/// π(from)·K(from, to)
pub(super) fn flow(kernel: &NamedMatrix, pi: &NamedVector, from: State, to: State) -> Term {
    pi.at(from).times(kernel.at(from, to))
}

/// π(i)·K(i, j), given the names of K and π.
pub(super) fn flow_in_letters(kernel: &Term, pi: &Term, [i, j]: [&Term; 2]) -> Term {
    pi.clone().call([i.clone()]).times(kernel.clone().call([i.clone(), j.clone()]))
}

/// Each pair of different states with a move in either direction, once, the lesser state first.
pub(super) fn pairs(matrix: &Matrix) -> impl Iterator<Item = (State, State)> {
    let moves = matrix.states().flat_map(|from| matrix.successors(from).map(move |to| (from, to)));
    moves
        .filter(|&(from, to)| from < to || (from > to && matrix.id(to, from).is_none()))
        .map(|(from, to)| (from.min(to), from.max(to)))
}

/// For each of the first columns, the rows with an entry in it. Only the head of each row is read.
pub(super) fn first_columns(matrix: &Matrix, count: usize) -> Vec<Vec<State>> {
    let mut columns = vec![Vec::new(); count];
    for from in matrix.states() {
        for to in matrix.successors(from).take_while(|&to| (to as usize) < count) {
            columns[to as usize].push(from);
        }
    }
    columns
}
