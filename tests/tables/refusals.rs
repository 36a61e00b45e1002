//! Each bad table, above the message that points into it.

use crate::run;
use std::fmt::Write;

fn messages(cases: &[(&str, &str, &[&str])]) -> String {
    cases.iter().fold(String::new(), |mut all, (name, table, options)| {
        let output = run(name, table, &[&["import"], *options].concat()).exits(2);
        assert_eq!(output.stdout, "");
        writeln!(all, "======== {}\n{table}\n--------\n{}", options.join(" "), output.stderr)
            .unwrap();
        all
    })
}

#[test]
fn sums() {
    insta::assert_snapshot!(messages(&[
        ("t.csv", ",a,b\na,0.333,0.666\nb,0.5,0.5", &[]),
        ("t.csv", ",a,b\na,0.5,0.4\nb,0.2,0.7", &[]),
        ("t.csv", ",a,b\na,0.333,0.5\nb,0.666,0.5", &[]),
        ("t.csv", ",a,b\na,0.2,0.8\nb,0.5,0.5", &["--transpose"]),
        ("t.csv", ",a,b\na,30,70\nb,50,50", &[]),
        ("t.csv", ",a,b\na,3,7\nb,5,1", &[]),
        ("t.csv", ",a,b\na,3,7\nb,0,0", &["--normalize"]),
        ("t.csv", ",a,b,All\na,3,7,10\nb,5,1,6\nAll,8,8,16", &["--normalize"]),
    ]));
}

#[test]
fn cells() {
    insta::assert_snapshot!(messages(&[
        ("t.csv", ",a,b\na,NA,04-Jan\nb,1/0,\"1,000.5\"", &[]),
        ("t.csv", ",a,b\na,-2,2\nb,1,0", &["--normalize"]),
        ("t.csv", ";a;b\na;1.250;750\nb;5;1", &["--normalize"]),
        ("t.csv", "1e-999999999,1\n0,1", &[]),
    ]));
}

#[test]
fn shapes_and_labels() {
    insta::assert_snapshot!(messages(&[
        ("t.csv", "", &[]),
        ("t.csv", "0.5,0.5,0\n0,0.5,0.5", &[]),
        ("t.csv", ",a,b\na,0,5,0,5\nb,1", &[]),
        ("t.csv", "at;exit;a;b\na;0.5;0;0.5\nb;0;1;0\ndoor;0;1;0", &[]),
        ("t.csv", ",a,b\na,0,1\nb,1,0\na,1,0", &[]),
        ("t.csv", ",a,b,a\na,0,1,0\nb,1,0,0", &[]),
        ("t.csv", "from,to,p\na,a,0.5\na,a,0.5", &[]),
        ("t.csv", "a,a,NA\na,b,1\nb,a,1", &["--normalize"]),
        ("t.csv", ",a,b,c,note\na,0,1,0,x\nb,0,0,1,y\nc,1,0,0,z", &[]),
        ("t.csv", "from,to,p\na,b,1", &[]),
    ]));
}

#[test]
fn prism() {
    insta::assert_snapshot!(messages(&[
        ("t.tra", "2 3\n0 1 1\n1 0 1", &[]),
        ("t.tra", "2 2\n0 1 1\n1 2 1", &[]),
        ("t.tra", "2 2 2\n0 0 1 1\n1 0 0 1", &[]),
        ("t.tra", "# Transitions (CTMC)\n1 1\n0 0 1", &[]),
        ("t.pm", "dtmc\nconst double p = 0.5;", &[]),
    ]));
}

#[test]
fn limits_and_misplaced_options() {
    run("t.csv", "0,1\n1,0", &["--max-states", "1"]).exits(2).says("--max-states");
    run("t.csv", "0,1\n1,0", &["--max-transitions", "1"]).exits(2).says("--max-transitions");
    run("t.chain", "show 1", &["--normalize"]).exits(2).says("only to tables");
}

