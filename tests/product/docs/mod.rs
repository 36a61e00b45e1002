//! Runs every example in the README, the manual and the explanations of diagnostic codes.
//!
//! A block marked `chain`, `csv` or `tra` must pass, `,fails` must exit 1, `,error` must exit 2,
//! and `chain,part` must parse. A `text,output` block holds lines of the last run's output, in
//! order, where `…` skips some. An `sh,run` block holds one command, which runs on the last example.

use crate::common::{Output, Sandbox, project};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::fs;

struct Block {
    line: usize,
    info: String,
    text: String,
}

fn blocks(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let line = markdown[..range.start].lines().count() + 1;
                open = Some(Block { line, info: info.to_string(), text: String::new() });
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.text += &text),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

/// Whether the wanted lines stand in the output: adjacent, except where `…` parts them.
fn shows(output: &str, wanted: &str) -> bool {
    let filled = |text: &str| -> Vec<String> {
        text.lines().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
    };
    let (output, wanted) = (filled(output), filled(wanted));
    let mut rest = &output[..];
    wanted.split(|line| line == "…").filter(|run| !run.is_empty()).all(|run| {
        let matches =
            |lines: &[String]| lines.iter().zip(run).all(|(line, part)| line.contains(part));
        let found = rest.windows(run.len()).position(matches);
        found.inspect(|start| rest = &rest[start + run.len()..]).is_some()
    })
}

/// The examples of one page, which share a folder.
struct Page {
    sandbox: Sandbox,
    last: Option<Output>,
    /// Everything that the examples printed.
    printed: String,
}

impl Page {
    fn run(&mut self, block: &Block) -> Result<(), String> {
        let (language, mode) = block.info.split_once(',').unwrap_or((&block.info, ""));
        match (language, mode) {
            ("chain", "part") => chaincheck::format(&block.text)
                .map(drop)
                .map_err(|invalid| invalid.diagnostics().remove(0).message),
            ("chain" | "csv" | "tra", "" | "fails" | "error") => {
                let name = format!("example.{language}");
                self.sandbox.write(&name, &block.text);
                self.expect(&[&name], ["", "fails", "error"].iter().position(|&it| it == mode))
            }
            ("sh", "run") => {
                self.expect(&block.text.split_whitespace().skip(1).collect::<Vec<_>>(), Some(0))
            }
            ("text", "output") => {
                let output = self.last.as_ref().ok_or("no example comes before")?.text();
                shows(&output, &block.text).then_some(()).ok_or(format!("it printed:\n{output}"))
            }
            ("chain" | "csv" | "tra", _) => Err(format!("unknown marker `{mode}`")),
            _ => Ok(()),
        }
    }

    fn expect(&mut self, arguments: &[&str], code: Option<usize>) -> Result<(), String> {
        let output = self.last.insert(self.sandbox.run(arguments));
        self.printed += &output.text();
        let as_marked = Some(output.code as usize) == code;
        as_marked.then_some(()).ok_or(format!("exit {}:\n{}", output.code, output.text()))
    }
}

/// What went wrong on a page, and everything that its examples printed.
fn run_page(name: &str, markdown: &str) -> (Vec<String>, String) {
    let mut page = Page { sandbox: Sandbox::new(), last: None, printed: String::new() };
    let run = |block: &Block| Some(format!("{name}:{}: {}", block.line, page.run(block).err()?));
    (blocks(markdown).iter().filter_map(run).collect(), page.printed)
}

#[test]
fn the_manual_s_examples_behave_as_marked() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let run = |path: std::path::PathBuf| {
        run_page(&path.display().to_string(), &fs::read_to_string(&path).unwrap()).0
    };
    let problems: Vec<_> = pages.chain([project("README.md")]).flat_map(run).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

#[test]
fn each_code_s_example_gives_that_code() {
    let (sandbox, mut problems) = (Sandbox::new(), Vec::new());
    for code in sandbox.run(&["explain"]).exits(0).says("table-sum").stdout.lines() {
        let explanation = sandbox.run(&["explain", code]).exits(0).stdout;
        let (found, printed) = run_page(code, &explanation);
        problems.extend(found);
        let is_faulty =
            |block: &Block| block.info.ends_with(",error") || block.info.ends_with(",fails");
        if blocks(&explanation).iter().any(is_faulty) && !printed.contains(code) {
            problems.push(format!("{code}: its example gives another code:\n{printed}"));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

#[test]
fn a_stale_example_is_caught() {
    let page = |marker: &str, output: &str| {
        let markdown = format!("```chain{marker}\nshow 1 + 2\n```\n```text,output\n{output}\n```");
        run_page("page", &markdown).0.len()
    };
    assert_eq!([page("", "= 3"), page("", "= 4"), page(",fails", "= 3")], [0, 1, 1]);
    assert!(shows("a\nb\nc", "a\n…\nc") && !shows("a\nb\nc", "a\nc") && !shows("a\nb", "b\n…\na"));
}
