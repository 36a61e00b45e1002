//! The rules agree with the plain methods on seeded chains: reducible, periodic, with zero masses.

use crate::chain::Value;
use crate::number::Scalar;
use crate::proof::{Counterexample, Fact, Op};
use crate::tests::proof::plain::{self, Dense, delta, tabulate};
use crate::tests::proof::support::apply;
use fastrand::Rng;

fn normalized(weights: Vec<i64>) -> Vec<Scalar> {
    let total: i64 = weights.iter().sum();
    weights.into_iter().map(|weight| Scalar::ratio(weight, total)).collect()
}

fn law(size: usize, parts: usize, rng: &mut Rng) -> Vec<Scalar> {
    let mut weights = vec![0; size];
    (0..parts).for_each(|_| weights[rng.usize(..size)] += rng.i64(1..5));
    normalized(weights)
}

/// Few moves a row give reducible and periodic chains; symmetric weights give reversible ones.
fn chains() -> impl Iterator<Item = (Dense, Rng)> {
    (0..150).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let (size, moves) = (rng.usize(1..7), rng.usize(1..5));
        let k: Dense = (0..size).map(|_| law(size, rng.usize(1..=moves), &mut rng)).collect();
        let joined = tabulate(size, |i, j| i64::from(!k[i][j].is_zero() || !k[j][i].is_zero()));
        let tilted = |i: usize| joined[i].iter().map(|&edge| edge * rng.i64(1..3)).collect();
        match seed % 4 {
            0 => (joined.into_iter().map(normalized).collect(), rng),
            1 => ((0..size).map(tilted).map(normalized).collect(), rng),
            _ => (k, rng),
        }
    })
}

fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::Sequence(items.into_iter().map(Into::into).collect())
}

fn matrix<T: Into<Value> + Clone>(rows: &[Vec<T>]) -> Value {
    list(rows.iter().map(|row| list(row.clone())))
}

fn state(index: usize) -> Value {
    (index as i64).into()
}

fn fact(k: &Dense, op: Op, more: &[Value]) -> Option<Fact> {
    apply(k.len(), op, &[&[matrix(k)], more].concat()).ok()
}

/// The value with vectors and matrices written out as lists; `None` if the rule has none.
fn value(k: &Dense, op: Op, more: &[Value]) -> Option<Value> {
    fn written(value: &Value) -> Value {
        value.items().map_or(value.clone(), |items| list(items.iter().map(written)))
    }
    fact(k, op, more).map(|fact| written(&fact.value()))
}

fn holds(k: &Dense, op: Op, more: &[Value]) -> bool {
    fact(k, op, more).unwrap().truth().unwrap()
}

#[test]
fn balance_and_samplers() {
    for (k, mut rng) in chains() {
        let states = 0..k.len();
        for pi in [law(k.len(), 4, &mut rng), plain::average(&k).swap_remove(0)] {
            let (flow, target) = (tabulate(k.len(), |i, j| &pi[i] * &k[i][j]), [list(pi.clone())]);
            let invariant =
                states.clone().all(|j| flow.iter().map(|row| &row[j]).sum::<Scalar>() == pi[j]);
            assert_eq!(holds(&k, Op::Invariant, &target), invariant);
            assert_eq!(
                holds(&k, Op::DetailedBalance, &target),
                flow == tabulate(k.len(), |i, j| flow[j][i].clone())
            );
            assert_eq!(value(&k, Op::Flow, &target), Some(matrix(&flow)));

            let reversible = invariant && !pi.contains(&Scalar::ZERO);
            let reversal =
                reversible.then(|| tabulate(k.len(), |i, j| flow[j][i].over(&pi[i]).unwrap()));
            assert_eq!(value(&k, Op::Reverse, &target), reversal.as_ref().map(|r| matrix(r)));
            assert_eq!(
                value(&k, Op::Multiplicative, &target),
                reversal.map(|r| matrix(&plain::product(&k, &r)))
            );
            for op in [Op::Metropolis, Op::Barker] {
                let sampler = [value(&k, op, &target).unwrap(), target[0].clone()];
                assert_eq!(
                    apply(k.len(), Op::DetailedBalance, &sampler).unwrap().truth(),
                    Some(true)
                );
            }
        }
    }
}

#[test]
fn a_stationary_chain_that_is_not_reversible_has_an_unbalanced_cycle() {
    let mut cycles = 0;
    for (k, _) in chains() {
        let pi = list(plain::average(&k).swap_remove(0));
        if let Some(Fact::False(Counterexample::Pair { cycle, .. })) =
            fact(&k, Op::DetailedBalance, &[pi])
        {
            assert!(cycle.len() >= 3);
            cycles += 1;
        }
    }
    assert!(cycles > 20);
}

