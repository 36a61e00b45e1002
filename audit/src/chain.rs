//! A chain's classes, and the linear equations that it leads to.

use crate::*;

#[derive(Clone, Default)]
pub struct Chain {
    /// The kernel K, or the rates Q.
    pub matrix: Rc<Matrix>,
    pub continuous: bool,
    /// L, which is K − I or Q. Most equations are the same in it for both kinds of time.
    pub generator: Rc<Matrix>,
    /// The time h that a step takes. Exact witnesses are about the kernel I + h·L.
    pub tick: Number,
    /// These three are empty until a witness gives them.
    pub classes: Vec<States>,
    pub closed: Vec<States>,
    pub measure: Vector,
    /// Whether this is a `long_run` with bits, which leaves its measure to estimates.
    pub is_bounded: bool,
}

impl Chain {
    pub fn new(matrix: Rc<Matrix>, continuous: bool) -> Self {
        if !matrix.entries().all(|(_, _, x)| x.is_exact()) {
            uncovered("a chain that is known only by bounds");
        }
        let generator = matrix.shifted(int(continuous) - int(1)).into();
        let rates = matrix.entries().filter(|_| continuous);
        let tick = int(1) / rates.fold(int(1), |most, (_, _, x)| most.greater(&(int(2) * x.abs())));
        Self { matrix, continuous, generator, tick, ..Self::default() }
    }

    pub fn states(&self) -> States {
        each(0..self.matrix.size(), |i| i).into_iter().collect()
    }

    /// h·L
    pub fn per_step(&self) -> Matrix {
        self.generator.scaled(self.tick.clone())
    }

    /// The kernel of the steps, or of the jumps.
    pub fn moves(&self) -> Matrix {
        let rate = |i| if self.continuous { self.matrix.at(i, i).abs() } else { int(1) };
        self.generator.map(|i, _, x| x / rate(i)).shifted(int(1))
    }

    /// No move lowers a label, so a class has one label. Within a label each state reaches and is
    /// reached from the first, so a label has one class.
    pub fn classify(&mut self, cx: &mut Context) {
        let (labels, mut classes) = (cx.labels(&self.matrix), BTreeMap::<_, States>::new());
        zip(0.., &labels).for_each(|(i, label)| classes.entry(label).or_default().extend([i]));
        self.classes = BTreeSet::from_iter(classes.into_values()).into_iter().collect();
        let inner = self.matrix.only(|i, j| labels[i] == labels[j]);
        let reached = |moves: &Matrix| moves.reached(self.classes.iter().flat_map(States::first));
        let joined = &reached(&inner) & &reached(&inner.transpose());
        require(joined.len() == labels.len(), "states with one label to communicate");
        let is_closed = |class: &&States| class.iter().all(|&i| inner.0[i] == self.matrix.0[i]);
        self.closed = self.classes.iter().filter(is_closed).cloned().collect();
    }

    pub fn weigh(&mut self, cx: &mut Context) {
        self.measure = cx.vector("vectors", self.matrix.size(), &self.recurrent());
        let inflows = self.generator.transpose().apply(&self.measure);
        require(inflows.iter().all(Number::is_zero), "an invariant measure");
        let has_mass = |class: &States| class.iter().all(|&i| self.measure[i].sign().is_gt());
        require(self.closed.iter().all(has_mass), "mass on each closed class");
    }

    pub fn recurrent(&self) -> States {
        each(self.closed.iter().flatten(), |&i| i).into_iter().collect()
    }

    pub fn closed_class_of(&self, state: usize) -> Option<&States> {
        self.closed.iter().inspect(|_| spend(1)).find(|class| class.contains(&state))
    }

    pub fn only_closed_class(&self) -> &States {
        expect(self.closed.first().filter(|_| self.closed.len() == 1), "just one closed class")
    }

    /// The gcd of depth(u) + 1 − depth(v) over the moves in a class; 0 if there are none.
    pub fn period(&self, class: &States) -> usize {
        let (depths, mut period) =
            (self.matrix.depths(class.first()), usize::from(self.continuous));
        for &u in class {
            for v in self.matrix.0[u].keys().filter(|v| class.contains(v)) {
                let mut gap = (depths[&u] + 1).abs_diff(depths[v]);
                while gap != 0 {
                    (period, gap) = (gap, period % gap);
                }
            }
        }
        period
    }

