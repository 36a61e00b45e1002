//! The built-ins that go with questions, against their definitions.

use crate::number::Scalar;
use crate::tests::proof::plain::{self, delta, tabulate};
use crate::tests::questions::chains::{self, list, rows};
use crate::tests::questions::{assert_answer, for_seeds, pick, ratio};
use itertools::Itertools;

#[test]
fn lumps_and_marginals() {
    let lumpable = for_seeds(60, |rng| {
        let size = rng.usize(2..5);
        let (k, mu) = (chains::kernel(rng, size), chains::any_law(rng, size));
        let (f, are_numbers) = ((0..size).map(|_| rng.i64(-1..2)).collect_vec(), rng.bool());
        let mut values = f.iter().copied().unique().collect_vec();
        if are_numbers {
            values.sort();
        }
        let label = format!("{}[i + 1]", list(&f));
        let label = if are_numbers { label } else { format!("({label}, true)") };
        let head = format!("{}let f(i) = {label}\n", chains::head(&k));
        let mass = |law: &[Scalar], value| {
            (0..size).filter(|&i| f[i] == value).map(|i| &law[i]).sum::<Scalar>()
        };
        let image = |law: &[Scalar]| values.iter().map(|&value| mass(law, value)).collect_vec();
        assert_answer(&head, &format!("marginal({}, f)", list(&mu)), Ok(list(image(&mu))));

        let row = |&value: &i64| {
            (0..size).filter(|&i| f[i] == value).map(|i| image(&k[i])).all_equal_value().ok()
        };
        let lumped = values.iter().map(row).collect::<Option<Vec<_>>>();
        assert_answer(&head, "lumpable(K, f)", Ok(lumped.is_some().to_string()));
        assert_answer(&head, "lump(K, f)", lumped.as_deref().map(rows).ok_or("not lumpable"));
        lumped.is_some()
    });
    assert!(lumpable.contains(&true) && lumpable.contains(&false));
}

#[test]
fn asymptotic_variances_follow_from_the_fundamental_matrix() {
    for_seeds(60, |rng| {
        let size = rng.usize(2..7);
        let (k, f) =
            (chains::kernel(rng, size), (0..size).map(|_| ratio(rng.i64(-3..4), 2)).collect_vec());
        let (head, question) = (chains::head(&k), format!("asymptotic_variance(K, {})", list(&f)));
        let Ok(pi) = plain::average(&k).into_iter().all_equal_value() else {
            return assert_answer(&head, &question, Err("invariant distribution"));
        };
        let z = plain::inverse(&tabulate(size, |i, j| &(&delta(i, j) - &k[i][j]) + &pi[j]));
        let mean: Scalar = pi.iter().zip(&f).map(|(mass, value)| mass * value).sum();
        let form = |entry: &dyn Fn(usize, usize) -> Scalar| {
            let terms = tabulate(size, |i, j| {
                &(&pi[i] * &entry(i, j)) * &(&(&f[i] - &mean) * &(&f[j] - &mean))
            });
            Ok(terms.concat().iter().sum::<Scalar>().to_string())
        };
        assert_answer(&head, &question, form(&|i, j| &(&z[i][j] * &2.into()) - &delta(i, j)));
        assert_answer(&head, &format!("variance({}, {})", list(&pi), list(&f)), form(&delta));
    });
}

#[test]
fn an_entry_has_a_limit_when_it_has_the_same_one_along_each_residue() {
    let exists = for_seeds(80, |rng| {
        let size = rng.usize(3..7);
        let (k, j) = (chains::kernel(rng, size), rng.usize(..size));
        let i = pick(rng, &[0, 0, j, size - 1]);
        let period = (0..size).filter(|&s| plain::recurrent(&k, s)).map(|s| plain::period(&k, s));
        let period = period.fold(1, num_integer::lcm);
        let stride = (1..period).fold(k.clone(), |all, _| plain::product(&all, &k));
        let limits = std::iter::successors(Some(plain::average(&stride)), |limit| {
            Some(plain::product(limit, &k))
        });
        let limit = limits.take(period).map(|limit| limit[i][j].to_string()).all_equal_value().ok();
        assert_answer(
            &chains::head(&k),
            &format!("limit(K)({i}, {j})"),
            limit.clone().ok_or("period"),
        );
        (period > 1, limit.is_some())
    });
    assert!(exists.contains(&(true, true)) && exists.contains(&(true, false)));
    let even = "states 0..2\nkernel K = [[0, 1/2, 1/2], [0, 0, 1], [0, 1, 0]]\n";
    assert_answer(even, "limit(K)(0, 1)", Ok("1/2".into()));
}

#[test]
fn a_fit_counts_the_moves_within_each_path() {
    for_seeds(40, |rng| {
        let mut path = |_| (0..rng.usize(1..9)).map(|_| rng.usize(..3)).collect_vec();
        let paths = [0; 2].map(&mut path);
        let moves = || paths.iter().flat_map(|path| path.windows(2));
        let counts =
            tabulate(
                3,
                |i, j| Scalar::from(moves().filter(|made| **made == [i, j]).count() as i64),
            );
        let row = |row: &Vec<Scalar>| {
            row.iter().map(|count| count.over(&row.iter().sum())).collect::<Option<Vec<_>>>()
        };
        let fitted = counts.iter().map(row).collect::<Option<Vec<_>>>();
        let question = format!("fit({}, {})", list(&paths[0]), list(&paths[1]));
        assert_answer(
            "states 0..2\n",
            &question,
            fitted.as_deref().map(rows).ok_or("no observation follows"),
        );
    });
}
