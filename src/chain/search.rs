//! Breadth-first search along the moves of a chain.

use super::State;

/// The states that some roots lead to, and a shortest path to each. Iterating runs the search:
/// it gives the states nearest first, so a caller may stop as early as it likes.
pub struct Search<F> {
    successors: F,
    /// The states reached so far, nearest first.
    order: Vec<State>,
    given: usize,
    /// One more than each state's parent, so that a fresh search is all zeros and touches only the
    /// memory that it uses. A root is its own parent.
    parents: Vec<State>,
}

impl<F: FnMut(State) -> I, I: Iterator<Item = State>> Search<F> {
    /// `size` is the number of states, and `successors` gives the moves that may be followed.
    pub fn new(size: usize, roots: impl IntoIterator<Item = State>, successors: F) -> Self {
        let parents = vec![0; size];
        let mut search = Self { successors, order: Vec::new(), given: 0, parents };
        roots.into_iter().for_each(|root| search.add_root(root));
        search
    }

    /// A shortest path from a root to the nearest goal.
    pub fn path_to(mut self, goal: impl Fn(State) -> bool) -> Option<Vec<State>> {
        self.find(|&state| goal(state)).map(|end| self.path(end))
    }

    /// Whether each state can be reached.
    pub fn marks(mut self) -> Vec<bool> {
        self.finish();
        self.parents.into_iter().map(|parent| parent != 0).collect()
    }

    /// The fewest steps to each state, if all can be reached.
    pub fn depths(mut self) -> Option<Vec<u32>> {
        self.finish();
        let mut depths = vec![0; self.parents.len()];
        for &state in &self.order {
            depths[state as usize] = self.parent(state).map_or(0, |from| depths[from as usize] + 1);
        }
        (self.order.len() == depths.len()).then_some(depths)
    }

    /// Runs the search to its end. The rows of a batch of states are found first and then read, so
    /// that on a large chain the waits for memory overlap.
    fn finish(&mut self) {
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        while self.given < self.order.len() {
            let batch = &self.order[self.given..self.order.len().min(self.given + 64)];
            self.given += batch.len();
            rows.extend(batch.iter().map(|&from| (from, (self.successors)(from))));
            rows.drain(..).for_each(|(from, row)| row.for_each(|to| moves.push((to, from))));
            moves.drain(..).for_each(|(to, from)| self.reach(to, from));
        }
    }
}

impl<F> Search<F> {
    /// Goes on from one more state, unless it has been reached.
    pub fn add_root(&mut self, root: State) {
        self.reach(root, root);
    }

    #[inline]
    fn reach(&mut self, state: State, from: State) {
        if self.parents[state as usize] == 0 {
            self.parents[state as usize] = from + 1;
            self.order.push(state);
        }
    }

    /// The state before this one on its path; `None` for a root and for a state not reached.
    #[inline]
    pub fn parent(&self, state: State) -> Option<State> {
        self.parents[state as usize].checked_sub(1).filter(|&parent| parent != state)
    }

    /// The path from a root to a state that was reached.
    pub fn path(&self, to: State) -> Vec<State> {
        let mut path: Vec<_> = std::iter::successors(Some(to), |&s| self.parent(s)).collect();
        path.reverse();
        path
    }
}

impl<F: FnMut(State) -> I, I: Iterator<Item = State>> Iterator for Search<F> {
    type Item = State;

    #[inline]
    fn next(&mut self) -> Option<State> {
        let &from = self.order.get(self.given)?;
        self.given += 1;
        (self.successors)(from).for_each(|to| self.reach(to, from));
        Some(from)
    }
}
