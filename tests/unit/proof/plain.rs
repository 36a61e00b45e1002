//! Slow textbook methods on dense matrices, to compare the rules with.

use crate::number::Scalar;

pub type Dense = Vec<Vec<Scalar>>;

pub fn tabulate<T>(size: usize, entry: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
    (0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()).collect()
}

pub fn delta(i: usize, j: usize) -> Scalar {
    Scalar::from(i64::from(i == j))
}

pub fn product(a: &Dense, b: &Dense) -> Dense {
    tabulate(a.len(), |i, j| (0..a.len()).map(|k| &a[i][k] * &b[k][j]).sum())
}

/// Gauss–Jordan elimination.
pub fn inverse(matrix: &Dense) -> Dense {
    let size = matrix.len();
    let mut rows: Dense = (0..size)
        .map(|i| matrix[i].iter().cloned().chain((0..size).map(|j| delta(i, j))).collect())
        .collect();
    for column in 0..size {
        let pivot =
            (column..size).find(|&row| !rows[row][column].is_zero()).expect("it is invertible");
        rows.swap(column, pivot);
        let unit: Vec<_> =
            rows[column].iter().map(|x| x.over(&rows[column][column]).unwrap()).collect();
        for row in &mut rows {
            *row = row.iter().zip(&unit).map(|(x, u)| x - &(&row[column] * u)).collect();
        }
        rows[column] = unit;
    }
    rows.into_iter().map(|row| row[size..].to_vec()).collect()
}

/// Warshall's closure, counting paths of no steps.
pub fn reaches(k: &Dense) -> Vec<Vec<bool>> {
    let start = tabulate(k.len(), |i, j| i == j || !k[i][j].is_zero());
    (0..k.len()).fold(start, |r, via| tabulate(k.len(), |i, j| r[i][j] || r[i][via] && r[via][j]))
}

pub fn recurrent(k: &Dense, state: usize) -> bool {
    let reaches = reaches(k);
    (0..k.len()).all(|other| !reaches[state][other] || reaches[other][state])
}

/// The gcd of the return times up to three times the size; 0 if there are none.
pub fn period(k: &Dense, state: usize) -> usize {
    let mut at: Vec<_> = (0..k.len()).map(|other| other == state).collect();
    let mut period = 0;
    for time in 1..=3 * k.len() {
        at = (0..k.len()).map(|j| (0..k.len()).any(|i| at[i] && !k[i][j].is_zero())).collect();
        if at[state] {
            period = num_integer::gcd(period, time);
        }
    }
    period
}

/// (I − Q)⁻¹, where Q is K with the rows and columns outside `inside` set to 0.
pub fn green(k: &Dense, inside: impl Fn(usize) -> bool) -> Dense {
    let q =
        |i: usize, j: usize| if inside(i) && inside(j) { k[i][j].clone() } else { Scalar::ZERO };
    inverse(&tabulate(k.len(), |i, j| &delta(i, j) - &q(i, j)))
}

pub fn hitting_probabilities(k: &Dense, goal: &[usize]) -> Vec<Scalar> {
    let reaches = reaches(k);
    let open = |i: usize| !goal.contains(&i) && goal.iter().any(|&g| reaches[i][g]);
    let green = green(k, open);
    let enter = |j: usize| goal.iter().map(|&g| &k[j][g]).sum::<Scalar>();
    let chance =
        |i: usize| (0..k.len()).filter(|&j| open(j)).map(|j| &green[i][j] * &enter(j)).sum();
    (0..k.len()).map(|i| if goal.contains(&i) { Scalar::ONE } else { chance(i) }).collect()
}

pub fn hitting_times(k: &Dense, goal: &[usize]) -> Vec<Option<Scalar>> {
    let chances = hitting_probabilities(k, goal);
    let open = |i: usize| !goal.contains(&i) && chances[i].is_one();
    let green = green(k, open);
    let time = |i: usize| (0..k.len()).filter(|&j| open(j)).map(|j| &green[i][j]).sum();
    (0..k.len()).map(|i| chances[i].is_one().then(|| time(i))).collect()
}

/// By one step and then a hit, which does not use the invariant distribution.
pub fn return_time(k: &Dense, state: usize) -> Option<Scalar> {
    let times = hitting_times(k, &[state]);
    let moves = k[state].iter().zip(times).filter(|(chance, _)| !chance.is_zero());
    moves.map(|(chance, time)| Some(chance * &(&time? + &Scalar::ONE))).sum()
}

pub fn return_probability(k: &Dense, state: usize) -> Scalar {
    k[state].iter().zip(hitting_probabilities(k, &[state])).map(|(step, back)| step * &back).sum()
}

/// The long-run share of time at j from i: the chance of getting there over the mean return time.
pub fn average(k: &Dense) -> Dense {
    let column = |j| {
        let share = return_time(k, j).map_or(Scalar::ZERO, |time| time.reciprocal().unwrap());
        hitting_probabilities(k, &[j]).iter().map(|chance| chance * &share).collect()
    };
    let columns: Dense = (0..k.len()).map(column).collect();
    tabulate(k.len(), |i, j| columns[j][i].clone())
}

pub fn tv(mu: &[Scalar], nu: &[Scalar]) -> Scalar {
    mu.iter().zip(nu).map(|(a, b)| a - b).filter(|gap| gap.sign().unwrap().is_gt()).sum()
}
