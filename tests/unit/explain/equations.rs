//! Terms as text, and equations that must refuse to be built.

use crate::derivation::{Equation, Relation, Term};
use crate::number::Scalar;

fn number(numerator: i64, denominator: i64) -> Term {
    Scalar::ratio(numerator, denominator).into()
}

fn x() -> Term {
    Term::symbol("x")
}

#[test]
fn brackets_keep_the_meaning() {
    let cases = [
        (number(2, 3).times(number(3, 4)), "2/3 · 3/4"),
        (number(2, 3).times(number(-3, 4)), "2/3 · (−3/4)"),
        (number(1, 2).plus(number(-1, 3)), "1/2 − 1/3"),
        (number(1, 2).minus(number(-1, 3)), "1/2 − (−1/3)"),
        (x().minus(x().plus(1.into())), "x − (x + 1)"),
        (number(1, 2).over(number(3, 4)), "(1/2)/(3/4)"),
        (Term::from(1).over(x().times(x())), "1/(x·x)"),
        (number(3, 2).power(2.into()), "(3/2)²"),
        (Term::from(-1).power(2.into()), "(−1)²"),
        (Term::from(1).power(2.into()).negative(), "−1²"),
        (x().power(2.into()).power(3.into()), "(x²)³"),
        (x().power(x().plus(1.into())), "x^(x + 1)"),
        (Term::Juxtaposed(vec![number(1, 2), x()]), "(1/2)x"),
        (x().times(x()).call([1.into()]), "(x·x)(1)"),
    ];
    for (term, expected) in cases {
        assert_eq!(term.to_string(), expected);
    }
}

#[test]
fn control_characters_are_spelt_out() {
    let label = Term::Label("a\u{1b}[2J\u{202e}é".into());
    assert_eq!(label.to_string(), r"a\u{1b}[2J\u{202e}é");
}

#[test]
fn decimals_have_four_figures() {
    let tiny = Scalar::ratio(1, 3).pow(300);
    let cases = [
        (Scalar::ratio(13, 32), "0.4063"),
        (Scalar::ratio(-2, 3), "−0.6667"),
        (Scalar::ratio(99_999, 100_000), "1.000"),
        (Scalar::ratio(1, 3000), "0.0003333"),
        (Scalar::ratio(1000, 7), "142.9"),
        (Scalar::ratio(100_000, 7), "14285.7"),
        (tiny.clone(), "7.305e-144"),
        (tiny.reciprocal().unwrap(), "1.369e143"),
    ];
    for (value, expected) in cases {
        assert_eq!(Term::decimal(&value).unwrap().to_string(), expected);
    }
}

#[test]
fn a_true_chain_is_built_without_repeats() {
    let known = x().known(Scalar::ratio(1, 6));
    let sides = [known, number(2, 3).times(number(1, 4)), number(1, 6), number(1, 6)];
    assert_eq!(Equation::equal(sides).unwrap().to_string(), "x = 2/3 · 1/4 = 1/6");
}

#[test]
fn a_false_or_unknown_link_is_refused() {
    let links = [
        (number(1, 2).plus(number(1, 3)), Relation::Equal, number(2, 5)),
        (number(1, 2), Relation::NotEqual, number(2, 4)),
        (number(1, 2), Relation::Less, number(1, 2)),
        (number(1, 2), Relation::Greater, number(1, 2)),
        (number(2, 3), Relation::LessOrEqual, number(1, 2)),
        (number(1, 3), Relation::GreaterOrEqual, number(1, 2)),
        (number(1, 3), Relation::Approximately, Term::Decimal("0.3334".into())),
        (number(1, 3), Relation::Equal, Term::Decimal("0.3333".into())),
        (number(1, 3), Relation::Proportional, number(1, 3)),
        (x(), Relation::Equal, x()),
        (Term::from(0).over(0.into()), Relation::Equal, 0.into()),
    ];
    for (left, relation, right) in links {
        let link = format!("{left} {relation} {right}");
        assert!(Equation::new(left, vec![(relation, right)]).is_err(), "{link}");
    }
}

#[test]
fn every_link_of_a_chain_is_confirmed() {
    assert!(Equation::equal([1.into(), 1.into(), 2.into()]).is_err());
    let third = Equation::equal([number(1, 3)]).unwrap();
    let marked = third.then(Relation::Approximately, Term::Decimal("0.3333".into())).unwrap();
    assert!(marked.clone().then(Relation::Greater, number(3333, 10_000)).is_ok());
    assert!(marked.then(Relation::Equal, number(3333, 10_000)).is_err());
}
