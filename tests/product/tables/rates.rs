//! Tables of rates.

use crate::common::Sandbox;
use crate::tables::{read, read_as, run};

const QUEUE: &str = ",0,1,2\n0,-1,1,0\n1,3,-4,1\n2,0,3,-3\n";

#[test]
fn rates_are_known_by_their_diagonal_their_header_or_the_option() {
    assert_eq!(read(QUEUE, &[]), QUEUE);
    assert_eq!(read(",0,1,2\n0,,1,\n1,3,,1\n2,,3,\n", &["--rates"]), QUEUE);
    assert_eq!(read(",0,1,2\n0,-1,3,0\n1,1,-4,3\n2,0,1,-3\n", &["--transpose"]), QUEUE);
    let moves = "0 1 1\n1 0 3\n1 2 1\n2 1 3\n";
    assert_eq!(read_as("t.tra", &format!("3 4\n{moves}"), &["--rates"]), QUEUE);
    assert_eq!(read_as("t.tra", &format!("ctmc\n{moves}1 1 7\n"), &[]), QUEUE);
    run("t.csv", QUEUE, &[]).exits(0).says("the entries are rates").says("(9/13, 3/13, 1/13)");
}

#[test]
fn a_doubtful_table_is_not_taken_for_rates() {
    run("t.csv", "0.5,0.5\n1,0\n", &["--rates"]).exits(2).says("is positive");
    run("t.tra", "dtmc\n0 1 1\n1 0 1\n", &["--rates"]).exits(2).says("leave out --rates");
    run("t.csv", "-1,1\n2,-2.1\n", &[]).exits(2).says("sums to -0.1, not 0");
    run("t.csv", "-1,1\n2,0\n", &[]).exits(2).says("sums to 2, not 0");
    run("t.csv", "-1,2\n1,-2\n", &[]).exits(2).says("use --transpose");
    run("t.csv", "from,to,rate\na,b,2\nb,A,3\n", &["--rates"]).exits(2).says("no move leaves `A`");
}

#[test]
fn floats_are_read_as_fractions_or_within_a_tolerance() {
    let thirds = "-0.3333333333333333,0.3333333333333333\n1.3333333333333333,-1.3333333333333335\n";
    assert_eq!(read(thirds, &[]), ",1,2\n1,=-1/3,=1/3\n2,=4/3,=-4/3\n");
    let [a, b, c] = [0.3_f64, 1.1, 2.9].map(f64::exp);
    let rows =
        [[0.0, b, c], [a, 0.0, c], [a, b, 0.0]].into_iter().enumerate().map(|(i, mut row)| {
            row[i] = -row.iter().sum::<f64>();
            format!("{},{},{}\n", row[0] / 7.0, row[1] / 7.0, row[2] / 7.0)
        });
    run("t.csv", &rows.collect::<String>(), &[]).exits(0).says("are in detailed balance to within");
}

#[test]
fn exports_and_imports_read_back_as_the_same_rates() {
    for last in [3, 150] {
        let spec =
            format!("states k in 0..{last}\nrates Q {{ k -> k + 1: 1/3, 0: 2/3\nif k < {last} }}");
        let sandbox = Sandbox::new().file("a.chain", &spec);
        let export =
            |name: &str, format| sandbox.run(&["export", name, "--format", format]).exits(0).stdout;
        let original = export("a.chain", "csv");
        for (name, format) in [("a.csv", "csv"), ("a.pm", "prism"), ("a.tra", "tra")] {
            sandbox.write(name, export("a.chain", format));
            assert_eq!(export(name, "csv"), original, "{name}");
            sandbox.write("b.chain", sandbox.run(&["import", name]).exits(0).stdout);
            assert_eq!(export("b.chain", "csv"), original, "{}", sandbox.read("b.chain"));
        }
    }
}
