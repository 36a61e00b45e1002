//! Certificates that a release saved, each beside its spec. They must never be written again.

use crate::certificate::{Verified, same_statements, verify, write};
use crate::eval;
use crate::limits::Budget;
use itertools::Itertools;
use std::fs;
use std::path::Path;

pub struct Released {
    pub name: String,
    pub json: Vec<u8>,
    source: String,
}

impl Released {
    pub fn all() -> Vec<Self> {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/unit/proof/fixtures/version_1");
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let specs = paths.filter(|path| path.extension().is_some_and(|end| end == "chain"));
        let read = |path: std::path::PathBuf| Self {
            name: path.file_stem().unwrap().display().to_string(),
            json: fs::read(path.with_extension("cert.json")).unwrap(),
            source: fs::read_to_string(path).unwrap(),
        };
        specs.sorted().map(read).collect()
    }

    pub fn verified(&self) -> Verified {
        verify(self.json.clone(), &Budget::default()).expect(&self.name)
    }
}

#[test]
fn each_opens_whole() {
    for released in Released::all() {
        let (verified, mut again) = (released.verified(), Vec::new());
        write(&verified.log, &verified.goals, &mut again).unwrap();
        let parse = |json: &[u8]| serde_json::from_slice::<serde_json::Value>(json).unwrap();
        assert!(parse(&again) == parse(&released.json), "{}", released.name);
    }
}

#[test]
fn each_is_still_about_its_spec() {
    for released in Released::all() {
        let (options, budget) = (eval::Options::default(), Budget::default());
        let report = eval::check(released.source.as_str().into(), &options, &budget);
        let same = same_statements(&released.verified(), &report.log, &report.goals());
        assert_eq!(same, Ok(()), "{}", released.name);
    }
}
