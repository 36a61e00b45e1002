//! HTML as a student meets it: its links and folds, and how a browser shows and prints it.

use crate::common::{Sandbox, check, project};
use itertools::Itertools;

const SHEET: &str = r#"title "Weather"
states sun, rain
kernel P = [[3/4, 1/4], [1/2, 1/2]]
exercise "The weather follows $P$."
part "Draw it." marks 2
figure P
part "Find the invariant distribution." marks 3
show stationary(P)
title "More"
exercise "Is it irreducible?"
check irreducible(P)
"#;

/// What stands between each `start` and the `end` after it.
fn between<'a>(page: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

fn two_sheets() -> String {
    let folder = Sandbox::new().file("a.chain", SHEET).file("b.chain", SHEET);
    let options =
        ["--format", "html", "--standalone", "--title", "A <b> sheet", "--subtitle", "Week 2"];
    folder.run(&[&["a.chain", "b.chain"][..], &options].concat()).exits(0).stdout
}

#[test]
fn a_handout_opens_with_its_title_and_contents() {
    let page = two_sheets();
    assert!(page.contains("<title>A &lt;b&gt; sheet</title>"));
    assert!(page.contains("<h1>A &lt;b&gt; sheet</h1>\n<p>Week 2</p>"));
    let (head, _) = page.split_once("<h2 id=").unwrap();
    let contents = between(head, "<nav", "</nav>").next().unwrap();
    assert_eq!(
        between(contents, "href=\"#", "\"").join(" "),
        "topic-1 exercise-1.1 topic-1.1 exercise-1.2 topic-2 exercise-2.1 topic-2.1 exercise-2.2"
    );
}

#[test]
fn every_heading_exercise_and_part_has_a_link_of_its_own() {
    let page = two_sheets();
    let (_, body) = page.split_once("</nav>").unwrap();
    let anchors = between(&page, " id=\"", "\"").collect_vec();
    assert!(anchors.iter().all_unique() && anchors.contains(&"exercise-2.1b"));
    assert_eq!(between(body, "href=\"#", "\"").collect_vec(), anchors);
    assert_eq!(between(body, "class=\"marks\">", "<").take(3).join(" "), "[5 marks] [2] [3]");
}

#[test]
fn the_working_folds_and_the_answer_does_not() {
    let page = check(SHEET, &["--format", "html"]).exits(0).stdout;
    let part = between(&page, "id=\"exercise-1b\"", "<h3").next().unwrap();
    let (shown, working) = part.split_once("</details>\n<div class=\"body\">").unwrap();
    assert!(shown.contains("<mfrac><mn>2</mn><mn>3</mn></mfrac>") && working.contains("<math"));
}

#[test]
fn a_declaration_folds_its_proof_and_keeps_its_matrix() {
    let source = "states a, b\nkernel P = [[3/4, 1/4], [1/3, 2/3]]\ncheck 1 == 1";
    let page = check(source, &["--format", "html"]).exits(0).stdout;
    let (shown, folded) = page.split_once("<details>").unwrap();
    assert!(shown.contains("<mtable>") && !shown.contains("sums to") && folded.contains("sums to"));
}

#[test]
fn a_fragment_leaves_the_page_around_it_alone() {
    let page = check(SHEET, &["--format", "html"]).exits(0).stdout;
    let rules = between(&page, "<style>", "</style>").flat_map(str::lines).map(str::trim);
    for rule in rules.filter(|line| line.contains('{') && !line.starts_with('@')) {
        assert!(rule.starts_with(".chaincheck"), "{rule}");
    }
    assert!(!page.contains("prefers-color-scheme") && !page.contains("<nav"));
}

#[cfg(unix)]
mod browser {
    use super::*;
    use crate::common::Output;
    use crate::render::compiled::handout;
    use serde_json::Value;
    use std::os::unix::fs::MetadataExt;

    const STANDALONE: [&str; 3] = ["--format", "html", "--standalone"];

    fn chromium(folder: &Sandbox, page: &str, options: &[&str]) -> Output {
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --allow-file-access-from-files";
        // Chromium refuses to start its sandbox as root.
        let is_root = folder.path(page).metadata().unwrap().uid() == 0;
        let mut chromium = folder.command("chromium");
        chromium
            .args(flags.split_whitespace())
            .args(options)
            .args(is_root.then_some("--no-sandbox"));
        chromium.arg(format!("--user-data-dir={}", folder.path("profile").display()));
        Output::of(chromium.arg(format!("file://{}", folder.path(page).display()))).exits(0)
    }

