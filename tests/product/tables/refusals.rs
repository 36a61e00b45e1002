//! Each bad table, above the message that points into it.

use crate::tables::{WEATHER, read, run};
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
        ("t.csv", "from,to,p\na,a,1-q\na,b,q\nb,a,-1", &[]),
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
        ("t.csv", "state,lag_state,n\na,a,9\nb,a,1\na,b,5", &["--normalize"]),
        ("t.csv", "state\na\nb\nb\na", &[]),
    ]));
}

#[test]
fn prism() {
    insta::assert_snapshot!(messages(&[
        ("t.tra", "2 3\n0 1 1\n1 0 1", &[]),
        ("t.tra", "2 2\n0 1 1\n1 2 1", &[]),
        ("t.tra", "2 2 2\n0 0 1 1\n1 0 0 1", &[]),
        ("t.tra", "# Transitions (MDP)\n1 1\n0 0 1", &[]),
        ("t.tra", "2 2\n0 1 3\n1 0 1", &["--normalize"]),
        ("t.mtx", "%%MatrixMarket matrix array real general\n4000000000 4000000000\n1", &[]),
        ("t.pm", "dtmc\nconst double p = 0.5;", &[]),
    ]));
}

#[test]
fn limits_and_misplaced_options() {
    run("t.csv", "0,1\n1,0", &["--max-states", "1"]).exits(2).says("--max-states");
    run("t.csv", "0,1\n1,0", &["--max-transitions", "1"]).exits(2).says("--max-transitions");
    run("t.chain", "show 1", &["--normalize"]).exits(2).says("only to tables");
    run("t.csv", "1", &["--sheet", "a"]).exits(2).says("only to .xlsx");
    run("t.tra", "1 1\n0 0 1", &["--columns", "1,2,3"]).exits(2).says("only to tables in CSV");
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
        ("count,i,j\n1,1,2\n1,2,1\n2,1,1\n3,2,2\n", "--columns"),
        ("i,j,n\n1,1,5\n1,2,3\n2,1,4\n", "a matrix or a list"),
        ("1,2,1\n2,1,1\n", "a matrix or a list"),
        ("0,1,5\n0,2,5\n1,2,3\n2,0,2\n", "a matrix or a list"),
    ] {
        run("t.csv", table, &["import", "--normalize"]).exits(2).says(message);
    }
}

#[test]
fn titles_that_put_the_moves_in_columns_are_heeded() {
    for table in [
        "To \\ From,sun,rain\nsun,3,5\nrain,1,0\n",
        "to,sun,rain\nsun,3,5\nrain,1,0\n",
        ",From sun,From rain\nTo sun,3,5\nTo rain,1,0\n",
    ] {
        run("t.csv", table, &["--normalize"]).exits(2).says("--transpose");
        assert_eq!(read(table, &["--normalize", "--transpose"]), WEATHER);
    }
}

#[test]
fn totals_are_found_by_their_sums_and_not_by_their_name() {
    for table in [
        ",a,b,x\na,9,1,10\nb,5,5,10\nx,14,6,20\n",
        ",x,a,b\nx,,14,6\na,10,9,1\nb,10,5,5\n",
        ",a,b,x\na,9,1,10\nb,5,5,10\n",
        ",a,b\na,9,1\nb,5,5\nx,14,6\n",
        ",a,b,x\na,33%,66%,100%\nb,50%,50%,100%\nx,40%,60%,100%\n",
        "from,to,n\na,a,9\na,b,1\nb,a,5\nb,b,5\nx,a,14\nx,b,6\n",
    ] {
        run("t.csv", table, &["--normalize", "--absorbing"]).exits(2).says("`x` holds the totals");
    }
    let named = read(",a,b,Total\na,1,1,2\nb,0,1,3\nTotal,1,0,0\n", &["--normalize"]);
    assert!(named.ends_with("Total,1,0,0\n"), "{named}");
    // Each state goes back to the first half of the time.
    read(",a,b,c\na,1,1,0\nb,1,0,1\nc,1,0,1\n", &["--normalize"]);
}

#[test]
fn rates_are_never_rescaled_into_their_jump_chain() {
    for (name, table) in [
        ("t.tra", "3 4\n0 1 1\n1 0 3\n1 2 1\n2 1 3\n"),
        ("t.tra", "ctmc\n0 1 1\n1 0 1\n"),
        ("t.drn", "@type: CTMC\n@model\nstate 0 !1\naction 0\n0 : 1\n"),
        ("t.csv", "-1.2345678e-8,1.2345678e-8\n2e-8,-2e-8\n"),
    ] {
        run(name, table, &["--normalize"]).exits(2).says("continuous-time");
    }
    run("t.tra", "2 3\n0 0 0.333\n0 1 0.666\n1 0 1\n", &["import", "--normalize"])
        .says("[1/3, 2/3]");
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

#[test]
fn a_text_file_is_a_spec_if_it_opens_with_a_statement() {
    let spec =
        "# Weather\nstates sun,\n  rain\nkernel K = [[3/4, 1/4], [1, 0]]\ncheck irreducible(K)";
    run("week1.txt", spec, &[]).exits(0).says("1 proved");
    for table in ["states,a,b\na,0,1\nb,1,0\n", "states a b\na 0 1\nb 1 0\n", "0 1\n1 0\n"] {
        run("week1.txt", table, &["import"]).exits(0).says("kernel");
    }
}
