//! Runs the library beside the interpreter, which stays free to run threads and to hear Ctrl-C.

use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pyo3::import_exception!(chaincheck._errors, Error);

const TICK: Duration = Duration::from_millis(50);

pub fn raised(chaincheck::Error { message, help }: chaincheck::Error) -> PyErr {
    Error::new_err(message + &help.map(|help| format!("\n  help: {help}")).unwrap_or_default())
}

/// Waits for `work`, and calls `meanwhile` at each tick. If that or a signal's handler raises, the
/// work is left to end by itself, as a cancelled job may first finish a step that it has paid for.
pub fn apart<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> T + Send + 'static,
    mut meanwhile: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    std::thread::Builder::new()
        .spawn(move || drop(sender.send(chaincheck::with_threads(work, || ()))))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(TICK)) {
            Ok(outcome) => return outcome.map_err(raised),
            Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| meanwhile())?,
            Err(RecvTimeoutError::Disconnected) => {
                let error = chaincheck::Error::new("chaincheck failed on this input");
                return Err(raised(error.help("this is a bug in chaincheck; please report it")));
            }
        }
    }
}

/// Like [`apart`], for work that has no progress to show.
pub fn quietly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    apart(py, work, || Ok(()))
}
