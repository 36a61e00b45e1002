//! Each thing that an editor can ask for.

use crate::lsp::editor::{Editor, URI, everything, list, text};
use itertools::Itertools;
use serde_json::{Value, json};

const SPEC: &str = r#"## It is up or down.
states "😀 down", up
let p = 1/4
let twice(x) = 2 * x
kernel K {
  "😀 down" -> up: twice(p), "😀 down": rest
  up -> "😀 down": p, "up": 1 - p
}
target π { "😀 down": 1/3, up: 2/3 }
exercise "Is it balanced?"
check detailed_balance
refute invariant
show K("😀 down", up) + p
"#;

fn hover(editor: &mut Editor, place: &str) -> String {
    text(&editor.at("hover", place)["contents"]["value"]).to_owned()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}\nlacks one of {parts:?}");
}

#[test]
fn hints_give_verdicts_and_values() {
    assert_eq!(Editor::open(SPEC).hints(), ["10: ✓ proved", "11: ✗ proved", "12: = 3/4"]);
    let automatic = Editor::open("states 1..2\nkernel K = [[0, 1], [1, 0]]\n").hints();
    assert_has(&automatic.join("\n"), &["1: ", "1/2", "balance"]);
}

#[test]
fn diagnostics_follow_the_typing() {
    let mut editor =
        Editor::checked("states \"😀\", π\r\nkernel K { \"😀\" -> π: 1; π -> π: 1 }\r\n");
    assert_eq!(editor.diagnostics(), [Value::Null; 0]);
    editor.type_at("π: 1| }", " + (");
    assert_eq!(editor.diagnostics().len(), 1);
    editor.type_at("(| }", "oops)");
    let [unknown] = &editor.diagnostics()[..] else { panic!() };
    assert_eq!(editor.slice(&unknown["range"]), "oops");
}

#[test]
fn hover_explains_what_is_under_the_cursor() {
    let mut editor = Editor::checked(SPEC);
    assert_has(&hover(&mut editor, "-> u|p"), &["1/4", "up: 3/4", "π(up) = 2/3"]);
    assert_has(&hover(&mut editor, "re|st"), &["rest = 1/2"]);
    assert_has(&hover(&mut editor, "ch|eck"), &["1/3 · 1/2", "1/6"]);
    assert_has(&hover(&mut editor, "detailed_|balance"), &["detailed_balance(K, pi)"]);
    assert_has(&hover(&mut editor, "twice(|p)"), &["let p = 1/4"]);
    let state = editor.at("hover", "\", u|p)");
    assert_eq!(editor.slice(&state["range"]), "up");
    assert_eq!(editor.at("hover", "It |is"), Value::Null);

    let mut editor = Editor::checked(
        "states x in -1..0, y in {a}\nkernel K { (-1, a) -> (0, a); (0, a) -> (0, a) }",
    );
    assert_has(&hover(&mut editor, "(-|1, a)"), &["K: (", "→ (0, a): 1"]);
}

#[test]
fn hover_shows_the_rows_of_a_countable_kernel() {
    let mut editor = Editor::checked(
        "states k in 0..
kernel K { k -> k + 1: 1/3; k -> k - 1: 2/3 if k > 0; 0 -> 0: rest }
target pi(j) = (1/2)^(j + 1)",
    );
    let first = "K: 0 → 0: 2/3, 1: 1/3";
    assert_has(&hover(&mut editor, "; |0 -> 0"), &[first, "pi(0) = 1/2"]);
    assert_has(&hover(&mut editor, "{ |k"), &[first, "K: k → k − 1: 2/3, k + 1: 1/3, if k ≥ "]);
    assert_has(&hover(&mut editor, "kernel |K"), &["K(0, 1)"]);
    assert_has(&hover(&mut editor, "re|st"), &["rest"]);
}

fn completions(editor: &mut Editor, place: &str) -> Vec<String> {
    let inserted = |item: &Value| text(item.get("insertText").unwrap_or(&item["label"])).to_owned();
    list(&editor.at("completion", place)["items"]).iter().map(inserted).collect()
}

