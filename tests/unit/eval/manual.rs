//! `docs/builtins.md` is written from the table of built-ins.

use crate::eval::BUILTINS;
use itertools::Itertools;
use std::{env, fs};

const HEAD: &str = "# Built-ins

A chapter of [the language](language.md).

`K` and `Q` are kernels, `pi` and `mu` distributions, `s` a state or sequence and `A` a set. `K` and `pi`
may often be [left out](language.md#leaving-out-k-and-pi).
";

#[test]
fn the_page_lists_every_built_in() {
    let mut page = HEAD.to_owned();
    for topic in BUILTINS.chunk_by(|a, b| a.topic == b.topic) {
        page += &format!("\n## {}\n\n| built-in | meaning |\n|---|---|\n", topic[0].topic);
        for builtin in topic {
            page +=
                &format!("| `{}` | {} |\n", builtin.signature, builtin.manual.replace('|', "\\|"));
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), page, "INSTA_UPDATE=always rewrites the page");
    assert!(BUILTINS.iter().map(|builtin| builtin.name).all_unique());
}
