//! The main thread's watch over the work: it shows progress, and stops what is no longer wanted.

use super::console::Result;
use crate::{Error, Job, Options, visible};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const PROGRESS_AFTER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Monitor {
    task: Mutex<Option<Task>>,
    stopped: AtomicBool,
}

struct Task {
    job: Job,
    label: String,
    started: Instant,
    /// Dropping it clears it.
    bar: Option<ProgressBar>,
}

impl Monitor {
    /// Runs a command on the library's threads, while this thread watches.
    pub fn run<T: Send>(&self, command: impl FnOnce(&Self) -> Result<T> + Send) -> Result<T> {
        crate::with_threads(|| command(self), || self.tick())?
    }

    /// Runs one job. On a terminal, its progress shows after a second.
    pub fn follow<T>(&self, label: &str, options: &Options, work: impl FnOnce(&Job) -> T) -> T {
        let (job, label) = (Job::new(options), visible(label).into());
        *self.task() = Some(Task { job: job.clone(), label, started: Instant::now(), bar: None });
        let result = work(&job);
        *self.task() = None;
        result
    }

    /// Cancels every job from now on.
    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
    }

    /// Fails once jobs are being cancelled, as what they found must then be thrown away.
    pub fn go_on(&self) -> Result<()> {
        if self.stopped.load(SeqCst) { Err(Error::new("the check was cancelled")) } else { Ok(()) }
    }

    fn tick(&self) {
        let Some(Task { job, label, started, bar }) = &mut *self.task() else { return };
        if self.go_on().is_err() {
            job.cancel();
        } else if started.elapsed() > PROGRESS_AFTER {
            let bar = bar.get_or_insert_with(|| progress_bar(label, started.elapsed()));
            bar.set_position((job.progress() * 100.0) as u64);
        }
    }

    fn task(&self) -> MutexGuard<'_, Option<Task>> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Nobody knows how much work is left, so the bar shows how much of the limit is used.
/// It draws only where standard error is a terminal.
fn progress_bar(label: &str, elapsed: Duration) -> ProgressBar {
    let template = "{spinner} {elapsed:>3} [{bar:20}] {percent}% of the work limit  {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(100).with_style(style.progress_chars("=> "));
    bar.with_message(label.to_owned()).with_elapsed(elapsed)
}
