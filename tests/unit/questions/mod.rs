//! Questions about a chain's path, on seeded random chains, against plainly correct slow methods.
//!
//! `QUESTION_ROUNDS=20` tries twenty times as many cases.

mod built_ins;
mod chains;
mod elimination;
mod enumeration;
mod functions;
mod parameters;
mod rates;

use crate::number::Scalar;
use crate::{Checked, Options, Severity, Status, Value};
use fastrand::Rng;

/// Runs a test for each seed, and gives what each run returns.
fn for_seeds<T>(count: u64, test: impl Fn(&mut Rng) -> T) -> Vec<T> {
    let rounds = std::env::var("QUESTION_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).map(|seed| test(&mut Rng::with_seed(seed))).collect()
}

/// Unless the file is invalid, its certificate must verify against it.
#[track_caller]
fn check(source: &str, settings: &[(&str, &str)]) -> Checked {
    let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let checked = crate::check(source, &Options { settings, ..Options::default() });
    if checked.status() != Status::Error {
        let verified = crate::verify(checked.certificate().unwrap(), Some(&checked));
        verified.unwrap_or_else(|why| panic!("{source}\n{why}"));
    }
    checked
}

/// The value named `answer`, as it would be typed, or else `error:` and the first message.
#[track_caller]
fn answer(source: &str, settings: &[(&str, &str)]) -> String {
    fn typed(value: &Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Infinity => "infinity".into(),
            Value::MinusInfinity => "-infinity".into(),
            Value::Truth(truth) => truth.to_string(),
            Value::List(items) => chains::list(items.iter().map(typed)),
            other => panic!("{other:?}"),
        }
    }
    let checked = check(source, settings);
    match checked.diagnostics().iter().find(|found| found.severity == Severity::Error) {
        Some(error) => format!("error: {}", error.message),
        None => typed(&checked.value("answer").expect(source)),
    }
}

/// What is expected is a whole value, or some words of an error.
#[track_caller]
fn assert_answer(head: &str, question: &str, expected: Result<String, &str>) {
    let source = format!("{head}show answer = {question}\n");
    let found = answer(&source, &[]);
    match expected {
        Ok(value) => assert_eq!(found, value, "\n{source}"),
        Err(words) => assert!(
            found.starts_with("error") && found.contains(words),
            "{source}{found}\nis not: {words}"
        ),
    }
}

fn ratio(above: i64, below: i64) -> Scalar {
    Scalar::from(above).over(&below.into()).unwrap()
}

fn power(base: &Scalar, exponent: usize) -> Scalar {
    (0..exponent).fold(Scalar::ONE, |all, _| &all * base)
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// The mean or the variance, from the moments of order 0, 1 and 2 on the condition.
fn from_moments(moments: &[Scalar], is_variance: bool) -> Result<String, &'static str> {
    let mean = moments[1].over(&moments[0]).ok_or("probability 0")?;
    let variance = || &moments[2].over(&moments[0]).unwrap() - &(&mean * &mean);
    Ok(if is_variance { variance() } else { mean.clone() }.to_string())
}