#[test]
fn completion_offers_what_is_in_scope() {
    let mut editor = Editor::checked(&format!("{SPEC}check invariant(\nke"));
    let offers = |editor: &mut Editor, place, word: &str| {
        completions(editor, place).contains(&word.to_owned())
    };
    for word in ["K", "π", "\"😀 down\"", "stationary"] {
        assert!(offers(&mut editor, "invariant(|", word), "{word}");
    }
    assert!(offers(&mut editor, "2 * |x", "x") && !offers(&mut editor, "1 - |p", "x"));
    assert!(!offers(&mut editor, "2 * |x", "K"));
    assert!(offers(&mut editor, "ref|ute", "refute") && !offers(&mut editor, "ref|ute", "K"));
    assert_eq!(completions(&mut editor, "It is u|p"), [""; 0]);
}

#[test]
fn definitions_and_references() {
    let mut editor = Editor::checked(SPEC);
    assert_eq!(editor.at("definition", "up) + |p")["range"]["start"], editor.position("let |p"));
    assert_eq!(
        editor.at("definition", "\"u|p\"")["range"]["start"],
        editor.position("down\", |up")
    );
    let params = json!({ "position": editor.position("let |p"), "context": { "includeDeclaration": false } });
    assert_eq!(list(&editor.about("references", params).unwrap()).len(), 4);
}

fn rename(editor: &mut Editor, place: &str, name: &str) -> Result<(), String> {
    let params = json!({ "position": editor.position(place), "newName": name });
    let edit = editor.about("rename", params).map_err(|error| error.message)?;
    editor.apply(&edit["changes"][URI]);
    Ok(())
}

#[test]
fn renaming_keeps_the_meaning() {
    let spec = format!("{SPEC}## `=π(up) * p`\n");
    let mut editor = Editor::checked(&spec);
    let hints = editor.hints();
    assert_eq!(editor.at("prepareRename", "\"u|p\"")["placeholder"], "up");
    rename(&mut editor, "-> |up", "in").unwrap();
    rename(&mut editor, "\"😀| down\"", "down").unwrap();
    rename(&mut editor, "let |p", "λ").unwrap();
    rename(&mut editor, "2 * |x", "K").unwrap();
    assert_has(
        &editor.text,
        &["\"in\" -> down: λ, \"in\": 1 - λ", "`=π(\"in\") * λ`", "twice(K) = 2 * K"],
    );
    assert_eq!(editor.hints(), hints);
}

#[test]
fn a_rename_that_could_change_the_meaning_is_refused() {
    let mut editor = Editor::checked(SPEC);
    for (name, reason) in [
        ("K", "already"),
        ("x", "already"),
        ("rest", "already"),
        ("a b", "cannot"),
        ("if", "cannot"),
    ] {
        assert_has(&rename(&mut editor, "let |p", name).unwrap_err(), &[reason]);
    }
    editor.type_at("1 - |p", "2");
    assert_has(&rename(&mut editor, "let |p", "q").unwrap_err(), &["errors first"]);
}

#[test]
fn the_outline_nests_solutions_under_their_exercise() {
    let outline = Editor::checked(SPEC).about("documentSymbol", json!({})).unwrap();
    let names = |symbols| list(symbols).iter().map(|symbol| text(&symbol["name"])).join(" | ");
    assert_eq!(
        names(&outline),
        r#"states "😀 down", up | p | twice | K | π | exercise "Is it balanced?""#
    );
    assert_eq!(
        names(&outline[5]["children"]),
        r#"check detailed_balance | refute invariant | show K("😀 down", up) + p"#
    );
}

