//! Pipes, terminals, stacks, memory and watching.

use crate::common::{BINARY, Output, Sandbox, check};
use crate::{PROVED, REFUTED};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_ends_a_simulation() {
    let sandbox = Sandbox::new().file("a", PROVED).file("b", REFUTED);
    let unread = |arguments: &[&str]| {
        let (_, writer) = std::io::pipe().unwrap();
        Output::of(sandbox.command(BINARY).args(arguments).stdout(writer))
    };
    assert_eq!(unread(&["a", "a"]).exits(0).stderr, "");
    assert_eq!(unread(&["a", "b"]).exits(1).stderr, "");
    unread(&["simulate", "a", "--steps", "1000000000000", "--format", "csv"]).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let (sandbox, full) = (Sandbox::new().file("a", PROVED), std::fs::File::create("/dev/full"));
    Output::of(sandbox.command(BINARY).arg("a").stdout(full.unwrap()))
        .exits(2)
        .says("cannot write");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's script"]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let sandbox = Sandbox::new().file("a", REFUTED);
    let on_terminal = |no_color| {
        let mut script = sandbox.command("script");
        script.args(["-qec", &format!("'{BINARY}' a"), "/dev/null"]);
        Output::of(script.env("TERM", "xterm").env("NO_COLOR", no_color)).exits(1)
    };
    on_terminal("").says("\x1b[");
    on_terminal("1").never_says("\x1b[");
}

#[test]
fn the_nesting_limit_fits_every_thread_s_stack() {
    let calls: String = (1..=120).map(|k| format!("let f{k}(x) = f{}(x)\n", k - 1)).collect();
    let rule = "states k in 0..999\nkernel K { k -> f120(k) }\ncheck doubly_stochastic";
    check(&format!("let f0(x) = x\n{calls}{rule}"), &["-q"]).exits(0);
    let nested = |depth| format!("show {}1{}", "abs(".repeat(depth), ")".repeat(depth));
    let sandbox = Sandbox::new().file("deep", nested(125)).file("deeper", nested(20_000));
    sandbox.run(&["deep", "deep", "deep"]).exits(0);
    sandbox.run(&["deeper"]).exits(2).says("256");
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_memory_gives_refusals_and_no_abort() {
    let sandbox = Sandbox::new().file("a", PROVED).file("huge", "states s in {0, 1}^64");
    sandbox
        .run_capped(1_000_000, &["a", "huge", "a"])
        .exits(2)
        .says("--max-states")
        .says("2 proved");
    std::fs::File::create(sandbox.path("vast")).unwrap().set_len(2_000_000_000).unwrap();
    sandbox.run_capped(1_000_000, &["vast"]).exits(2).says("larger than the limit of 600 MB");
    let raised = sandbox.run_capped(1_000_000, &["vast", "--max-memory", "4000"]);
    raised.exits(2).says("more memory than the system's limit");
}

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn watch_checks_again_on_a_save_and_on_a_new_file() {
    let sandbox = Sandbox::new().file("d/a.chain", "show 10 + 1");
    let mut command = sandbox.command(BINARY);
    command.args(["d", "--watch", "-q"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watcher = Killed(command.spawn().unwrap());
    let (stdout, (sender, lines)) = (watcher.0.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|l| sender.send(l)));
    let wait_for = |value: &str| {
        while !lines.recv_timeout(Duration::from_secs(120)).unwrap().unwrap().contains(value) {}
    };
    wait_for("11");
    sandbox.write("d/draft", "show 200 + 22");
    std::fs::rename(sandbox.path("d/draft"), sandbox.path("d/a.chain")).unwrap();
    wait_for("222");
    sandbox.write("d/b.chain", "show 30 + 3");
    wait_for("33");
}

#[test]
fn an_output_replaces_no_input_through_a_link_and_no_pipe() {
    let sandbox = Sandbox::new().file("a.chain", PROVED);
    std::os::unix::fs::symlink("a.chain", sandbox.path("a.txt")).unwrap();
    sandbox.run(&["a.chain", "--out", "."]).exits(2).says("one of the files to check");
    assert_eq!(sandbox.read("a.chain"), PROVED);
    assert!(sandbox.command("mkfifo").arg("a.json").status().unwrap().success());
    sandbox.run(&["a.chain", "--format=json", "--out", "."]).exits(2).says("not a plain file");
}
