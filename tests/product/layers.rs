//! Holds the order of the layers, and keeps I/O at the edge.

use std::fs;
use std::path::{Path, PathBuf};

/// The layers that meet files, terminals and editors.
const EDGES: [&str; 2] = ["lsp", "cli"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules in the order in which `lib.rs` declares them.
fn layers() -> Vec<String> {
    let lib = fs::read_to_string(source().join("lib.rs")).unwrap();
    let names = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    names.filter(|name| *name != "tests").map(String::from).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => {
            vec![path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect()
        }
    }
}

/// Each line of a layer's code that holds one of these texts.
fn mentions(layer: &str, texts: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    for file in files(&source().join(layer)) {
        let code = fs::read_to_string(&file).unwrap();
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let lines = lines.filter(|line| texts.iter().any(|text| line.contains(text)));
        found.extend(lines.map(|line| format!("{}: {}", file.display(), line.trim())));
    }
    found
}

/// The names that follow `crate::` in a layer's code, with their files.
fn imports(layer: &str) -> Vec<(PathBuf, String)> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let mut found = Vec::new();
    for file in files(&source().join(layer)) {
        let code = fs::read_to_string(&file).unwrap();
        let code: String = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
        let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
        let names = paths.filter_map(|path| path.split(is_gap).find(|word| !word.is_empty()));
        found.extend(names.map(|name| (file.clone(), name.to_owned())));
    }
    found
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let layers = layers();
    assert_eq!(layers[..4], ["limits", "number", "chain", "proof"], "the trusted core comes first");
    for (place, layer) in layers.iter().enumerate().filter(|it| !EDGES.contains(&it.1.as_str())) {
        // A type at the crate's root belongs to the interface.
        let is_later = |name: &String| {
            layers[place + 1..].contains(name) || name.starts_with(char::is_uppercase)
        };
        let stray = imports(layer).into_iter().find(|(_, name)| is_later(name));
        assert_eq!(stray, None);
    }
}

#[test]
fn the_edges_use_only_the_public_interface() {
    let inner: Vec<_> = layers().into_iter().take_while(|layer| layer != "editor").collect();
    for edge in EDGES {
        assert_eq!(imports(edge).into_iter().find(|(_, name)| inner.contains(name)), None);
        // The interface opens these fields to the editor services alone.
        let fields = [".report", ".budget", "super::super"];
        assert_eq!(mentions(edge, &fields.map(String::from)), [""; 0]);
    }
}

#[test]
fn only_the_edge_does_input_and_output() {
    let io = [
        "std::fs",
        "std::env",
        "std::process",
        "Instant",
        "SystemTime",
        "println!",
        "io::stdin",
        "io::stdout",
    ];
    for layer in layers().iter().filter(|layer| !EDGES.contains(&layer.as_str())) {
        assert_eq!(mentions(layer, &io.map(String::from)), [""; 0]);
    }
}

#[test]
fn the_trusted_core_has_no_floats_and_no_unsafe_code() {
    for layer in &layers()[..4] {
        assert_eq!(mentions(layer, &["f32", "f64", "unsafe "].map(String::from)), [""; 0]);
    }
}

#[test]
fn the_manual_gives_the_size_of_the_trusted_core() {
    let trusted = layers().into_iter().take(4).flat_map(|layer| files(&source().join(layer)));
    let lines: usize = trusted.map(|file| fs::read_to_string(file).unwrap().lines().count()).sum();
    let manual = fs::read_to_string(source().join("../docs/certificates.md")).unwrap();
    let stated = manual.split_once(" lines with").unwrap().0.rsplit(' ').next().unwrap();
    let stated: usize = stated.replace(',', "").parse().unwrap();
    assert!(stated.abs_diff(lines) <= lines / 50, "the core has {lines} lines");
}
