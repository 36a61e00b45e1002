//! What a step holds beside its rule and arguments, and the checks of its witnesses.

use crate::*;

#[derive(Default)]
pub struct Context<'a> {
    pub space: Rc<Space>,
    pub bits: Option<usize>,
    /// The binary places of whatever is rounded.
    pub places: usize,
    pub result: Option<Value>,
    /// Those not used yet, each with its kind. Lists of vectors and estimates are taken apart.
    pub witnesses: VecDeque<(&'a str, &'a Json)>,
    /// The starts from which values are needed, if not all.
    pub wanted: Option<States>,
}

impl<'a> Context<'a> {
    /// That of a step with 0 bits, for which this program solves the equations itself.
    pub fn unaided() -> Self {
        Self { bits: Some(0), ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.space.states.len()
    }

    pub fn offer(&mut self, witness: &'a Json) {
        let (kind, all) = read::tagged(witness);
        match kind {
            "indices" => self.witnesses.push_back((kind, all)),
            "vectors" | "estimates" => self.witnesses.extend(zip(repeat(kind), read::array(all))),
            _ => uncovered("a witness about formulas"),
        }
    }

    pub fn take(&mut self, kind: &str) -> &'a Json {
        let next = self.witnesses.pop_front().filter(|next| next.0 == kind);
        expect(next, &format!("a witness with {kind}")).1
    }

    /// A label for each state, which no move lowers.
    pub fn labels(&mut self, moves: &Matrix) -> Vec<usize> {
        let labels = each(read::array(self.take("indices")), |label| read::index(label, 1 << 32));
        require(labels.len() == moves.size(), "a label for each state");
        require(moves.entries().all(|(i, j, _)| labels[i] <= labels[j]), "labels that never fall");
        labels
    }

    /// One of the vectors or estimates, which must be 0 off the open states.
    pub fn vector(&mut self, kind: &str, size: usize, open: &States) -> Vector {
        let x = if kind == "vectors" { read::vector } else { read::estimate }(self.take(kind));
        let fits = x.len() == size && (0..size).all(|i| open.contains(&i) || x[i].is_zero());
        expect(fits.then_some(x), "a witness that is 0 where the graph settles the answer")
    }

    /// The x that has b + A·x = 0 on the open states and is 0 elsewhere. Each open state has a
    /// path out of them, so there is only one.
    pub fn solution(&mut self, a: &Matrix, open: &States, b: &[Number]) -> Vector {
        if open.is_empty() || self.bits == Some(0) {
            return a.solve(open, b);
        }
        let x = self.vector("vectors", a.size(), open);
        require(residual(a, open, b, &x).is_zero(), "a witness that solves the equations");
        x
    }

    /// The same on the wanted states, from witnesses for one label at a time.
    pub fn staged_solution(&mut self, a: &Matrix, open: &States, b: &[Number]) -> Vector {
        if open.len() < 32 || self.witnesses.front().is_none_or(|next| next.0 != "indices") {
            return self.solution(a, open, b);
        }
        let a = a.only(|i, j| open.contains(&i) && open.contains(&j));
        let reached = a.reached(open.intersection(self.wanted.as_ref().unwrap_or(open)));
        let labels = self.labels(&a.only(|i, _| reached.contains(&i)));
        let mut order = Vec::from_iter(reached);
        order.sort_by_key(|&i| labels[i]);
        let (mut x, mut inverses) = (vec![int(0); a.size()], BTreeMap::new());
        for stage in order.chunk_by(|&i, &j| labels[i] == labels[j]).rev() {
            let b = each(stage, |&i| &b[i] + sum(a.0[i].iter().map(|(&j, y)| y * &x[j])));
            let placed = |(j, y)| Some((stage.binary_search(&j).ok()?, y));
            let row = |&i: &usize| a.0[i].clone().into_iter().filter_map(placed).collect();
            let block = Matrix(each(stage, row));
            let all = States::from_iter(0..stage.len());
            let inverse = |block: &Matrix| Matrix::of_rows(self.green(block, &all)).transpose();
            let found = match stage.len() {
                _ if b.iter().all(Number::is_zero) => b,
                1 => block.solve(&all, &b),
                2..=16 => inverses.entry(block).or_insert_with_key(inverse).apply(&b),
                _ => self.solution(&block, &all, &b),
            };
            zip(stage, found).for_each(|(&i, found)| x[i] = found);
        }
        x
    }

    /// For each open state, the mean visits to it from each start before the open states are left.
    pub fn green(&mut self, a: &Matrix, open: &States) -> Vec<Vector> {
        each(open, |&j| self.solution(a, open, &indicator(a.size(), &[j].into())))
    }

    /// An estimate y with 1 + L·y ≤ 0 on the open states: a bound on the mean time spent in them.
    pub fn clock(&mut self, generator: &Matrix, open: &States) -> Vector {
        let y = self.vector("estimates", generator.size(), open);
        let change = generator.apply(&y);
        require(open.iter().all(|&i| change[i] <= int(-1)), "an estimate that is a clock");
        y
    }
}

/// The greatest |b + A·x| on the open states.
pub fn residual(a: &Matrix, open: &States, b: &[Number], x: &[Number]) -> Number {
    let change = a.apply(x);
    open.iter().map(|&i| (&b[i] + &change[i]).abs()).max().unwrap_or(int(0))
}
