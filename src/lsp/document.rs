//! An open document, and the checks that are running on it.

use super::analysis::{Analysis, Depth};
use super::text::Text;
use crate::limits::{Budget, STACK_BYTES};
use crossbeam_channel::Sender;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long requests wait for a full check before they are answered from names alone.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) struct Document {
    uri: String,
    pub version: i32,
    pub text: Arc<Text>,
    /// The best so far for this text.
    pub analysis: Option<Arc<Analysis>>,
    /// Whether checking this text panicked, so that nothing more is to come.
    pub has_failed: bool,
    changed: Instant,
    budget: Budget,
    /// The text that each depth is at work on. Edits made meanwhile share one later check.
    running: [Option<Arc<Text>>; 2],
}

/// The end of a check. It has no analysis if it panicked.
pub(super) struct Finished {
    pub uri: String,
    text: Arc<Text>,
    depth: Depth,
    analysis: Option<Analysis>,
}

impl Document {
    pub fn new(uri: String, version: i32, text: Text) -> Self {
        let (analysis, has_failed, budget, running) = Default::default();
        let (text, changed) = (Arc::new(text), Instant::now());
        Self { uri, version, text, analysis, has_failed, changed, budget, running }
    }

    pub fn replace(&mut self, version: i32, text: Text) {
        let mut next = Self::new(self.uri.clone(), version, text);
        next.running = std::mem::take(&mut self.running);
        *self = next;
    }

    fn needs(&self, depth: Depth) -> bool {
        let is_done = self.analysis.as_ref().is_some_and(|analysis| analysis.depth >= depth);
        !is_done && !self.has_failed && self.running[depth as usize].is_none()
    }

    /// When to stop waiting for the full check.
    pub fn deadline(&self) -> Option<Instant> {
        self.needs(Depth::Names).then(|| self.changed + PATIENCE)
    }

    pub fn start_checks(&mut self, done: &Sender<Finished>) {
        if self.needs(Depth::Full) {
            self.start(Depth::Full, self.budget.clone(), done.clone());
        }
        if self.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            let nothing = Budget::default();
            nothing.cancel();
            self.start(Depth::Names, nothing, done.clone());
        }
    }

    fn start(&mut self, depth: Depth, budget: Budget, done: Sender<Finished>) {
        let (uri, text) = (self.uri.clone(), Arc::clone(&self.text));
        self.running[depth as usize] = Some(Arc::clone(&text));
        let analyse = {
            let text = Arc::clone(&text);
            move || Analysis::new(super::address::stand_in(), text, depth, &budget)
        };
        in_background(analyse, move |analysis| {
            drop(done.send(Finished { uri, text, depth, analysis }))
        });
    }

    /// Takes the result of a check, and says whether it is news.
    pub fn finish(&mut self, finished: Finished) -> bool {
        self.running[finished.depth as usize].take_if(|text| Arc::ptr_eq(text, &finished.text));
        let is_better = self.analysis.as_ref().is_none_or(|known| known.depth < finished.depth);
        if !Arc::ptr_eq(&self.text, &finished.text) || !is_better {
            return false;
        }
        match finished.analysis {
            Some(analysis) => self.analysis = Some(Arc::new(analysis)),
            None => self.has_failed = true,
        }
        true
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

/// Runs `work` on a new thread and hands on its result, or `None` if it panicked.
pub(super) fn in_background<T>(
    work: impl FnOnce() -> T + Send + 'static,
    then: impl FnOnce(Option<T>) + Send + 'static,
) {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let run = move || then(catch_unwind(AssertUnwindSafe(work)).ok());
    thread.spawn(run).expect("the system can start a thread");
}
