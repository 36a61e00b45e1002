//! A chain's classes, and the linear equations that it leads to.

use crate::fault::{Result, expect, require, spend, uncovered};
use crate::matrix::Matrix;
use crate::number::{Number, dot, int, normalized, sum};
use crate::value::{INFINITY, Value, each};

/// The estimates of a step that have not been used yet, in order.
pub type Estimates = std::collections::VecDeque<Vec<Number>>;

pub struct Chain {
    /// The kernel K, or the rates Q.
    pub matrix: Matrix,
    pub continuous: bool,
    /// L, which is K − I or Q. Most equations are the same in it for both kinds of time.
    pub generator: Matrix,
    pub classes: Vec<Vec<usize>>,
    pub closed: Vec<Vec<usize>>,
}

pub fn indicator(size: usize, states: &[usize]) -> Vec<Number> {
    let mut all = vec![int(0); size];
    states.iter().for_each(|&i| all[i] = int(1));
    all
}

fn those(size: usize, holds: impl Fn(usize) -> bool) -> Vec<usize> {
    (0..size).filter(|&i| holds(i)).collect()
}

impl Chain {
    pub fn new(matrix: &Matrix, continuous: bool) -> Result<Self> {
        if !matrix.entries().all(|(_, _, x)| x.is_exact()) {
            return uncovered("a chain that is known only by bounds");
        }
        let (size, backwards) = (matrix.size(), matrix.transpose());
        let (mut classes, mut closed, mut seen) = (Vec::new(), Vec::new(), vec![false; size]);
        while let Some(first) = seen.iter().position(|seen| !seen) {
            let (after, before) = (matrix.reached(&[first])?, backwards.reached(&[first])?);
            let class = those(size, |i| after[i] && before[i]);
            class.iter().for_each(|&i| seen[i] = true);
            closed.extend((those(size, |i| after[i]) == class).then(|| class.clone()));
            classes.push(class);
        }
        let generator = matrix.plus(&Matrix::identity(size).scaled(&int(i8::from(continuous) - 1)));
        Ok(Self { matrix: matrix.clone(), continuous, generator, classes, closed })
    }

    pub fn size(&self) -> usize {
        self.matrix.size()
    }

    pub fn closed_class_of(&self, state: usize) -> Option<&Vec<usize>> {
        self.closed.iter().find(|class| class.binary_search(&state).is_ok())
    }

    pub fn only_closed_class(&self) -> Result<&Vec<usize>> {
        expect(self.closed.first().filter(|_| self.closed.len() == 1), "just one closed class")
    }

    /// The gcd of depth(u) + 1 − depth(v) over the moves in the state's class; 0 if there are none.
    pub fn period(&self, state: usize) -> Result<usize> {
        let returns = self.matrix.transpose().reached(&[state])?;
        let (mut depths, mut period) = (vec![None; self.size()], 0);
        let mut stack = vec![(state, 0_usize)];
        while let Some((u, depth)) = stack.pop() {
            if let Some(known) = depths[u] {
                let mut gap = depth.abs_diff(known);
                while gap != 0 {
                    (period, gap) = (gap, period % gap);
                }
            } else {
                depths[u] = Some(depth);
                stack.extend(
                    self.matrix.0[u].keys().filter(|&&v| returns[v]).map(|&v| (v, depth + 1)),
                );
            }
        }
        Ok(period)
    }

    /// The kernel of the steps, or of the jumps.
    pub fn steps(&self) -> Result<Matrix> {
        let moves = each(self.generator.entries(), |(i, j, x)| {
            Ok((i, j, if self.continuous { x.over(&-&self.generator.at(i, i))? } else { x }))
        });
        Ok(Matrix::new(self.size(), moves?).plus(&Matrix::identity(self.size())))
    }

    /// The next estimate, which must be 0 off the open states.
    fn estimate(&self, estimates: &mut Estimates, open: &[bool]) -> Result<Vec<Number>> {
        let fits = |x: &Vec<Number>| {
            x.len() == open.len() && x.iter().zip(open).all(|(x, &open)| open || x.is_zero())
        };
        expect(estimates.pop_front().filter(fits), "an estimate for the open states")
    }

    /// The next estimate, checked to bound the mean time spent in the open states.
    fn clock(&self, estimates: &mut Estimates, open: &[bool]) -> Result<Vec<Number>> {
        let y = self.estimate(estimates, open)?;
        let falls =
            self.generator.apply(&y).iter().zip(open).all(|(x, &open)| !open || *x <= int(-1));
        require(falls, "an estimate is not a clock").map(|()| y)
    }

    /// The mean total of b until the open states are left, which is certain to happen.
    fn potential(
        &self,
        open: &[bool],
        b: &[Number],
        estimates: &mut Estimates,
    ) -> Result<Vec<Number>> {
        if estimates.is_empty() {
            return self.generator.solve(open, b);
        }
        let (x, y) = (self.estimate(estimates, open)?, self.clock(estimates, open)?);
        let change = self.generator.apply(&x);
        let residuals = (0..x.len()).filter(|&i| open[i]).map(|i| (&b[i] + &change[i]).abs());
        let worst = residuals.max().unwrap_or(int(0));
        Ok(x.iter().zip(&y).map(|(x, y)| x.give_or_take(&(y * &worst))).collect())
    }