#[test]
fn no_scrap_of_a_table_panics() {
    use chaincheck::table::{Options, read};
    let pieces = [
        ",",
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n",
        "\r",
        "\"",
        "0",
        "1",
        "2",
        "0.5",
        "a",
        "é",
        "-",
        "%",
        "/",
        "#",
        "'",
        "from",
        "to",
        "\u{feff}",
        "0.3333333333333333",
        "e9",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..30_000 {
        let text: String =
            (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (normalize, transpose, prism) = (random.bool(), random.bool(), random.u8(..8) == 0);
        let options = Options { normalize, transpose, prism, states: None };
        match read(&text, options, &Default::default()) {
            Ok(table) => assert!(table.kernel.states().all(|state| {
                table.kernel.row(state).map(|(_, p)| p).sum::<chaincheck::number::Scalar>().is_one()
            })),
            Err(errors) => {
                let mut labels = errors.iter().flat_map(|error| &error.labels);
                assert!(labels.all(|(span, _)| text.get(span.range()).is_some()), "{text:?}");
            }
        }
    }
}

#[test]
fn rescaling_hides_no_line_that_was_left_out() {
    for (table, message) in [
        (",a,b\na,1,2\nb,3,4\n\n,a,b\na,5,6\nb,7,8\n", "each table in a file of its own"),
        ("from,to,count\na,b,1\nb,a,3\nb;b;7\nSource: diary 2020\n", "not part of the table"),
        ("from,to,count\na,b,1\nb,a,3\nc;a;7\n", "not part of the table"),
        ("a,b,4\nfrom,to,count\na,a,1\nb,a,1\n", "not part of the table"),
        ("a;a;5\na,b,2\nb,a,1\nb,b,3\n", "not part of the table"),
        ("0;0;5\n0,1,2\n1,0,1\n1,2,3\n2,2,1\n2,0,1\n", "not part of the table"),
        ("1/2 1/4 1/4\n0,1,0\n1,0,1\n", "not part of the table"),
        ("0,1\n1,0\n0.5 0.5\n", "not part of the table"),
        ("0.5,0.5\n0.5,0.5\n,a,b\na,1,0\nb,0,1\n", "not part of the table"),
        ("c,a,x5\na,b,2\nb,a,1\nb,b,3\n", "`x5` is not a number"),
        ("from,to,count\na,b,1\nb,a,1\n\"note\nb,b,3\n", "never closed"),
        ("count,i,j\n1,1,2\n1,2,1\n2,1,1\n3,2,2\n", "needs the header from, to"),
        ("1,2,1\n2,1,1\n", "a matrix or a list"),
        ("0,1,5\n0,2,5\n1,2,3\n2,0,2\n", "a matrix or a list"),
    ] {
        run("t.csv", table, &["import", "--normalize"]).exits(2).says(message);
    }
}

#[test]
fn a_corner_that_puts_the_moves_in_columns_is_heeded() {
    let table = "To \\ From,a,b\na,1,1\nb,3,1\n";
    run("t.csv", table, &["import", "--normalize"]).exits(2).says("--transpose");
    run("t.csv", table, &["import", "--normalize", "--transpose"]).exits(0).says("3/4");
}

#[test]
fn a_slip_in_the_first_line_does_not_make_a_smaller_chain() {
    for table in ["1 1/2,1\n", "0,1\n", "l,0\n0,1\n", "a,b\n0,1\n", "1,0\n", "0l1\n1,0\n"] {
        run("t.csv", table, &[]).exits(2).says("only one row");
    }
    run("t.csv", "a,b.1\nb,c,1\nc,b,1\n", &[]).exits(2).says("has 2 cells, but needs 3");
    run("t.csv", "0.5;0.5\n1\n", &[]).exits(2).says("not part of the table");
    for table in ["1\n", ",0\n0,1\n", "state,a\na,1\n", "a,a,1\n"] {
        run("t.csv", table, &[]).exits(0);
    }
}
