//! Square matrices, by the entries of each row that are not 0.

use crate::*;

pub type States = BTreeSet<usize>;
pub type Row = BTreeMap<usize, Number>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matrix(pub Vec<Row>);

/// Adds up the terms that have the same key, and drops each sum of 0.
pub fn gather<K: Ord>(terms: impl IntoIterator<Item = (K, Number)>) -> BTreeMap<K, Number> {
    let mut sums = BTreeMap::new();
    for (key, term) in terms {
        sums.entry(key).and_modify(|sum| *sum = &*sum + &term).or_insert(term);
    }
    sums.into_iter().filter(|(_, sum)| !sum.is_zero()).collect()
}

impl Matrix {
    pub fn new(size: usize, entries: impl IntoIterator<Item = (usize, usize, Number)>) -> Self {
        let mut rows = vec![Vec::new(); size];
        entries.into_iter().for_each(|(i, j, x)| rows[i].push((j, x)));
        Self(each(rows, gather))
    }

    pub fn of_rows(rows: impl IntoIterator<Item = Vector>) -> Self {
        Self(each(rows, |row| gather(zip(0.., row))))
    }

    pub fn identity(size: usize) -> Self {
        Self::new(size, (0..size).map(|i| (i, i, int(1))))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, i: usize, j: usize) -> Number {
        self.0[i].get(&j).cloned().unwrap_or(int(0))
    }

    pub fn row(&self, i: usize) -> Vector {
        each(0..self.size(), |j| self.at(i, j))
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, Number)> {
        spend(self.0.iter().map(|row| 5 + 5 * row.len()).sum());
        zip(0.., &self.0).flat_map(|(i, row)| row.iter().map(move |(&j, x)| (i, j, x.clone())))
    }

    pub fn map(&self, new: impl Fn(usize, usize, Number) -> Number) -> Self {
        Self::new(self.size(), self.entries().map(|(i, j, x)| (i, j, new(i, j, x))))
    }

    pub fn only(&self, keep: impl Fn(usize, usize) -> bool) -> Self {
        Self::new(self.size(), self.entries().filter(|&(i, j, _)| keep(i, j)))
    }

    pub fn transpose(&self) -> Self {
        Self::new(self.size(), self.entries().map(|(i, j, x)| (j, i, x)))
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.size(), self.entries().chain(other.entries()))
    }

    /// With c added to each entry of the diagonal.
    pub fn shifted(&self, c: Number) -> Self {
        self.plus(&Self::identity(self.size()).scaled(c))
    }

    pub fn scaled(&self, factor: Number) -> Self {
        self.map(|_, _, x| x * &factor)
    }

    pub fn trace(&self) -> Number {
        sum((0..self.size()).map(|i| self.at(i, i)))
    }

    pub fn apply(&self, column: &[Number]) -> Vector {
        each(&self.0, |row| sum(row.iter().map(|(&j, x)| x * &column[j])))
    }

    pub fn times(&self, other: &Self, places: Option<usize>) -> Self {
        let terms = |(&k, x): (&usize, &Number)| each(&other.0[k], |(&j, y)| (j, x * y));
        let product = Self(each(&self.0, |row| gather(row.iter().flat_map(terms))));
        product.map(|_, _, x| x.rounded(places))
    }

    pub fn power(&self, n: usize, places: Option<usize>) -> Self {
        let half = if n > 1 { self.power(n / 2, places) } else { Self::identity(self.size()) };
        let even = half.times(&half, places);
        if n % 2 == 1 { even.times(self, places) } else { even }
    }

    /// The coefficients of det(xI − M) by rising degree, by the method of Faddeev and LeVerrier.
    pub fn characteristic(&self) -> Vector {
        let (mut coefficients, mut product) = (vec![int(1)], Self::new(self.size(), []));
        for k in 1..=self.size() {
            product = self.times(&product.shifted(coefficients[0].clone()), None);
            coefficients.insert(0, int(-1) * product.trace() / int(k));
        }
        coefficients
    }

    /// For each state that the entries lead to from these, the length of some path there.
    pub fn depths<'a>(&self, from: impl IntoIterator<Item = &'a usize>) -> BTreeMap<usize, usize> {
        let (mut depths, mut stack) = (BTreeMap::new(), each(from, |&i| (i, 0)));
        while let Some((i, depth)) = stack.pop() {
            spend(5);
            if let btree_map::Entry::Vacant(unseen) = depths.entry(i) {
                unseen.insert(depth);
                stack.extend(self.0[i].keys().map(|&j| (j, depth + 1)));
            }
        }
        depths
    }

    pub fn reached<'a>(&self, from: impl IntoIterator<Item = &'a usize>) -> States {
        self.depths(from).into_keys().collect()
    }

    /// The x that has b + A·x = 0 on the open states and is 0 elsewhere, by Gauss's elimination.
    pub fn solve(&self, open: &States, b: &[Number]) -> Vector {
        // From the last, each row comes to say x(i) = constant + Σ row(j)·x(j), over j < i.
        let (mut rows, mut x) = (vec![Row::new(); self.size()], vec![int(0); self.size()]);
        for &i in open.iter().rev() {
            let (mut row, mut constant) = (self.0[i].clone(), b[i].clone());
            while let Some(last) = row.last_entry().filter(|last| *last.key() > i) {
                let (j, c) = last.remove_entry();
                row = gather(row.into_iter().chain(rows[j].iter().map(|(&k, y)| (k, &c * y))));
                constant = constant + c * &x[j];
            }
            let scale = int(-1) / expect(row.remove(&i), "equations with one solution");
            (rows[i], x[i]) = (gather(row.iter().map(|(&j, y)| (j, y * &scale))), constant * scale);
        }
        (0..x.len()).for_each(|i| x[i] = &x[i] + sum(rows[i].iter().map(|(&j, y)| y * &x[j])));
        x
    }
}
