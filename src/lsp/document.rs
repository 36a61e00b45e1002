//! An open document, and the checks that are running on it.

use super::text::Text;
use crate::editor::Analysis;
use crate::{Job, Options};
use crossbeam_channel::Sender;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long requests wait for a full check before they are answered from names alone.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// Syntax and names, with nothing computed. It stands in while a heavy file is checked.
    Names,
    Full,
}

/// One version of a document, analysed.
pub(super) struct Snapshot {
    /// Editors escape paths each in their own way, so this is never parsed, but only sent back.
    pub uri: String,
    pub text: Arc<Text>,
    pub depth: Depth,
    pub analysis: Analysis,
}

pub(super) struct Document {
    pub version: i32,
    pub text: Arc<Text>,
    /// The best so far for this text.
    pub snapshot: Option<Arc<Snapshot>>,
    changed: Instant,
    job: Job,
    /// The text that each depth is at work on. Edits made meanwhile share one later check.
    running: [Option<Arc<Text>>; 2],
}

impl Document {
    pub fn new(version: i32, text: Text) -> Self {
        let (text, changed, job) = (Arc::new(text), Instant::now(), Job::new(&Options::default()));
        Self { version, text, snapshot: None, changed, job, running: [None, None] }
    }

    pub fn replace(&mut self, version: i32, text: Text) {
        let running = std::mem::take(&mut self.running);
        *self = Self::new(version, text);
        self.running = running;
    }

    fn lacks(&self, depth: Depth) -> bool {
        self.snapshot.as_ref().is_none_or(|known| known.depth < depth)
    }

    fn needs(&self, depth: Depth) -> bool {
        self.lacks(depth) && self.running[depth as usize].is_none()
    }

    /// When to stop waiting for the full check.
    pub fn deadline(&self) -> Option<Instant> {
        self.needs(Depth::Names).then(|| self.changed + PATIENCE)
    }

    pub fn start_checks(&mut self, uri: &str, done: &Sender<Snapshot>) {
        if self.needs(Depth::Full) {
            self.start(uri.into(), Depth::Full, self.job.clone(), done.clone());
        }
        if self.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            let cancelled = Job::new(&Options::default());
            cancelled.cancel();
            self.start(uri.into(), Depth::Names, cancelled, done.clone());
        }
    }

    fn start(&mut self, uri: String, depth: Depth, job: Job, done: Sender<Snapshot>) {
        let text = self.running[depth as usize].insert(self.text.clone()).clone();
        std::thread::spawn(move || {
            let analysis = Analysis::new(text.source(), &job);
            drop(done.send(Snapshot { uri, text, depth, analysis }));
        });
    }

    /// Takes the result of a check, and gives it back if it is news.
    pub fn finish(&mut self, snapshot: Snapshot) -> Option<Arc<Snapshot>> {
        self.running[snapshot.depth as usize].take_if(|text| Arc::ptr_eq(text, &snapshot.text));
        let is_news = Arc::ptr_eq(&self.text, &snapshot.text) && self.lacks(snapshot.depth);
        is_news.then(|| self.snapshot.insert(Arc::new(snapshot)).clone())
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.job.cancel();
    }
}
