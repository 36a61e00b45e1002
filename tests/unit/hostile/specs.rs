//! The worked examples and the specs that use every rule, checked, with their certificates.

use crate::certificate::{self, Goal};
use crate::eval;
use crate::limits::Budget;
use crate::proof::Log;
use crate::tests::project;
use itertools::Itertools;

pub struct Spec {
    pub name: String,
    pub log: Log,
    pub goals: Vec<Goal>,
}

impl Spec {
    pub fn new(name: &str, source: &str) -> Self {
        let report = eval::check(source.into(), &eval::Options::default(), &Budget::default());
        assert_eq!(report.status(), crate::report::Status::Ok, "{name}");
        Self { name: name.into(), goals: report.goals(), log: report.log }
    }

    pub fn all() -> Vec<Self> {
        let folders =
            ["specs", "tests/unit/hostile", "tests/unit/proof/fixtures/version_1"].map(project);
        let entries = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
        let paths = entries.map(|entry| entry.unwrap().path());
        let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "chain"));
        let read = |path: std::path::PathBuf| {
            Self::new(&path.display().to_string(), &std::fs::read_to_string(&path).unwrap())
        };
        paths.sorted().map(read).collect()
    }

    pub fn certificate(&self) -> Vec<u8> {
        let mut json = Vec::new();
        certificate::write(&self.log, &self.goals, &mut json).unwrap();
        json
    }
}

/// A seeded choice of at most so many, or all of them if `ALL_MUTANTS` is set.
pub fn sample<T>(mut items: Vec<T>, most: usize) -> Vec<T> {
    if std::env::var_os("ALL_MUTANTS").is_none() {
        fastrand::Rng::with_seed(9).shuffle(&mut items);
        items.truncate(most);
    }
    items
}