    /// The mean total of b until the open states are left. Exact witnesses count it in this unit.
    pub fn total(&self, open: &States, b: Vector, unit: &Number, cx: &mut Context) -> Vector {
        if cx.bits.unwrap_or(0) == 0 {
            let b = each(b, |b| b * &self.tick / unit);
            return each(cx.staged_solution(&self.per_step(), open, &b), |x| x * unit);
        } else if open.iter().all(|&i| b[i].is_zero()) {
            return vec![int(0); b.len()];
        }
        let (x, y) = (cx.vector("estimates", b.len(), open), cx.clock(&self.generator, open));
        let worst = residual(&self.generator, open, &b, &x);
        each(zip(x, y), |(x, y)| x.give_or_take(&(y * &worst)))
    }

    /// The states from which the target may be reached, and those from which that is certain.
    fn prospects(&self, target: &States) -> (States, States) {
        let backwards = self.matrix.only(|i, _| !target.contains(&i)).transpose();
        let possible = backwards.reached(target);
        let may_miss = backwards.reached(&(&self.states() - &possible));
        (possible, &self.states() - &may_miss)
    }

    pub fn hitting_probability(&self, target: &States, cx: &mut Context) -> Vector {
        let (possible, certain) = self.prospects(target);
        let sure = indicator(self.matrix.size(), &certain);
        let x = self.total(&(&possible - &certain), self.generator.apply(&sure), &int(1), cx);
        each(zip(x, sure), |(x, sure)| x + sure)
    }

    /// The value from each start of `hitting_probability`, `hitting_time` or `visits`.
    pub fn by_start(&self, rule: &str, target: &States, cx: &mut Context) -> Value {
        let (all, (possible, certain)) = (self.states(), self.prospects(target));
        let (open, counted, endless) = match rule {
            "hitting_probability" => return list(self.hitting_probability(target, cx), Scalar),
            "hitting_time" => (&certain - target, &all, &all - &certain),
            _ if target.is_subset(&self.recurrent()) => (States::new(), target, possible),
            _ => (possible, target, States::new()),
        };
        let x = self.total(&open, indicator(all.len(), counted), &self.tick, cx);
        list(zip(0.., x), |(i, x)| if endless.contains(&i) { INFINITY } else { Scalar(x) })
    }

    /// The invariant distribution of a closed class.
    pub fn law(&self, class: &States, cx: &mut Context) -> Vector {
        let (size, mut open) = (self.matrix.size(), class.clone());
        if !self.measure.is_empty() {
            return normalized(&each(zip(&self.measure, indicator(size, class)), |(x, y)| x * y));
        }
        let inflow = self.generator.transpose();
        if cx.bits == Some(0) || class.len() == 1 {
            let root = expect(open.pop_first(), "a state");
            let mut weights = inflow.solve(&open, &self.generator.row(root));
            weights[root] = int(1);
            return normalized(&weights);
        }
        let v = cx.vector("estimates", size, class);
        let y = read::estimate(expect(cx.witnesses.front(), "a clock").1);
        open.remove(expect(class.iter().find(|&&i| y.get(i) == Some(&int(0))), "a 0 in the clock"));
        let excess = each(inflow.apply(&v), |x| x.abs());
        let error = int(2) * dot(&excess, &cx.clock(&self.generator, &open)) / sum(&v);
        let errors = indicator(size, class).into_iter().map(|inside| inside * &error);
        each(zip(normalized(&v), errors), |(x, error)| x.give_or_take(&error))
    }

    /// The mean of f in the long run. f + L·h has the same mean, whatever h is.
    pub fn long_run_mean(&self, f: &[Number], cx: &mut Context) -> Value {
        let class = self.only_closed_class();
        let h = (!cx.witnesses.is_empty()).then(|| cx.vector("estimates", f.len(), class));
        let change = self.generator.apply(&h.unwrap_or(vec![int(0); f.len()]));
        let values = class.iter().map(|&i| &f[i] + &change[i]);
        Scalar(expect(values.reduce(|x, y| between(x.lesser(&y), x.greater(&y))), "a state"))
    }
}
