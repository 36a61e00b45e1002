//! Checks the text of a spec, and confirms its certificate and its written arguments.

use crate::certificate;
use crate::eval::{self, Options};
use crate::explain::{Detail, Explainer};
use crate::limits::Budget;
use crate::proof::Verdict;
use crate::report::{Claim, ItemKind, Report, Show, Status};

pub struct Spec(pub Report);

impl Spec {
    /// Unless the file is invalid, its certificate must verify, and no equation may fail.
    pub fn new(source: &str) -> Self {
        let spec = Self::pinned(source, &[]);
        let (log, goals) = (&spec.0.log, spec.0.goals());
        if spec.0.status() != Status::Error {
            let mut json = Vec::new();
            certificate::write(log, &goals, &mut json).unwrap();
            let verified = certificate::verify(json, &Budget::default());
            let verified = verified.unwrap_or_else(|rejection| panic!("{source}\n{rejection}"));
            assert_eq!(certificate::same_statements(&verified, log, &goals), Ok(()));
            spec.arguments();
        }
        spec
    }

    pub fn pinned(source: &str, values: &[(String, String)]) -> Self {
        let options = Options { settings: values.to_vec(), ..Options::default() };
        Self(eval::check(source.into(), &options, &Budget::default()))
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.0.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Claim(claim) => Some(claim),
            _ => None,
        })
    }

    pub fn shows(&self) -> impl Iterator<Item = &Show> {
        self.0.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Show(show) => Some(show),
            _ => None,
        })
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        self.claims().map(|claim| claim.decision.verdict).collect()
    }

    /// Each shown value, on one line.
    pub fn values(&self) -> Vec<String> {
        let explainer = Explainer::new(&self.0.log, Detail::Normal);
        self.shows().map(|show| explainer.value(show.node).to_string()).collect()
    }

    /// The sentences of every argument, without their formulas' layout.
    pub fn arguments(&self) -> String {
        let mut explainer = Explainer::new(&self.0.log, Detail::Normal);
        let mut steps = Vec::new();
        for item in &self.0.items {
            steps.extend(match &item.kind {
                ItemKind::Claim(it) => explainer.claim(it.node, &it.written, &it.decision).steps,
                ItemKind::Show(it) => explainer.show(it.node, None, &it.written).steps,
                ItemKind::Declaration(it) if let Some(node) = it.node => {
                    explainer.declaration(node, it.written.as_ref()).steps
                }
                _ => continue,
            });
        }
        assert_eq!(explainer.flaws(), [], "{}", self.0.source);
        let line = |step: &crate::derivation::Step| match step {
            crate::derivation::Step::Say(sentence) => Some(sentence.to_string()),
            crate::derivation::Step::Display(formula) => Some(formula.to_string()),
            _ => None,
        };
        steps.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        let messages: Vec<_> = self.0.diagnostics.iter().map(|it| &it.message).collect();
        assert_eq!(self.0.status(), Status::Ok, "{messages:?}");
        self
    }

    /// Some diagnostic has this code, and says this in its message, working or help.
    #[track_caller]
    pub fn reports(&self, code: &str, words: &str) {
        let texts = self.0.diagnostics.iter().filter(|it| it.code.name == code);
        let texts: Vec<_> =
            texts.map(|it| format!("{} {:?} {:?}", it.message, it.help, it.working)).collect();
        assert!(texts.iter().any(|text| text.contains(words)), "{:#?}", self.0.diagnostics);
    }
}
