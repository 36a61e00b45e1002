//! Tables that a program computed in floats.

use crate::common::Sandbox;
use crate::tables::{read, run};

const EXCUSE: &str = "rounding could explain";

fn table(rows: &[Vec<f64>], cell: impl Fn(f64) -> String) -> String {
    let line = |row: &Vec<f64>| row.iter().map(|&entry| cell(entry)).collect::<Vec<_>>().join(",");
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The Metropolis kernel for these energies, with each step rounded by `float`. The move from the
/// second state to the first is made less likely by the share `bias`.
fn metropolis(energies: &[f64], bias: f64, float: fn(f64) -> f64) -> Vec<Vec<f64>> {
    let size = energies.len();
    let row = |i: usize| {
        let accept = |j: usize| float(float(energies[i] - energies[j]).exp()).min(1.0);
        let entry =
            |j| accept(j) / (size - 1) as f64 * if (i, j) == (1, 0) { 1.0 - bias } else { 1.0 };
        let mut row: Vec<_> =
            (0..size).map(|j| if i == j { 0.0 } else { float(entry(j)) }).collect();
        row[i] = float(1.0 - row.iter().fold(0.0, |sum, entry| float(sum + entry)));
        row
    };
    (0..size).map(row).collect()
}

#[track_caller]
fn balance(table: &str, options: &[&str]) -> String {
    let report = run("t.csv", table, &[&["--format", "json"], options].concat()).exits(0).json();
    report["files"][0]["results"][1]["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn correct_samplers_balance_and_slightly_biased_ones_do_not() {
    type Saving = (fn(f64) -> f64, fn(f64) -> String, f64);
    let single = |x: f64| f64::from(x as f32);
    let savings: [Saving; 7] = [
        (|x| x, |x| format!("{x:e}"), 1e-8),
        (|x| x, |x| format!("{x:.18e}"), 1e-8),
        (|x| x, |x| format!("{x:.14e}"), 1e-8),
        (|x| x, |x| format!("{x:.9e}"), 1e-6),
        (single, |x| format!("{x:.14e}"), 1e-2),
        (single, |x| format!("{:e}", x as f32), 1e-2),
        (single, |x| format!("{x:.18e}"), 1e-2),
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for (float, cell, bias) in savings {
        for spread in [1.0, 4.0, 20.0, 60.0] {
            let mut energies: Vec<_> =
                (0..random.usize(3..8)).map(|_| spread * random.f64()).collect();
            // The biased flow is then the smallest, so the masses cannot shift to make up for it.
            energies.sort_by(|a, b| b.total_cmp(a));
            let [correct, biased] =
                [0.0, bias].map(|it| table(&metropolis(&energies, it, float), cell));
            assert_eq!(balance(&correct, &[]), "proved", "{correct}");
            assert_eq!(balance(&correct, &["--normalize"]), "proved", "{correct}");
            assert_eq!(balance(&biased, &[]), "refuted", "{biased}");
        }
    }
}

#[test]
fn floats_become_the_fractions_that_were_printed() {
    let mut random = fastrand::Rng::with_seed(1);
    let counts: Vec<Vec<_>> =
        (0..8).map(|_| (0..8).map(|_| f64::from(random.u32(1..5000))).collect()).collect();
    let exact = read(&table(&counts, |count| count.to_string()), &["--normalize"]);
    let shares = |row: &Vec<f64>| row.iter().map(|count| count / row.iter().sum::<f64>()).collect();
    let shares: Vec<_> = counts.iter().map(shares).collect();
    assert_eq!(read(&table(&shares, |x| x.to_string()), &[]), exact);
    assert_eq!(read(&table(&shares, |x| format!("{x:.14e}")), &[]), exact);
    assert_eq!(read(&table(&shares, |x| format!("{x:.18e}")), &[]), exact);
    for (floats, fractions) in [
        ("9.499999999999999556e-01,5.000000000000004441e-02", "0.95,0.05"),
        ("0.08333333333333326,0.9166666666666667", "=1/12,=11/12"),
        ("0.33333334,0.6666667", "=1/3,=2/3"),
        ("3.333333432674407959e-01,6.666666865348815918e-01", "=1/3,=2/3"),
        ("-2.220446049250313e-16,1.0000000000000002", "0,1"),
    ] {
        assert_eq!(read(&format!("{floats}\n1,0"), &[]), format!(",1,2\n1,{fractions}\n2,1,0\n"));
    }
}

#[test]
fn no_fraction_is_made_up_and_no_tiny_move_is_lost() {
    for row in ["0.318309886183791, 0.681690113816209", "0.1234567, 0.8765433"] {
        run("t.csv", &format!("{row}\n1,0"), &["import"]).exits(0).says(row);
    }
    run("t.csv", "1,1.2345678901234567e-40\n1,0", &["import"]).says("1.2345678901234566e-40");
}

#[test]
fn decimals_that_show_no_rounding_are_exact() {
    for row in [
        "0.9999999,0.0000001",
        "0.9990234375,0.0009765625",
        "0.99999237060546875,0.00000762939453125",
        "0.123456,0.876544",
    ] {
        run("t.csv", &format!("{row}\n1,0"), &[]).exits(0).never_says("tolerance");
    }
}

#[test]
fn a_row_that_misses_one_by_more_than_rounding_is_refused() {
    for row in ["0.3183098861837907,0.6816901138172093", "0.31830987,0.6817001"] {
        run("t.csv", &format!("{row}\n1,0"), &[]).exits(2).says("too far off to be rounding");
    }
    run("t.csv", "-1.234567890123e-9,1.000000001234567890123\n1,0", &[]).exits(2).says("negative");
}

#[test]
fn a_counterexample_says_so_just_when_rounding_could_explain_it() {
    let saved = |energies: &[f64], bias, cell: fn(f64) -> String| {
        let table = table(&metropolis(energies, bias, |x| x), cell);
        run("t.csv", &table, &["--normalize"]).exits(0).says("not in detailed balance")
    };
    saved(&[0.3, 1.0, 2.9], 0.0, |x| format!("{x:.3}")).says(EXCUSE);
    saved(&[0.3, 1.0, 2.9], 0.1, |x| format!("{x:.3}")).never_says(EXCUSE);
    saved(&[0.3, 1.0, 2.9], 1e-9, |x| x.to_string()).never_says(EXCUSE);
    // A small entry loses its digits by way of `1 - p`, or falls to 0.
    saved(&[0.3, 11.0, 29.0], 0.0, |x| (1.0 - (1.0 - x)).to_string()).says(EXCUSE);
    saved(&[0.3, 400.0, 800.0], 0.0, |x| x.to_string()).says(EXCUSE);
    run("t.csv", "0,1,0\n0,0,1\n1,0,0", &[]).never_says(EXCUSE);
}

#[test]
fn an_imported_table_of_floats_says_the_same() {
    for (bias, holds) in [(0.0, true), (1e-6, false)] {
        let floats = table(&metropolis(&[0.3, 1.0, 2.9], bias, |x| x), |x| format!("{x:.18e}"));
        let sandbox = Sandbox::new().file("t.csv", floats);
        sandbox.write("t.chain", sandbox.run(&["import", "t.csv"]).exits(0).stdout);
        let [table, spec] = ["t.csv", "t.chain"].map(|name| {
            sandbox.run(&[name, "--format", "json"]).exits(0).json()["files"][0]["results"].take()
        });
        assert_eq!(table[0]["value"], spec[0]["value"]);
        assert_eq!((table[1]["verdict"] == "proved", &spec[1]["value"]), (holds, &holds.into()));
        sandbox.run(&["t.csv", "--certificates", "out"]).exits(0);
        sandbox.run(&["verify", "out", "--spec", "t.csv"]).exits(0);
    }
}
