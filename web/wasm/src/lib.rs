//! The playground's side of the library: a request in JSON goes in, and its answer comes out.
//!
//! `web/src/protocol.ts` has the same types. Places are counted in UTF-16 units, as the editor counts.

mod editing;
mod marks;
mod results;

use chaincheck::editor::{Analysis, Utf16};
use chaincheck::{Job, Limits, Options};
use serde::Deserialize;
use serde_json::Value;
use std::cell::RefCell;

/// What a phone has the memory and the patience for.
const LIMITS: Limits =
    Limits { states: 1 << 20, transitions: 1 << 22, bits: 1 << 20, memory: 150, work: 10_000 };

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Outline { text: String },
    Complete { text: String, at: u32 },
    Format { text: String },
    Import(editing::Table),
    Check { spec: Spec },
    Hover { spec: Spec, at: u32 },
    Write { spec: Spec, format: String, hidden: bool },
    Converge { spec: Spec, run: results::Run },
    Sample { spec: Spec, run: results::Run },
}

#[derive(Deserialize, PartialEq)]
struct Spec {
    text: String,
    settings: Vec<(String, String)>,
}

/// A spec with all that was found about it.
struct Checked {
    spec: Spec,
    places: Utf16,
    analysis: Analysis,
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static LAST: RefCell<Option<Checked>> = RefCell::default();
}

/// Makes room for a request of so many bytes, and says where to write it.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

/// Replaces the request by its answer, and says where that is.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> *const u8 {
    MESSAGE.with_borrow_mut(|message| {
        let request = serde_json::from_slice(message).expect("the page sends only known requests");
        *message = answer(request).to_string().into_bytes();
        message.as_ptr()
    })
}

/// The bytes of the answer.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}

fn answer(request: Request) -> Value {
    match request {
        Request::Outline { text } => editing::outline(&text),
        Request::Complete { text, at } => editing::complete(&text, at),
        Request::Format { text } => chaincheck::format(&text).ok().into(),
        Request::Import(table) => editing::import(table),
        Request::Check { spec } => with_checked(spec, results::summary),
        Request::Hover { spec, at } => with_checked(spec, |checked| editing::hover(checked, at)),
        Request::Write { spec, format, hidden } => {
            with_checked(spec, |checked| results::write(checked, &format, hidden))
        }
        Request::Converge { spec, run } => with_checked(spec, |checked| run.converge(checked)),
        Request::Sample { spec, run } => with_checked(spec, |checked| run.sample(checked)),
    }
}

fn job(settings: &[(String, String)]) -> Job {
    Job::new(&Options { settings: settings.to_vec(), limits: LIMITS, ..Options::default() })
}

/// Checks a spec, unless it is the one that was checked last.
fn with_checked(spec: Spec, read: impl FnOnce(&Checked) -> Value) -> Value {
    LAST.with_borrow_mut(|last| {
        last.take_if(|last| last.spec != spec);
        read(last.get_or_insert_with(|| {
            let analysis = Analysis::new(&spec.text, &job(&spec.settings));
            Checked { places: Utf16::new(&spec.text), spec, analysis }
        }))
    })
}