#[test]
fn structure() {
    for (k, _) in chains() {
        let (states, reaches) = (0..k.len(), plain::reaches(&k));
        let irreducible = reaches.iter().flatten().all(|&reached| reached);
        let aperiodic = states.clone().all(|s| plain::period(&k, s) <= 1);
        let converges =
            states.clone().all(|s| !plain::recurrent(&k, s) || plain::period(&k, s) == 1);
        assert_eq!(holds(&k, Op::Irreducible, &[]), irreducible);
        assert_eq!(holds(&k, Op::Aperiodic, &[]), aperiodic);
        assert_eq!(holds(&k, Op::Ergodic, &[]), irreducible && aperiodic);
        assert_eq!(holds(&k, Op::Converges, &[]), converges);
        assert_eq!(value(&k, Op::Limit, &[]), converges.then(|| matrix(&plain::average(&k))));

        let class = |s: usize| {
            states.clone().filter(|&t| reaches[s][t] && reaches[t][s]).collect::<Vec<_>>()
        };
        let firsts = states.clone().filter(|&s| class(s)[0] == s);
        let sets = firsts.clone().map(|s| list(class(s).into_iter().map(state)));
        assert_eq!(value(&k, Op::Classes, &[]), Some(list(sets)));
        let transient = states.clone().filter(|&s| !plain::recurrent(&k, s));
        assert_eq!(value(&k, Op::Transient, &[]), Some(list(transient.map(state))));
        let laws =
            firsts.filter(|&s| plain::recurrent(&k, s)).map(|s| plain::average(&k).swap_remove(s));
        let laws: Dense = laws.collect();
        assert_eq!(value(&k, Op::InvariantDistributions, &[]), Some(matrix(&laws)));
        assert_eq!(
            value(&k, Op::Stationary, &[]),
            (laws.len() == 1).then(|| list(laws[0].clone()))
        );
        for s in states {
            let period = Some(plain::period(&k, s)).filter(|&period| period > 0);
            assert_eq!(value(&k, Op::Period, &[state(s)]), period.map(state));
        }
    }
}

#[test]
fn hitting_returning_and_visiting() {
    for (k, mut rng) in chains() {
        let goal: Vec<_> = (0..k.len()).filter(|_| rng.u8(..3) == 0).collect();
        let set = [Value::Set(goal.iter().copied().map(state).collect())];
        assert_eq!(
            value(&k, Op::HittingProbability, &set),
            Some(list(plain::hitting_probabilities(&k, &goal)))
        );
        let times = plain::hitting_times(&k, &goal);
        assert_eq!(value(&k, Op::HittingTime, &set), Some(list(times.clone())));

        let mu = law(k.len(), 2, &mut rng);
        let weighted = mu.iter().zip(times).filter(|(mass, _)| !mass.is_zero());
        let mean: Option<Scalar> = weighted.map(|(mass, time)| Some(mass * &time?)).sum();
        let from_mu = [fact(&k, Op::HittingTime, &set).unwrap().value(), list(mu)];
        assert_eq!(apply(k.len(), Op::StartingAt, &from_mu).unwrap().value(), mean.into());

        let visits = tabulate(k.len(), |i, j| {
            let chance = plain::hitting_probabilities(&k, &[j]).swap_remove(i);
            let escape = &Scalar::ONE - &plain::return_probability(&k, j);
            if chance.is_zero() { Some(chance) } else { chance.over(&escape) }
        });
        assert_eq!(value(&k, Op::Visits, &[]), Some(matrix(&visits)));
        for s in 0..k.len() {
            assert_eq!(
                value(&k, Op::Visits, &[state(s)]),
                Some(list(visits.iter().map(|row| row[s].clone())))
            );
            assert_eq!(
                value(&k, Op::ReturnTime, &[state(s)]),
                Some(plain::return_time(&k, s).into())
            );
            let chance = plain::return_probability(&k, s);
            assert_eq!(value(&k, Op::ReturnProbability, &[state(s)]), Some(chance.into()));
        }
    }
}

#[test]
fn fundamental_matrix_and_mixing_time() {
    for (k, mut rng) in chains().filter(|(k, _)| holds(k, Op::Irreducible, &[])) {
        let (size, limit) = (k.len(), plain::average(&k));
        let inverse =
            plain::inverse(&tabulate(size, |i, j| &(&delta(i, j) - &k[i][j]) + &limit[i][j]));
        let z = tabulate(size, |i, j| &inverse[i][j] - &limit[i][j]);
        assert_eq!(value(&k, Op::Fundamental, &[]), Some(matrix(&z)));
        assert_eq!(
            value(&k, Op::Kemeny, &[]),
            Some((0..size).map(|i| &z[i][i]).sum::<Scalar>().into())
        );

        let eps = Scalar::ratio(rng.i64(1..12), 16);
        let powers = std::iter::successors(Some(tabulate(size, delta)), |power| {
            Some(plain::product(power, &k))
        });
        let close = |row: &Vec<Scalar>| plain::tv(row, &limit[0]).compare(&eps).unwrap().is_le();
        let time = powers.take(100).position(|power| power.iter().all(close));
        assert_eq!(
            value(&k, Op::MixingTime, &[eps.into()]),
            Some(time.map_or(Value::Infinity, state))
        );
    }
}
