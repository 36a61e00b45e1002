//! Holds the order of the layers, and keeps I/O at the edge.

use std::fs;
use std::path::{Path, PathBuf};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules in the order in which `lib.rs` declares them.
fn layers() -> Vec<String> {
    let lib = fs::read_to_string(source().join("lib.rs")).unwrap();
    let names = lib.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    names.map(String::from).collect()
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

#[test]
fn a_layer_uses_only_those_before_it() {
    let layers = layers();
    assert_eq!(layers[..4], ["limits", "number", "chain", "proof"], "the trusted core comes first");
    for (place, layer) in layers[..layers.len() - 1].iter().enumerate() {
        let mut later: Vec<_> =
            layers[place + 1..].iter().map(|name| format!("crate::{name}")).collect();
        // A grouped import would hide a layer from this test.
        later.push("crate::{".into());
        assert_eq!(mentions(layer, &later), [""; 0]);
    }
}

#[test]
fn only_the_edge_does_input_and_output() {
    let io =
        ["std::fs", "std::env", "std::process", "std::time", "println!", "io::stdin", "io::stdout"];
    for layer in layers().iter().filter(|layer| !["cli", "lsp"].contains(&layer.as_str())) {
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
