//! Claims that bounds settle, ties that they must not, and certificates with other bits.

use super::check;
use crate::{Format, Status, Value, Verdict};

/// Its second eigenvalue is 1/3, so K^n(0, 0) is (1 + 3⁻ⁿ)/2.
const FLIP: &str = "states k in 0..1\nkernel K = [[2/3, 1/3], [1/3, 2/3]]\n";

fn is_bounded(checked: &crate::Checked) -> bool {
    String::from_utf8(checked.certificate().unwrap()).unwrap().contains("\"bits\"")
}

#[test]
fn a_power_too_long_to_find_has_digits() {
    let checked = check(
        "states 0..1\nkernel K = [[1 - 1e-9, 1e-9], [1e-9, 1 - 1e-9]]\n\
         let p = (K^1000000000)(0, 0)\n\
         check round(p, 12) == 0.567667641483\ncheck 0.56766764148 < p < 0.56766764149\n\
         refute p == 0.567667641483\ncheck p < infinity\ncheck floor(100 * p) == 56\n\
         check round([p, 1 - p], 2) == [0.57, 0.43]\n\
         check round(p, 40) == 0.5676676414829710626652752945133718094664\n\
         check mixing_time(K, 1/4) == 346573590\n",
    );
    assert_eq!(checked.status(), Status::Ok, "{}", checked.render(Format::Text));
    assert!(is_bounded(&checked));
    insta::assert_snapshot!(checked.render(Format::Text));
}

#[test]
fn a_tie_is_settled_by_the_exact_value() {
    let checked = check(&format!(
        "{FLIP}let p = (point(0) * K^9000)(0)\ncheck round(p, 6) == 0.5\n\
         check p > 1/2\nrefute p <= 1/2\nrefute p == 1/2\ncheck p == (1 + 3^-9000) / 2\n\
         check round(p - 3^-9000 / 2, 0) == 1\ncheck round(p, 8) == 0.5\n"
    ));
    assert_eq!(checked.status(), Status::Ok, "{}", checked.render(Format::Text));
    assert!(!is_bounded(&checked));
}

#[test]
fn a_tie_beyond_the_exact_value_is_never_decided() {
    for claim in ["p > 1/2", "p <= 1/2", "p == 1/2", "p != 1/2", "round(p, 0) == 1"] {
        let checked = check(&format!("{FLIP}let p = (K^100000000)(0, 0)\ncheck {claim}\n"));
        assert_eq!(checked.status(), Status::Failed, "{claim}");
        assert!(
            checked.claims().iter().all(|claim| claim.verdict == Verdict::Undecided),
            "{claim}"
        );
        assert!(checked.diagnostics()[0].message.contains("undecided"), "{claim}");
    }
}

#[test]
fn arrays_whose_bounds_lie_apart_are_unequal() {
    let checked = check(&format!(
        "{FLIP}let far = K^100000000\nrefute far == K\ncheck far != K\n\
         refute point(0) * far == [0.4, 0.6]\ncheck point(0) * far != [0.4, 0.6]\n"
    ));
    assert_eq!(checked.status(), Status::Ok, "{}", checked.render(Format::Text));
}

#[test]
fn a_bounded_vector_is_a_distribution_only_if_each_factor_keeps_mass() {
    let head = format!(
        "{FLIP}let far = K^100000000\nlet late = point(0) * far\nlet A = [[1, 1/100], [0, 1]]\n"
    );
    for (law, status) in [
        ("late * K", Status::Ok),
        ("late * A", Status::Error),
        ("[1, 1/100] * far", Status::Error),
        ("2 * late", Status::Error),
    ] {
        for value in [format!("expect({law}, [0, 1])"), format!("tv(late, {law})")] {
            assert_eq!(check(&format!("{head}check {value} < 9\n")).status(), status, "{value}");
        }
    }
}

#[test]
fn an_unused_value_must_still_exist() {
    let zero = "((K^9000)(0, 0) - (K^9000)(1, 1))";
    for (value, words) in
        [(format!("1 / {zero}"), "division by zero"), ("(K^9000)(0, 2)".into(), "not a state")]
    {
        let checked = check(&format!("{FLIP}let x = {value}\ncheck 1 == 1\n"));
        assert!(checked.diagnostics()[0].message.contains(words), "{value}");
    }
}

#[test]
fn showing_a_value_that_is_too_long_suggests_rounding() {
    let found = check(&format!("{FLIP}show (K^100000000)(0, 0)\n")).diagnostics().remove(0);
    assert!(found.help.unwrap().contains("round(…, 6)"));
}

#[test]
fn the_library_gives_the_exact_value_of_a_name_that_only_bounds_were_needed_for() {
    let checked = check(&format!("{FLIP}let p = (point(0) * K^9000)(0)\ncheck p < 0.6\n"));
    let exact = check("let p = (1 + 3^-9000) / 2\ncheck p < 0.6\n").value("p");
    assert!(is_bounded(&checked) && matches!(exact, Some(Value::Number(_))));
    assert_eq!(checked.value("p"), exact);
}

#[test]
fn a_certificate_with_too_few_bits_is_rejected() {
    let checked = check(&format!("{FLIP}check round((K^100000000)(0, 0), 30) == 0.5\n"));
    let mut certificate: serde_json::Value =
        serde_json::from_slice(&checked.certificate().unwrap()).unwrap();
    let steps = certificate["steps"].as_array().unwrap();
    let place = steps.iter().position(|step| step["bits"].as_u64() > Some(0)).unwrap();
    for (bits, words) in [(0, "no bounds"), (1, "too far apart"), (1 << 30, "limit")] {
        certificate["steps"][place]["bits"] = bits.into();
        let rejection = crate::verify(certificate.to_string(), None).unwrap_err();
        assert!(rejection.message.contains(words), "{bits}: {rejection}");
    }
}
