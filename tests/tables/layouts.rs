//! Forms that must all give the same chain.

use crate::common::Sandbox;
use crate::{read, run};
use serde_json::json;

const WEATHER: &str = ",sun,rain\nsun,3/4,1/4\nrain,1,0\n";

#[test]
fn labelled_tables_from_any_program_agree() {
    for table in [
        "\"\",\"sun\",\"rain\"\n\"sun\",0.75,0.25\n\"rain\",1,0\n",
        "\"sun\" \"rain\"\n\"sun\" 0.75 0.25\n\"rain\" 1 0\n",
        "sun\train\nsun\t0.75\t0.25\nrain\t1\t\n",
        "\u{feff}Wetter, morgen;;\r\n;;\r\n;sun;rain\r\nsun;75 %;0,25\r\nrain;1,000;-\r\n",
        "sep=;\nheute;sun;rain\nsun;0,75;0,25\nrain;1;0\n\nSource: diary\n",
        "Year,2024\nfrom,rain,sun\nsun,.25,7.5e-1\nrain,0,1.0",
        "to,sun,rain\nfrom,,\nsun,3/4,1 / 4\nrain,1,-0.0\n",
        ",,,,\n,,sun,rain,\n,sun,\"0,75\",\"0,25\",\n,rain,1,,\n",
        "state, \"sun\", \"rain\"\rsun, 0.75, 0.25\rrain, 1, 0\r",
        "# sun,rain\n0.75,0.25\n1,0\n",
        "Weather,,,\n,,SUN,Rain\n,sun,0.75,0.25\n,rain,1,0\n",
        "sun,rain\n0.75,0.25\n1,0\n",
        ",sun,rain\n0,0.75,0.25\n1,1,0\n",
        "\"\",\"V1\",\"V2\"\n\"sun\",0.75,0.25\n\"rain\",1,0\n",
        ",0,1\nsun,0.75,0.25\nrain,1,0\n",
        "Weather\nsun,0.75,0.25\nrain,1,0\n",
        "from,to,p\nsun,sun,0.75\nrain,sun,1\nsun,rain,0.25\n",
        ",To state,From state,Probability\n0,rain,sun,25%\n1,sun,sun,75%\n2,sun,rain,100%\n",
        "\"from\" \"to\" \"p\"\n\"1\" sun sun 0.75\n\"2\" sun rain 0.25\n\"3\" rain sun 1\n",
        "von;nach;Anteil\nsun;sun;0,75\nsun;rain;0,25\nrain;sun;1\n",
        "from,to,p\nsun,sun,0.75\n# sun,sun,0.7\nsun,rain,0.25\nrain,sun,1\n# checked, 2020\n",
        "# sun,sun,0.7\nsun,sun,0.75\nsun,rain,0.25\nrain,sun,1\n",
        "# 2023,2024\n,sun,rain\nsun,0.75,0.25\nrain,1,0\n",
        "sun\tsun\t0.75\nsun\train\t0.25\nrain\tsun\t1\n",
    ] {
        assert_eq!(read(table, &[]), WEATHER, "{table}");
    }
}

#[test]
fn numbers_as_labels_are_not_taken_for_entries() {
    let from_one = ",1,2,3\n1,0,1,0\n2,1/2,0,1/2\n3,0,0,1\n";
    for table in [
        "0,1,0\n0.5,0,0.5\n0,0,1\n",
        ",1,\n0.5,,0.5\n,,1\n",
        "# saved by numpy\n0.0e+00 1.0e+00 0.0e+00\n 5.0e-01  0.0e+00 5.0e-01\n0 0 1\n",
        "1,2,3\n0,1,0\n0.5,0,0.5\n0,0,1\n",
        ",3,2,1\n1,0,1,0\n2,0.5,0,0.5\n3,1,0,0\n",
        "1,0,1,0\n2,0.5,0,0.5\n3,0,0,1\n",
        "3,3,1\n1,2,1\n2,1,0.5\n2,3,0.5\n",
    ] {
        assert_eq!(read(table, &[]), from_one, "{table}");
    }
    for flip in ["0,1\n1,0", ",1\n1,"] {
        assert_eq!(read(flip, &[]), ",1,2\n1,0,1\n2,1,0\n");
    }
}