#[test]
fn the_outline_nests_parts() {
    let spec = "exercise \"E\"\nhide let n = 1\npart \"A\"\nsolution\nshow n\npart \"B\"\nshow 2\n";
    let outline = Editor::checked(spec).about("documentSymbol", json!({})).unwrap();
    let names = |symbols| list(symbols).iter().map(|symbol| text(&symbol["name"])).join(" | ");
    assert_eq!(names(&outline[0]["children"]), r#"n | part "A" | part "B""#);
    assert_eq!(names(&outline[0]["children"][1]["children"]), "show n");
    assert_eq!(outline[0]["range"]["end"]["line"], 6);
}

#[test]
fn formatting_leaves_faulty_text_alone() {
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    let mut editor = Editor::checked("let π=1\r\ncheck π==1");
    let edits = editor.about("formatting", options.clone()).unwrap();
    editor.apply(&edits);
    assert_eq!(editor.text, "let π = 1\r\ncheck π == 1\r\n");
    editor.type_at("= |1", "  (");
    assert_eq!(editor.about("formatting", options).unwrap(), json!([]));
}

fn colours(editor: &mut Editor) -> String {
    let tokens = editor.about("semanticTokens/full", json!({})).unwrap();
    let (mut line, mut column) = (0, 0);
    let numbers = list(&tokens["data"]).iter().map(|number| number.as_u64().unwrap());
    let mut described = numbers.tuples().map(|(down, right, length, colour, _)| {
        (line, column) = (line + down, if down == 0 { column + right } else { right });
        let [start, end] =
            [column, column + length].map(|at| json!({ "line": line, "character": at }));
        let colour = text(&editor.legend[colour as usize]);
        format!("{}={colour}", editor.slice(&json!({ "start": start, "end": end })))
    });
    described.join(" ")
}

#[test]
fn questions_have_colours_hover_and_completion() {
    let mut editor = Editor::checked(
        "states from, to\nchain X = identity from from\nlet T = hit(X, to)\nshow expect(T given X[0] == from)\n",
    );
    let parts = ["chain=keyword", "from=keyword from=enumMember", "given=keyword"];
    assert_has(&colours(&mut editor), &parts);
    assert_has(&hover(&mut editor, "exp|ect"), &["expect(value given condition)"]);
    assert_has(&hover(&mut editor, "hit(|X"), &["chain X = identity from from"]);
    assert_has(&hover(&mut editor, "expect(|T"), &["let T = hit(X, to)"]);
    assert_has(&completions(&mut editor, "expect(|T").join(" "), &["next_hit", "probability", "X"]);
    assert!(completions(&mut editor, "sh|ow").contains(&"chain".into()));
}

#[test]
fn colours_tell_names_apart() {
    let mut editor =
        Editor::checked("states \"😀\", check\nkernel K { s -> check for s in states } # all");
    assert_eq!(
        colours(&mut editor),
        "states=keyword \"😀\"=enumMember check=enumMember kernel=keyword K=class s=parameter \
         ->=operator check=enumMember for=keyword s=parameter in=keyword states=variable # all=comment"
    );
}

#[test]
fn quick_fixes_repair_the_file() {
    for (faulty, repaired) in [
        ("check 1/2 + 1/2 = 1", "== 1"),
        ("states 1..3\nkernel K = [[0.33, 0.33, 0.33], [1, 0, 0], [1, 0, 0]]", "[1/3, 1/3, 1/3]"),
        ("states sunny, rainy\nkernel K { sunny -> rainy; rainy -> suny }", "-> sunny"),
        ("states a, b\nkernel K = [[0.9, 0.5], [0.1, 0.5]]", "0.9"),
        (
            "states a, b\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\ntarget pi = [4/5, 1/5]\ncheck invariant",
            "2/3",
        ),
    ] {
        let mut editor = Editor::checked(faulty);
        let params = json!({ "range": everything(), "context": { "diagnostics": [] } });
        let actions = editor.about("codeAction", params).unwrap();
        assert!(!list(&actions).is_empty(), "{faulty}");
        editor.apply(&actions[0]["edit"]["changes"][URI]);
        assert_has(&editor.text, &[repaired]);
        assert!(
            editor.diagnostics().iter().all(|finding| finding["severity"] != 1),
            "{}",
            editor.text
        );
    }
}

#[test]
fn programs_have_colours_completion_and_names() {
    let mut editor = Editor::checked(
        "states k reachable from 0\nkernel K from k {\n  draw = 1\n  draw step in {0, draw}\n  step = k + step\n  return step mod 3\n}\n",
    );
    let parts = ["reachable=keyword from=keyword", "draw=keyword step=", "return=keyword"];
    assert_has(&colours(&mut editor), &parts);
    assert_eq!(colours(&mut editor).matches("draw=keyword").count(), 1);
    assert_has(&completions(&mut editor, "ret|urn").join(" "), &["while", "step", "chance"]);
    assert!(!completions(&mut editor, "k + |step").contains(&"while".into()));
    rename(&mut editor, "return st|ep", "move").unwrap();
    assert_has(&hover(&mut editor, "return mo|ve"), &["draw move in {0, draw}"]);
    assert_eq!(editor.diagnostics(), [Value::Null; 0]);
}
