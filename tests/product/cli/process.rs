//! Pipes, terminals, stacks, memory and watching.

use crate::cli::{PROVED, REFUTED};
use crate::common::{BINARY, Output, Sandbox, check};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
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

/// A run of `--watch -q`, and the lines that it prints.
struct Watcher {
    _process: Killed,
    lines: mpsc::Receiver<std::io::Result<String>>,
}

impl Watcher {
    fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(BINARY);
        command
            .args(arguments)
            .args(["--watch", "-q"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = Killed(command.spawn().unwrap());
        let (stdout, (sender, lines)) = (process.0.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|l| sender.send(l)));
        Self { _process: process, lines }
    }

    /// All that is printed up to these words.
    fn until(&self, words: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(words) {
            printed += &self.lines.recv_timeout(Duration::from_secs(120)).unwrap().unwrap();
        }
        printed
    }
}

#[test]
fn watch_follows_saves_new_files_links_and_replaced_folders() {
    let sandbox = Sandbox::new().file("up/d/a.chain", "show 10 + 1").file("far/c.chain", "show 0");
    symlink(sandbox.path("far"), sandbox.path("up/d/link")).unwrap();
    let watcher = Watcher::start(&sandbox, &["up/d"]);
    watcher.until("11");
    sandbox.write("up/d/draft", "show 200 + 22");
    std::fs::rename(sandbox.path("up/d/draft"), sandbox.path("up/d/a.chain")).unwrap();
    watcher.until("222");
    sandbox.write("up/d/b.chain", "show 30 + 3");
    watcher.until("33");
    sandbox.write("far/c.chain", "show 40 + 4");
    watcher.until("44");
    std::fs::remove_dir_all(sandbox.path("up")).unwrap();
    watcher.until("1 error");
    sandbox.write("up/d/a.chain", "show 50 + 5");
    watcher.until("55");
    sandbox.write("up/d/a.chain", "show 600 + 66");
    watcher.until("666");
}

#[test]
fn a_save_cancels_a_slow_check_and_nothing_of_it_is_shown() {
    let endless = "let n = 10^6\nshow sum(sum(i mod j for j in 1..n) for i in 1..n)";
    let sandbox = Sandbox::new().file("a", "show 10 + 1").file("b", endless);
    let watcher = Watcher::start(&sandbox, &["a", "b", "--max-work", "1000000000"]);
    watcher.until("11");
    sandbox.write("b", "show 20 + 2");
    assert!(!watcher.until("22").contains("error"));
}

#[test]
fn links_to_folders_are_followed_once() {
    let sandbox = Sandbox::new().file("d/a.chain", PROVED).file("far/b.chain", REFUTED);
    let links =
        [("../far", "x"), ("../far", "y"), (".", "z"), ("gone", "old"), ("gone", ".#a.chain")];
    for (target, name) in links {
        symlink(target, sandbox.path("d").join(name)).unwrap();
    }
    for argument in ["d", "d/**", "d/**/*.chain"] {
        sandbox.run(&[argument]).exits(1).says("1 proved, 1 refuted in 2 files");
    }
    symlink("gone", sandbox.path("d/c.chain")).unwrap();
    sandbox.run(&["d"]).exits(2).says("d/c.chain: there is no such file");
}

#[cfg(target_os = "linux")]
#[test]
fn patterns_match_names_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new().file("d/a.chain", PROVED);
    let odd = sandbox.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::create_dir(&odd).unwrap();
    std::fs::write(odd.join(std::ffi::OsStr::from_bytes(b"\xff.chain")), REFUTED).unwrap();
    for argument in [".", "*/*.chain", "**/*.chain"] {
        sandbox.run(&[argument]).exits(1).says("1 proved, 1 refuted in 2 files");
    }
}

#[test]
fn an_output_replaces_no_input_through_a_link_and_no_pipe() {
    let sandbox = Sandbox::new().file("a.chain", PROVED);
    symlink("a.chain", sandbox.path("a.txt")).unwrap();
    sandbox.run(&["a.chain", "--out", "."]).exits(2).says("one of the files to check");
    assert_eq!(sandbox.read("a.chain"), PROVED);
    assert!(sandbox.command("mkfifo").arg("a.json").status().unwrap().success());
    sandbox.run(&["a.chain", "--format=json", "--out", "."]).exits(2).says("not a plain file");
}

#[test]
fn an_interrupt_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    // Its report takes long to write.
    let spec = "states k in 0..3999\nkernel K { k -> k }\nshow K";
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let sandbox = Sandbox::new().file("a", spec);
        std::fs::create_dir(sandbox.path("out")).unwrap();
        let files = || sandbox.path("out").read_dir().unwrap().map(|it| it.unwrap().file_name());
        let mut command = sandbox.command(BINARY);
        let mut run = Killed(command.args(["a", "--format=json", "--out=out"]).spawn().unwrap());
        while files().next().is_none() {
            assert_eq!(run.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(1));
        }
        // SAFETY: it is our own child, which has not been waited for.
        unsafe { libc::kill(run.0.id() as i32, signal) };
        let ended = run.0.wait().unwrap();
        assert!(ended.signal() == Some(signal) || ended.success());
        assert_eq!(files().find(|name| name != "a.json"), None);
    }
}
