//! What `export` and `import` write reads back as the same chain.

use crate::common::Sandbox;
use crate::tables::run;

/// A random sparse kernel on these states, some of whose entries outgrow a word.
fn spec(states: &[String], random: &mut fastrand::Rng) -> String {
    let rule = |(place, from): (usize, &String)| {
        let to = &states[(place + random.usize(1..states.len())) % states.len()];
        format!("{from} -> {to}: 1/3^{}, {from}: rest\n", random.u8(..50))
    };
    let rules: String = states.iter().enumerate().map(rule).collect();
    format!("states {}\nkernel Q {{\n{rules}}}\n", states.join(", "))
}

#[track_caller]
fn assert_round_trips(spec: &str) {
    let sandbox = Sandbox::new().file("a.chain", spec);
    let export =
        |name: &str, format| sandbox.run(&["export", name, "--format", format]).exits(0).stdout;
    let original = export("a.chain", "prism");
    for (name, format) in [("a.csv", "csv"), ("a.pm", "prism")] {
        sandbox.write(name, export("a.chain", format));
        assert_eq!(export(name, "prism"), original, "{name}");
        sandbox.write("b.chain", sandbox.run(&["import", name]).exits(0).stdout);
        assert_eq!(export("b.chain", "prism"), original, "{}", sandbox.read("b.chain"));
        sandbox.run(&["fmt", "--check", "b.chain"]).exits(0);
    }
    sandbox.write("a.tra", export("a.chain", "tra"));
    assert_eq!(export("a.tra", "tra"), sandbox.read("a.tra"));
}

#[test]
fn awkward_names_survive() {
    let names = [
        "=1+1",
        "'=x",
        "'quoted",
        "@home",
        "-",
        "a,b",
        "a;b",
        "say \"hi\"",
        "\\input{x}",
        "#1",
        "50%",
        "0.5",
        "light snow",
        "π",
        "K",
        "rest",
        "if",
        "title",
        "from",
        "to",
        "<script>",
        "007",
        "1/4",
        "=1/4",
        "From here",
    ];
    let names = names.map(|name| format!("{name:?}"));
    let mut random = fastrand::Rng::with_seed(3);
    assert_round_trips(&spec(&names, &mut random));
    for few in names.windows(3) {
        assert_round_trips(&spec(few, &mut random));
    }
}

#[test]
fn numbered_and_large_chains_survive() {
    let mut random = fastrand::Rng::with_seed(4);
    for states in [0..2, 1..4, -2..3, 0..150] {
        assert_round_trips(&spec(&states.map(|k| k.to_string()).collect::<Vec<_>>(), &mut random));
    }
    assert_round_trips(&spec(&(0..150).map(|k| format!("s{k}")).collect::<Vec<_>>(), &mut random));
    assert_round_trips("states 1..1\nkernel K = [[1]]");
    assert_round_trips("states x in 0..1, y in 0..1\nkernel K { (x, y) -> (y, 1 - x) }");
}

#[test]
fn a_spreadsheet_runs_no_name() {
    let spec = "states \"=1+1\", -1\nkernel K = [[0, 1], [1, 0]]";
    assert_eq!(run("a.chain", spec, &["export"]).stdout, ",'=1+1,-1\n'=1+1,0,1\n-1,1,0\n");
}

#[test]
fn a_spreadsheet_takes_no_number_for_a_date() {
    let spec = "states 1/4, 1\nkernel K = [[1/3, 2/3], [1/4, 3/4]]";
    assert_eq!(run("a.chain", spec, &["export"]).stdout, ",=1/4,1\n=1/4,=1/3,=2/3\n1,0.25,0.75\n");
    let path =
        run("a.chain", spec, &["simulate", "--steps", "0", "--from", "1/4", "--format", "csv"]);
    assert_eq!(path.stdout, "step,state\n0,=1/4\n");
    // As a decimal, this would be read back as a float that stands for 1/3.
    assert_round_trips("states a, b\nkernel K = [[0.3333333333333333, rest], [1, 0]]");
}

#[test]
fn no_name_steers_a_terminal() {
    let spec = "states \"\u{1b}[31m\u{9b}\"\nkernel K = [[1]]";
    let simulate = ["simulate", "--steps", "1", "--format", "csv"];
    for output in [
        run("a.chain", spec, &["export"]),
        run("a.chain", spec, &["export", "--format", "prism"]),
        run("a.chain", spec, &simulate),
        run("t.csv", ",\u{1b}[31m\n\u{1b}[31m,1\n", &["import"]),
    ] {
        assert!(!output.exits(0).says("u{1b}[31m").stdout.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn prism_gets_only_what_it_accepts() {
    let export = |spec, format| run("a.chain", spec, &["export", "--format", format]).exits(0);
    let spec = "states a, b\nkernel K = [[1/3, 2/3], [1/4, 3/4]]";
    assert_eq!(export(spec, "tra").stdout, "2 4\n0 0 1/3\n0 1 2/3\n1 0 0.25\n1 1 0.75\n");
    export(spec, "prism").says("-exact");
    export("states 1..1\nkernel K = [[1]]", "prism").says("s : [0..1];").says("init s=0 endinit");
}

#[test]
fn import_is_tidy() {
    let import = |table| run("t.csv", table, &["import"]).exits(0).stdout;
    let dense = import(",sunny,light snow\nsunny,0.891,0.109\nlight snow,1,0");
    let sparse = import("from,to,p\n0,1,1\n1,0,0.25\n1,2,0.75\n2,3,1\n3,4,1\n4,4,1");
    insta::assert_snapshot!(format!("{dense}\n{sparse}"));
}

#[test]
fn export_needs_one_kernel_of_numbers() {
    let two = "states a, b\nkernel P = [[0, 1], [1, 0]]\nkernel Q = lazy(P)\ncheck 1 == 2";
    run("a.chain", two, &["export"]).exits(2).says("choose one of P, Q");
    run("a.chain", two, &["export", "--kernel", "Q"]).exits(0).says("a,0.5,0.5");
    run("a.chain", "show 1", &["export"]).exits(2).says("no kernel");
}
