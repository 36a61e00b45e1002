//! What `export` and `import` write reads back as the same chain.

use crate::common::Sandbox;
use crate::run;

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
    run("a.chain", two, &["export", "--kernel", "Q"]).exits(0).says("a,1/2,1/2");
    run("a.chain", "show 1", &["export"]).exits(2).says("no kernel");
}
