//! Forms that must all give the same chain.

use crate::common::Sandbox;
use crate::tables::{WEATHER, read, read_as, run};
use serde_json::json;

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
        ",To rain,To sun\nFrom sun,=1/4,0.75\nFrom rain,0,1\n",
        ",state,sun,rain\n0,sun,0.75,0.25\n1,rain,1,0\n",
        "\"state\" \"sun\" \"rain\"\n\"1\" \"sun\" 0.75 0.25\n\"2\" \"rain\" 1 0\n",
        ",,0\nsun,sun,0.75\nsun,rain,0.25\nrain,sun,1\n",
        "\"\",\"Var1\",\"Var2\",\"Freq\"\n1,sun,sun,0.75\n2,rain,sun,1\n3,sun,rain,0.25\n4,rain,rain,0\n",
        "\"i\",\"j\",\"x\"\n\"1\",sun,sun,0.75\n\"2\",sun,rain,0.25\n\"3\",rain,sun,1\n",
        "# to from p\nsun sun 0.75\nrain sun 0.25\nsun rain 1\n",
        "from,to,p_value,estimate,note\nsun,sun,0.01,0.75,x\nsun,rain,0.2,0.25,y\nrain,sun,0.5,1,z\n",
        "state,lag_state,p\nsun,sun,0.75\nrain,sun,0.25\nsun,rain,1\n",
    ] {
        assert_eq!(read(table, &[]), WEATHER, "{table}");
    }
}

