//! The small commands.

use crate::cli::PROVED;
use crate::common::Sandbox;

#[test]
fn explain_knows_every_stage_and_offers_near_codes() {
    let sandbox = Sandbox::new();
    sandbox.run(&["explain"]).exits(0).says("row-sum").says("not-utf8").says("unbalanced");
    sandbox.run(&["explain", "not-utf8"]).exits(0).says("CSV UTF-8");
    sandbox.run(&["explain", "row_sum"]).exits(2).says("did you mean `row-sum`");
}

#[test]
fn completions_cover_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Sandbox::new().run(&["completions", shell]).exits(0).says("simulate").says("max-states");
    }
}

#[test]
fn fmt_rewrites_only_what_it_can_parse() {
    let (untidy, broken) = ("states   a,b\n", "states   a,b\nkernel K = [[\n");
    let sandbox = Sandbox::new().file("a.chain", untidy).file("b.chain", broken).stdin(untidy);
    sandbox.run(&["fmt", "--check", "a.chain"]).exits(1).says("+states a, b");
    assert_eq!(sandbox.read("a.chain"), untidy);
    assert_eq!(sandbox.run(&["fmt", "-"]).exits(0).stdout, "states a, b\n");

    sandbox.run(&["fmt", "b.chain", "a.chain"]).exits(2).says("b.chain:2");
    assert_eq!([sandbox.read("a.chain"), sandbox.read("b.chain")], ["states a, b\n", broken]);
    assert_eq!(sandbox.run(&["fmt", "--check", "a.chain"]).exits(0).text(), "");
}

#[cfg(unix)]
#[test]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new().file("real.chain", "states   a,b\n");
    let real = sandbox.path("real.chain");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, sandbox.path("link.chain")).unwrap();
    sandbox.run(&["fmt", "link.chain"]).exits(0);
    assert!(sandbox.path("link.chain").is_symlink());
    assert_eq!(sandbox.read("real.chain"), "states a, b\n");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn draw_takes_specs_and_tables() {
    let sandbox = Sandbox::new().file("a.chain", PROVED).file("a.csv", ",x,y\nx,0,1\ny,1,0");
    sandbox.run(&["draw", "a.chain"]).exits(0).says("<svg").says("3/4");
    sandbox.run(&["draw", "a.chain", "--flows"]).exits(0).says("1/6");
    sandbox.run(&["draw", "a.csv", "--format", "dot"]).exits(0).says("digraph");
    sandbox.run(&["draw", "a.chain", "--kernel", "Q"]).exits(2).says("Q");
}

#[test]
fn a_slip_in_a_command_is_named() {
    let sandbox = Sandbox::new().file("a.chain", PROVED);
    sandbox.run(&["check", "a.chain"]).exits(2).says("needs no command");
    sandbox.run(&["verfy", "a.chain"]).exits(2).says("did you mean `chaincheck verify`");
    sandbox.run(&["--color=never", "fmt", "a.chain"]).exits(2).says("before the options");
    sandbox.file("check", PROVED).run(&["check"]).exits(0);
}

#[test]
fn fmt_leaves_a_read_only_file_alone() {
    let sandbox = Sandbox::new().file("a.chain", "show  1\n");
    let mut permissions = sandbox.path("a.chain").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("a.chain"), permissions).unwrap();
    sandbox.run(&["fmt", "a.chain"]).exits(2).says("read-only");
    assert_eq!(sandbox.read("a.chain"), "show  1\n");
}

#[test]
fn draw_marks_a_counterexample_and_is_stopped_by_no_claim() {
    let ring = "states 0..2\nkernel K { 0 -> 1; 1 -> 2; 2 -> 0 }\ntarget pi = uniform\n";
    let draw = |claim: &str| {
        Sandbox::new().stdin([ring, claim].concat()).run(&["draw", "-", "--format=dot"]).exits(0)
    };
    draw("check detailed_balance").says("firebrick").says("The pair 0 ⇄ 1");
    draw("show 1 / 0").says("digraph").never_says("firebrick");
}

/// The repository holds other packages, so `cargo install --git` must be told which to take.
#[test]
fn the_install_line_for_a_git_url_names_the_package() {
    let line = concat!("cargo install --locked --git URL ", env!("CARGO_PKG_NAME"));
    assert!(include_str!("../../../README.md").contains(line));
}
