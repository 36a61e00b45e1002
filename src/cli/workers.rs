//! The threads that do the work, and the main thread's watch over them.

use super::console::{Error, Result};
use crate::derivation::visible;
use crate::limits::{Budget, Limits, STACK_BYTES};
use crossbeam_channel::{RecvTimeoutError, bounded};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadBuilder, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A job that ends sooner than this starts only one thread.
const SOLO: Duration = Duration::from_millis(3);
/// A file that takes longer than this beside others is given up, and checked alone later.
const TRIAL: Duration = Duration::from_millis(60);
const PROGRESS_AFTER: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(20);

/// Runs a job on a pool of threads with deep stacks, while this thread watches its tasks.
pub fn run<T: Send>(job: impl FnOnce(&Monitor) -> Result<T> + Send) -> Result<T> {
    run_under(&Monitor::default(), job)
}

pub fn run_under<T: Send>(
    monitor: &Monitor,
    job: impl FnOnce(&Monitor) -> Result<T> + Send,
) -> Result<T> {
    let mut waiting = Vec::new();
    let keep = |thread| {
        waiting.push(thread);
        Ok(())
    };
    let pool = pool_builder().spawn_handler(keep).build().map_err(cannot_start)?;
    start(waiting.remove(0)).map_err(cannot_start)?;
    let (done, outcome) = bounded(1);
    let finished = pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(done.send(job(monitor))));
        loop {
            match outcome.recv_timeout(if waiting.is_empty() { TICK } else { SOLO }) {
                Err(RecvTimeoutError::Timeout) => monitor.tick(),
                finished => break finished,
            }
            // The threads that did start take the share of any that the system refuses.
            waiting.drain(..).for_each(|thread| drop(start(thread)));
        }
    });
    finished.expect("the scope passes on any panic of the job")
}

/// Gives the global pool deep stacks, for a caller that starts threads of its own.
pub fn start_global() -> Result<()> {
    pool_builder().build_global().map_err(cannot_start)
}

fn pool_builder() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).num_threads(thread_cap().unwrap_or(0))
}

/// Each thread reserves some 100 MB of addresses, which `ulimit -v` counts as memory.
#[cfg(unix)]
fn thread_cap() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    let affordable = usize::try_from(getrlimit(Resource::As).current? / 500_000_000).ok()?;
    Some(affordable.clamp(1, std::thread::available_parallelism().ok()?.get()))
}

#[cfg(not(unix))]
fn thread_cap() -> Option<usize> {
    None
}

fn start(thread: ThreadBuilder) -> std::io::Result<()> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| thread.run()).map(drop)
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot start a thread: {cause}"))
        .help("raise the system's limits on memory and processes")
}

/// The tasks in progress.
#[derive(Default)]
pub struct Monitor {
    tasks: Mutex<Vec<Task>>,
    stopped: AtomicBool,
}

struct Task {
    thread: std::thread::ThreadId,
    budget: Budget,
    started: Instant,
    kind: TaskKind,
}

enum TaskKind {
    Trial { given_up: bool },
    Alone { label: String, bar: Option<ProgressBar> },
}

impl Monitor {
    /// Cancels every task from now on. What they find must then be thrown away.
    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
    }

    pub fn go_on(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::new("the check was cancelled")) } else { Ok(()) }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// Runs a task to its end. On a terminal, its progress shows after a second.
    pub fn alone<T>(&self, label: &str, limits: Limits, task: impl FnOnce(&Budget) -> T) -> T {
        let kind = TaskKind::Alone { label: visible(label).into(), bar: None };
        let (result, kind) = self.watch(kind, limits, task);
        if let TaskKind::Alone { bar: Some(bar), .. } = kind {
            bar.finish_and_clear();
        }
        result
    }

    /// Runs a task beside others. `None` if it proves too heavy for that: the clock decides only
    /// when a task runs, never what it finds.
    pub fn trial<T>(&self, limits: Limits, task: impl FnOnce(&Budget) -> T) -> Option<T> {
        let (result, kind) = self.watch(TaskKind::Trial { given_up: false }, limits, task);
        matches!(kind, TaskKind::Trial { given_up: false }).then_some(result)
    }

    fn watch<T>(
        &self,
        kind: TaskKind,
        limits: Limits,
        task: impl FnOnce(&Budget) -> T,
    ) -> (T, TaskKind) {
        let (thread, budget) = (std::thread::current().id(), Budget::new(limits));
        self.tasks().push(Task { thread, budget: budget.clone(), started: Instant::now(), kind });
        let result = task(&budget);
        let mut tasks = self.tasks();
        let place = tasks.iter().rposition(|task| task.thread == thread).expect("it was pushed");
        (result, tasks.remove(place).kind)
    }

    fn tick(&self) {
        for Task { budget, started, kind, .. } in self.tasks().iter_mut() {
            match kind {
                _ if self.is_stopped() => budget.cancel(),
                TaskKind::Trial { given_up } if started.elapsed() > TRIAL => {
                    *given_up = true;
                    budget.cancel();
                }
                TaskKind::Alone { label, bar } if started.elapsed() > PROGRESS_AFTER => {
                    let new = || progress_bar(label, budget.limits().work, started.elapsed());
                    bar.get_or_insert_with(new).set_position(budget.spent() / 1_000_000);
                }
                _ => {}
            }
        }
    }

    fn tasks(&self) -> MutexGuard<'_, Vec<Task>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Nobody knows how much work is left, so the bar shows how much of the limit is used.
/// It draws only where standard error is a terminal.
fn progress_bar(label: &str, limit: u64, elapsed: Duration) -> ProgressBar {
    let template = "{spinner} {elapsed:>3} [{bar:20}] {percent}% of the work limit  {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(limit).with_style(style.progress_chars("=> "));
    bar.with_message(label.to_owned()).with_elapsed(elapsed)
}