    /// The states from which the target may be reached, and those from which it may be missed.
    fn prospects(&self, target: &[usize]) -> Result<[Vec<bool>; 2]> {
        let backwards = stopped(&self.generator, target).transpose();
        let may_hit = backwards.reached(target)?;
        let may_miss = backwards.reached(&those(self.size(), |i| !may_hit[i]))?;
        Ok([may_hit, may_miss])
    }

    pub fn hitting_probability(
        &self,
        target: &[usize],
        estimates: &mut Estimates,
    ) -> Result<Vec<Number>> {
        let [may_hit, may_miss] = self.prospects(target)?;
        let open: Vec<_> = (0..self.size()).map(|i| may_hit[i] && may_miss[i]).collect();
        let sure = indicator(self.size(), &those(self.size(), |i| !may_miss[i]));
        let x = self.potential(&open, &self.generator.apply(&sure), estimates)?;
        Ok(x.iter().zip(&sure).map(|(x, sure)| x + sure).collect())
    }

    /// Only the states that `from` reaches are worked out.
    pub fn hitting_time(
        &self,
        target: &[usize],
        from: &[usize],
        estimates: &mut Estimates,
    ) -> Result<Vec<Value>> {
        let ([_, may_miss], wanted) = (self.prospects(target)?, self.matrix.reached(from)?);
        let mut open: Vec<_> = (0..self.size()).map(|i| wanted[i] && !may_miss[i]).collect();
        target.iter().for_each(|&i| open[i] = false);
        let x = self.potential(&open, &vec![int(1); self.size()], estimates)?;
        Ok(x.into_iter()
            .zip(may_miss)
            .map(|(x, endless)| if endless { INFINITY } else { x.into() })
            .collect())
    }

    pub fn visits(&self, state: usize, estimates: &mut Estimates) -> Result<Vec<Value>> {
        let open = self.matrix.transpose().reached(&[state])?;
        if self.closed_class_of(state).is_some() {
            return Ok(open
                .iter()
                .map(|&open| if open { INFINITY } else { int(0).into() })
                .collect());
        }
        let x = self.potential(&open, &indicator(self.size(), &[state]), estimates)?;
        Ok(x.into_iter().map(Value::from).collect())
    }

    /// The invariant distribution of a closed class.
    pub fn law(&self, class: &[usize], estimates: &mut Estimates) -> Result<Vec<Number>> {
        let (mut open, inflow) = (self.matrix.reached(class)?, self.generator.transpose());
        if estimates.is_empty() {
            open[class[0]] = false;
            let mut weights = inflow.solve(&open, &self.generator.row(class[0]))?;
            weights[class[0]] = int(1);
            return normalized(&weights);
        }
        let v = self.estimate(estimates, &open)?;
        require(v.iter().all(|x| *x >= int(0)), "an estimate has a negative mass")?;
        let root =
            estimates.front().and_then(|y| class.iter().find(|&&i| y.get(i) == Some(&int(0))));
        open[*expect(root, "a clock that is 0 somewhere")?] = false;
        let excess: Vec<_> = inflow.apply(&v).iter().map(Number::abs).collect();
        let error = (&int(2) * &dot(&excess, &self.clock(estimates, &open)?)).over(&sum(&v))?;
        let mut law = normalized(&v)?;
        class.iter().for_each(|&i| law[i] = law[i].give_or_take(&error));
        Ok(law)
    }

    /// Bounds on the mean of f in the long run: f + Lh has the same mean, whatever h is.
    pub fn mean(&self, f: &[Number], estimates: &mut Estimates) -> Result<Number> {
        let class = self.only_closed_class()?;
        if estimates.is_empty() {
            return Ok(dot(&self.law(class, estimates)?, f));
        }
        let change = self.generator.apply(&self.estimate(estimates, &self.matrix.reached(class)?)?);
        let values = class.iter().map(|&i| &f[i] + &change[i]);
        expect(
            values.reduce(|x, y| Number { low: x.low.min(y.low), high: x.high.max(y.high) }),
            "a state",
        )
    }

    /// The limit of the averages of the powers of K.
    pub fn average(&self) -> Result<Matrix> {
        let (mut entries, none) = (Vec::new(), &mut Estimates::new());
        for class in &self.closed {
            let law = self.law(class, none)?;
            for (i, chance) in self.hitting_probability(class, none)?.iter().enumerate() {
                spend(1)?;
                entries.extend(class.iter().map(|&j| (i, j, chance * &law[j])));
            }
        }
        Ok(Matrix::new(self.size(), entries))
    }

    /// f less its mean under pi, and the g of mean 0 for which that is −Lg.
    pub fn poisson(&self, pi: &[Number], f: &[Number]) -> Result<[Vec<Number>; 2]> {
        let root = self.only_closed_class()?[0];
        let open: Vec<_> = (0..self.size()).map(|i| i != root).collect();
        let f = centred(pi, f);
        Ok([f.clone(), centred(pi, &self.generator.solve(&open, &f)?)])
    }
}

pub fn centred(pi: &[Number], f: &[Number]) -> Vec<Number> {
    let mean = dot(pi, f);
    f.iter().map(|x| x - &mean).collect()
}

/// With the rows of these states emptied.
pub fn stopped(matrix: &Matrix, states: &[usize]) -> Matrix {
    let mut matrix = matrix.clone();
    states.iter().for_each(|&i| matrix.0[i].clear());
    matrix
}