#[test]
fn numbers_as_labels_are_not_taken_for_entries() {
    let from_one = ",1,2,3\n1,0,1,0\n2,0.5,0,0.5\n3,0,0,1\n";
    for table in [
        "0,1,0\n0.5,0,0.5\n0,0,1\n",
        ",1,\n0.5,,0.5\n,,1\n",
        "# saved by numpy\n0.0e+00 1.0e+00 0.0e+00\n 5.0e-01  0.0e+00 5.0e-01\n0 0 1\n",
        "1,2,3\n0,1,0\n0.5,0,0.5\n0,0,1\n",
        ",3,2,1\n1,0,1,0\n2,0.5,0,0.5\n3,1,0,0\n",
        "1,0,1,0\n2,0.5,0,0.5\n3,0,0,1\n",
        "\"1\" \"2\" \"3\"\n\"1\" 0 1 0\n\"2\" 0.5 0 0.5\n\"3\" 0 0 1\n",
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
    for table in [",to_a,to_b\nto_a,0,1\nto_b,1,0\n", ",from,to,p\nfrom,0,1,0\nto,0,0,1\np,1,0,0\n"]
    {
        assert_eq!(read(table, &[]), table);
    }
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
fn a_table_is_analysed_like_a_spec_without_claims() {
    let report = run("t.csv", WEATHER, &["--format", "json"]).exits(0).json();
    assert_eq!(report["files"][0]["results"][0]["value"], json!(["4/5", "1/5"]));
}

#[test]
fn prism_s_transitions_take_their_names_from_the_states_file() {
    let transitions = "# Transitions (DTMC)\n2 3\n1 0 1 go\n0 0 0.75\n0 1 1/4\n";
    let sandbox = Sandbox::new().file("m.tra", transitions);
    let export = || sandbox.run(&["export", "m.tra"]);
    assert_eq!(export().stdout, ",0,1\n0,0.75,0.25\n1,1,0\n");
    sandbox.write("m.sta", "# States\n(x,b)\n0:(5,true)\n1:(6,false)\n");
    export().exits(0).says("\"(6, false)\",1,0");
    sandbox.write("m.sta", "(x)\n0:(5)\n");
    export().exits(2).says("names 1 states, not 2");
}

#[test]
fn only_titles_or_row_sums_give_a_list_its_direction() {
    let under = |titles: &str| format!("{titles},n\nsun,sun,30\nrain,sun,10\nsun,rain,7\n");
    for titles in ["to,from", "ToRating,FromRating", "RatingTo,RatingFrom", "target_id,source_id"] {
        assert_eq!(read(&under(titles), &["--normalize"]), WEATHER, "{titles}");
    }
    for titles in ["state,lag_state", "next,prev", "total,fromage", "to,state", "nach,von"] {
        run("t.csv", &under(titles), &["--normalize"]).exits(2).says("--columns FROM,TO,VALUE");
        let (to, from) = titles.split_once(',').unwrap();
        for columns in [&format!("{from},{to},n"), "2,1,3"] {
            assert_eq!(read(&under(titles), &["--normalize", "--columns", columns]), WEATHER);
        }
    }
    run("t.txt", "# now before n\na a 3\nb a 1\na b 7\n", &["--normalize"])
        .exits(2)
        .says("--columns");
    // The rows sum to 1 in both directions.
    run("t.csv", "i,j,p\na,b,1\nb,c,1\nc,a,1\n", &[]).exits(2).says("--columns");
}

#[test]
fn one_of_several_columns_of_numbers_is_never_guessed() {
    let table = "from,to,n_total,n\nsun,sun,40,30\nsun,rain,40,10\nrain,sun,7,7\n";
    run("t.csv", table, &["--normalize"]).exits(2).says("which column holds the values");
    assert_eq!(read(table, &["--normalize", "--columns", "from,to,n"]), WEATHER);
    for columns in ["from,to,count", "from,from,n", "1,2,5"] {
        run("t.csv", table, &["--columns", columns]).exits(2).says("`to`, `n_total`, `n`");
    }
    let shares = "from,to,n,share\na,a,1,0.33\na,b,2,0.67\nb,a,1,1\n";
    run("t.csv", shares, &["--normalize"]).exits(2).says("--columns");
}

#[test]
fn the_reading_is_always_printed() {
    run("t.csv", WEATHER, &["-q"]).says("read as a matrix with labels on its rows and columns");
    run("t.csv", "Diary\nnow,before,p\nsun,sun,0.75\nrain,sun,0.25\nsun,rain,1\n", &["export"])
        .says("from `before` to `now`, with values in `p`, as the row sums show; without 1 line");
}

#[test]
fn end_states_stay_put_only_on_request() {
    let chain = ",start,mid,end\nstart,0,1,0\nmid,0,0.5,0.5\nend,0,0,1\n";
    for table in [
        "from,to,n\nstart,mid,3\nmid,end,2\nmid,mid,2\n",
        ",end,mid\nstart,0,3\nmid,2,2\n",
        ",start,mid,end\nstart,0,3,0\nmid,0,2,2\nend,0,0,0\n",
    ] {
        run("t.csv", table, &["--normalize"])
            .exits(2)
            .says("no move leaves `end`")
            .says("--absorbing");
        assert_eq!(read(table, &["--normalize", "--absorbing"]), chain, "{table}");
        run("t.csv", table, &["--normalize", "--absorbing"])
            .says("never entered: `start`; never left: `end`");
    }
}

#[test]
fn other_programs_files_give_the_same_chain() {
    let drn = "// Exported\n@type: DTMC\n@parameters\n\n@nr_states\n2\n@model\nstate 0 [1] init\n\
        \taction 0\n\t\t0 : 3/4\n\t\t1 : 0.25\nstate 1\n\taction 0\n\t\t0 : 1\n";
    for (name, table) in [
        ("storm.tra", "dtmc\n0 0 0.75\n0 1 0.25\n1 0 1\n"),
        ("actions.tra", "2 4\n0 0 0.5 a\n0 0 0.25 b\n0 1 0.25 a\n1 0 1\n"),
        ("storm.drn", drn),
    ] {
        assert_eq!(read_as(name, table, &[]), ",0,1\n0,0.75,0.25\n1,1,0\n", "{name}");
    }
    let market = |kind: &str, body: &str| format!("%%MatrixMarket matrix {kind}\n%\n{body}");
    for (name, table) in [
        ("t.txt", "7.5e-01 2.5e-01\n1 0\n".into()),
        ("t.dat", "0.75\t0.25\n1\t0\n".into()),
        ("t.mtx", market("coordinate real general", "2 2 3\n1 1 7.5E-1\n2 1 1\n1 2 2.5E-1\n")),
        ("t.mtx", market("array real general", "2 2\n0.75\n1\n0.25\n0\n")),
    ] {
        assert_eq!(read_as(name, &table, &[]), ",1,2\n1,0.75,0.25\n2,1,0\n", "{table}");
    }
    for table in [
        market("coordinate integer symmetric", "2 2 2\n1 1 3\n2 1 1\n"),
        market("array integer symmetric", "2 2\n3\n1\n0\n"),
    ] {
        assert_eq!(read_as("t.mtx", &table, &["--normalize"]), ",1,2\n1,0.75,0.25\n2,1,0\n");
    }
}

#[test]
fn a_quoted_label_is_no_comment() {
    let table = ",\"# a\",#b\n\"# a\",0,1\n#b,1,0\n";
    assert_eq!(read(table, &[]), table);
}