#[test]
fn states_may_be_called_like_a_list_s_columns() {
    let table = ",start,middle,end\nstart,0,1,0\nmiddle,0,0,1\nend,0,0,1\n";
    assert_eq!(read(table, &[]), table);
}

#[test]
fn accents_have_one_spelling_and_case_matters() {
    let table = ",caf\u{e9},d,D\ncafe\u{301},0,1,0\nd,0,0,1\nD,1,0,0\n";
    assert_eq!(read(table, &[]), table.replace("e\u{301}", "\u{e9}"));
}

#[test]
fn counts_and_columns_are_converted_only_on_request() {
    assert_eq!(read(",sun,rain\nsun,30,10\nrain,7,0", &["--normalize"]), WEATHER);
    assert_eq!(read(",sun,rain\nsun,0.75,1\nrain,0.25,0", &["--transpose"]), WEATHER);
    assert_eq!(read(",sun,rain\nsun,3,5\nrain,1,0", &["--transpose", "--normalize"]), WEATHER);
    assert_eq!(read(";sun;rain\nsun;1,500;0,500\nrain;2;0", &["--normalize"]), WEATHER);
}

#[test]
fn floats_become_the_fractions_that_were_printed() {
    let mut random = fastrand::Rng::with_seed(1);
    let counts: Vec<Vec<_>> =
        (0..8).map(|_| (0..8).map(|_| random.u32(1..5000)).collect()).collect();
    let table = |cell: &dyn Fn(u32, u32) -> String| {
        let line = |row: &Vec<u32>| {
            row.iter().map(|&count| cell(count, row.iter().sum())).collect::<Vec<_>>().join(",")
        };
        counts.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    let exact = read(&table(&|count, total| format!("{count}/{total}")), &[]);
    let float = |count, total| f64::from(count) / f64::from(total);
    assert_eq!(read(&table(&|c, t| float(c, t).to_string()), &[]), exact);
    assert_eq!(read(&table(&|c, t| format!("{:.14e}", float(c, t))), &[]), exact);
    assert_eq!(read(&table(&|c, t| format!("{:.18e}", float(c, t))), &[]), exact);
    run("t.csv", &table(&|c, t| float(c, t).to_string()), &[]).exits(0).says("simplest fraction");
}

#[test]
fn long_decimals_that_sum_to_one_stay_as_written() {
    let read = read("0.318309886183791,0.681690113816209\n1,0", &[]);
    assert!(read.contains("318309886183791/1000000000000000"), "{read}");
}

#[test]
fn a_table_is_analysed_like_a_spec_without_claims() {
    let report = run("t.csv", WEATHER, &["--format", "json"]).exits(0).json();
    assert_eq!(report["files"][0]["results"][0]["value"], json!(["4/5", "1/5"]));
}

#[test]
fn prism_s_transitions_take_their_names_from_the_states_file() {
    let transitions = "# Transitions (DTMC)\n2 3\n1 0 1 go\n0 0 0.75\n0 1 1/4\n";
    let sandbox = Sandbox::new().file("m.tra", transitions);
    let export = || sandbox.run(&["export", "m.tra"]);
    assert_eq!(export().stdout, ",0,1\n0,3/4,1/4\n1,1,0\n");
    sandbox.write("m.sta", "# States\n(x,b)\n0:(5,true)\n1:(6,false)\n");
    export().exits(0).says("\"(6, false)\",1,0");
    sandbox.write("m.sta", "(x)\n0:(5)\n");
    export().exits(2).says("names 1 states, not 2");
}

#[test]
fn a_header_may_put_the_ends_of_a_move_in_either_order() {
    let moves = "a,b,1\nb,c,1\nc,a,1\n";
    let under = |titles: &str| read(&format!("{titles},p\n{moves}"), &[]);
    let (forwards, backwards) = (under("from,to"), under("to,from"));
    assert_ne!(forwards, backwards);
    for titles in ["i,j", "last,current", "previous,state", "fromState,toState"] {
        assert_eq!(under(titles), forwards, "{titles}");
    }
    for titles in
        ["toState,fromState", "to-id,from-id", "next state,state", "next,prev", "state,previous"]
    {
        assert_eq!(under(titles), backwards, "{titles}");
    }
}

#[test]
fn a_quoted_label_is_no_comment() {
    let table = ",\"# a\",#b\n\"# a\",0,1\n#b,1,0\n";
    assert_eq!(read(table, &[]), table);
}
