//! The table reader. The length picks the options, and a form feed starts PRISM's list of states.
#![no_main]

use chaincheck::{eval, table};
use chaincheck_fuzz::{budget, follow_up};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, states) = text.split_once('\x0c').map_or((text, None), |(a, b)| (a, Some(b)));
    let columns = ["2", "1", "3"].map(String::from);
    let options = table::Options {
        normalize: text.len() % 2 == 0,
        transpose: text.len() % 5 == 0,
        absorbing: text.len() % 3 == 0,
        columns: Some(&columns).filter(|_| text.len() % 7 == 0),
        format: if states.is_some() { table::Format::Prism } else { table::Format::Delimited },
        states: states.filter(|states| !states.is_empty()),
    };
    follow_up(&table::check(source.into(), options, &eval::Options::default(), &budget()));
});
