//! The table reader. The length picks the options, and a form feed starts PRISM's list of states.
#![no_main]

use chaincheck::{Source, TableFormat, TableOptions};
use chaincheck_fuzz::{follow_up, job};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, states) = text.split_once('\x0c').map_or((text, None), |(a, b)| (a, Some(b)));
    let columns = ["2", "1", "3"].map(String::from);
    let options = TableOptions {
        normalize: text.len() % 2 == 0,
        transpose: text.len() % 5 == 0,
        absorbing: text.len() % 3 == 0,
        rates: text.len() % 13 == 0,
        observed: text.len() % 11 < 3,
        columns: Some(&columns[text.len() % 2..]).filter(|_| text.len() % 7 == 0),
        format: if states.is_some() { TableFormat::Prism } else { TableFormat::Delimited },
        states: states.filter(|states| !states.is_empty()),
    };
    let check = || follow_up(&job().check(Source::Table(source.into(), options)));
    chaincheck::with_threads(check, || ()).unwrap();
});
