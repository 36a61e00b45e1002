//! Counterexamples that the rounding of typed decimals could explain.

use crate::tests::eval::{check, passes};

const TWO: &str = "states up, down\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\n";

/// The repair that the file's one finding offers for rounding, if it offers one.
#[track_caller]
fn repair(source: &str) -> Option<String> {
    let report = check(source);
    let [finding] = &report.diagnostics[..] else { panic!("{source}\n{:#?}", report.diagnostics) };
    Some(finding.help.as_ref()?.split_once("decimals are exact; ")?.1.to_owned())
}

#[test]
fn fractions_are_offered_where_they_make_the_claim_hold() {
    for source in [
        format!("{TWO}target pi = [0.67, 0.33]"),
        format!("{TWO}target pi = [66.6%, rest]\ncheck detailed_balance"),
        format!(
            "{TWO}target pi ~ [0.6666666666666666, 3.333333333333333148e-01]\ncheck reversible"
        ),
        format!("{TWO}check stationary == [0.667, 0.333]"),
        format!("{TWO}check 1 / 0.667 == 3/2"),
        format!("{TWO}refute invariant(K, [0.667, 0.333])"),
        "let p = 0.667\nstates k in 0..\nkernel K { k -> max(k - 1, 0): p, k + 1: rest }\n\
         target pi(k) ~ (1/2)^k\ncheck invariant"
            .into(),
        "param a in (0, 1)\nstates 0..1\nkernel K = [[rest, a / 2], [a, rest]]\n\
         check invariant(K, [0.667, 0.333])"
            .into(),
    ] {
        let help = check(&source).diagnostics[0].help.clone().unwrap();
        assert!(help.contains("`2/3` for"), "{source}\n{help}");
    }
}

#[test]
fn the_tolerance_that_is_offered_holds() {
    for places in [3, 6, 9, 12, 17] {
        let masses = [1.0_f64, 0.3, 1.7].map(|energy| (-energy).exp());
        let entry = |i: usize, j: usize| match i == j {
            true => "rest".to_owned(),
            false => format!("{:.places$}", (masses[j] / masses[i]).min(1.0) / 3.0),
        };
        let rows = [0, 1, 2].map(|i| format!("[{}]", [0, 1, 2].map(|j| entry(i, j)).join(", ")));
        let kernel = format!("states 0..2\nkernel K = [{}]\n", rows.join(", "));
        let both = format!("{kernel}target pi ~ {masses:.places$?}\n");
        for (file, claim) in
            [(&both, "invariant"), (&both, "detailed_balance"), (&kernel, "reversible")]
        {
            let help = repair(&format!("{file}check {claim}")).expect(file);
            passes(&format!("{file}check {}", help.split('`').nth(1).unwrap()));
        }
    }
    let help = repair("check (1 + 1/100)^100 == 2.7048").unwrap();
    assert!(help.contains("`abs(x - y) <= 2e-5`"), "{help}");
}

#[test]
fn a_real_fault_is_not_put_down_to_rounding() {
    for source in [
        format!("{TWO}check invariant(K, [0.657, 0.343])"),
        format!("{TWO}check invariant(K, [0.7, 0.3])"),
        format!("{TWO}check invariant(K, [0.65, 0.35])"),
        format!("{TWO}let unused = 0.33\ncheck invariant(K, [667/1000, 333/1000])"),
        format!("{TWO}check stationary(K)(up) == 0.6669"),
        "states 0..2\nkernel K = [[0.33, 0.33, 0.34], [0.33, 0.67, 0], [0, 0, 1]]\n\
         check detailed_balance(K, uniform)"
            .into(),
    ] {
        assert_eq!(repair(&source), None, "{source}");
    }
}
