//! Breadth-first search along the moves of a chain.

use super::State;

/// The states that some roots lead to, and a shortest path to each. Iterating runs the search:
/// it gives the states nearest first, so a caller may stop as early as it likes.
pub struct Search<F> {
    successors: F,
    /// The states reached so far, nearest first, and room for all the others and one more.
    order: Vec<State>,
    reached: usize,
    given: usize,
    /// One more than each state's parent, so that a fresh search is all zeros and touches only the
    /// memory that it uses. A root is its own parent.
    parents: Vec<State>,
}

impl<F: FnMut(State) -> I, I: Iterator<Item = State>> Search<F> {
    /// `size` is the number of states, and `successors` gives the moves that may be followed.
    pub fn new(size: usize, roots: impl IntoIterator<Item = State>, successors: F) -> Self {
        let (order, parents) = (vec![0; size + 1], vec![0; size]);
        let mut search = Self { successors, order, reached: 0, given: 0, parents };
        roots.into_iter().for_each(|root| search.add_root(root));
        search
    }

    /// A shortest path from a root to the nearest goal.
    pub fn path_to(mut self, goal: impl Fn(State) -> bool) -> Option<Vec<State>> {
        self.find(|&state| goal(state)).map(|end| self.path(end))
    }

    /// Whether each state can be reached.
    pub fn marks(mut self) -> Vec<bool> {
        self.by_ref().for_each(drop);
        self.parents.into_iter().map(|parent| parent != 0).collect()
    }

    /// The fewest steps to each state, if all can be reached.
    pub fn depths(mut self) -> Option<Vec<u32>> {
        self.by_ref().for_each(drop);
        let mut depths = vec![0; self.parents.len()];
        for &state in self.order.get(..depths.len()).filter(|all| all.len() == self.reached)? {
            depths[state as usize] = self.parent(state).map_or(0, |from| depths[from as usize] + 1);
        }
        Some(depths)
    }
}

impl<F> Search<F> {
    /// Goes on from one more state, unless it has been reached.
    pub fn add_root(&mut self, root: State) {
        self.reach(root, root);
    }

    /// This has no branch, so that on a large chain many reads from memory overlap.
    #[inline]
    fn reach(&mut self, state: State, from: State) {
        let parent = &mut self.parents[state as usize];
        let is_new = *parent == 0;
        *parent = std::hint::select_unpredictable(is_new, from + 1, *parent);
        self.order[self.reached] = state;
        self.reached += usize::from(is_new);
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
        let &from = self.order[..self.reached].get(self.given)?;
        self.given += 1;
        (self.successors)(from).for_each(|to| self.reach(to, from));
        Some(from)
    }
}