    /// What `measure.js` finds in `all.html`, in a frame as wide as a phone.
    fn on_a_phone(folder: &Sandbox, text_size: &str, style: &str, options: &[&str]) -> Value {
        let script = include_str!("measure.js");
        let report =
            format!("document.title = JSON.stringify(measure(this, '{text_size}', '{style}'))");
        let frame = format!("<iframe src=\"all.html\" width=\"360\" onload=\"{report}\"></iframe>");
        folder.write("phone.html", format!("<script>{script}</script>{frame}"));
        let dom = chromium(folder, "phone.html", &[options, &["--dump-dom"]].concat()).stdout;
        serde_json::from_str(between(&dom, "<title>", "</title>").next().expect(&dom)).unwrap()
    }

    fn of_specs(specs: &[&str]) -> Sandbox {
        let (folder, paths) =
            (Sandbox::new(), specs.iter().map(|spec| project(spec)).collect_vec());
        let paths = paths.iter().map(|path| path.to_str().unwrap());
        folder
            .write("all.html", folder.run(&paths.chain(STANDALONE).collect_vec()).exits(0).stdout);
        folder
    }

    #[test]
    #[ignore = "needs chromium"]
    fn everything_fits_a_phone_even_with_text_of_twice_the_size() {
        let folder = Sandbox::new();
        handout(&folder, "all.html", &STANDALONE);
        for (text_size, label) in [("100%", 11.0), ("200%", 22.0)] {
            let found = on_a_phone(&folder, text_size, "", &[]);
            for fault in [
                "overflow",
                "wrapped",
                "scripts",
                "scrollingUnseen",
                "hiddenResults",
                "stillFolded",
            ] {
                assert_eq!(found[fault], 0, "{fault} at {text_size}: {found}");
            }
            assert!(["stacked", "named", "opensOne"].iter().all(|it| found[it] == true), "{found}");
            assert!(found["scrolling"] != 0 && found["folded"] != 0, "{found}");
            assert!(found["smallestLabel"].as_f64().unwrap() >= label, "{found}");
        }
    }

    #[test]
    #[ignore = "needs chromium"]
    fn a_topic_takes_a_few_screens_of_a_phone() {
        let found = on_a_phone(&of_specs(&["specs"]), "100%", "", &[]);
        let topics = project("specs").read_dir().unwrap().count() as u64;
        assert!(found["height"].as_u64().unwrap() < 1800 * topics, "{found}");
    }

    #[test]
    #[ignore = "needs chromium"]
    fn arrows_and_words_stand_out_however_the_page_is_coloured() {
        let folder = of_specs(&["specs/three_cycle.chain", "specs/land_of_oz.chain"]);
        let darkened = ":root { background: #111; color: #eee }";
        let (dark, forced) = ("--blink-settings=preferredColorScheme=0", "--force-high-contrast");
        let ways: [(_, &[_]); 4] =
            [("", &[]), ("", &[dark]), (darkened, &[]), ("", &["--force-dark-mode", forced])];
        for (style, options) in ways {
            let found = on_a_phone(&folder, "100%", style, options);
            let is_dark = !style.is_empty() || !options.is_empty();
            assert_eq!(found["paper"].as_f64().unwrap() < 0.1, is_dark, "{options:?}: {found}");
            assert_eq!(found["forced"], options.contains(&forced), "{found}");
            assert!(found["leastContrast"].as_f64().unwrap() >= 4.5, "{options:?}: {found}");
        }
    }

    #[test]
    #[ignore = "needs chromium and pdftotext"]
    fn print_has_the_working_and_no_page_ends_where_a_solution_begins() {
        // Questions of growing length bring the start of a solution to each height on the page.
        let exercise = |n: usize| {
            let question = "Draw the diagram. ".repeat(1 + n * 5 % 37);
            format!("exercise \"{question}\"\nfigure P\n")
        };
        let source = SHEET.to_owned() + &(0..60).map(exercise).join("");
        let folder = Sandbox::new().file("all.html", check(&source, &STANDALONE).exits(0).stdout);
        chromium(&folder, "all.html", &["--no-pdf-header-footer", "--print-to-pdf=all.pdf"]);
        let text =
            Output::of(folder.command("pdftotext").args(["-layout", "all.pdf", "-"])).exits(0);
        let text = text.says("Proof.").never_says("Working").never_says("Contents").stdout;
        let ends =
            text.split('\u{c}').filter_map(|page| page.trim_end().lines().last()).collect_vec();
        assert!(ends.len() > 8);
        assert!(
            !ends.iter().any(|end| end.contains("Solution.") || end.contains("Exercise")),
            "{ends:?}"
        );
    }
}

#[test]
fn decimals_are_drawn_as_decimals() {
    let source = "states a, b\nkernel K = [[0.7, 0.3], [0.25, 0.75]]";
    let folder = Sandbox::new().file("k.chain", source);
    folder.run(&["draw", "k.chain"]).exits(0).says(">0.25</text>").never_says("1/4");
    assert!(crate::render::rendered(source, "html").contains(">0.25</text>"));
}
