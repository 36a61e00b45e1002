//! Changes a text a word at a time. Changed bytes seldom get past a parser.

use chaincheck::editor::Analysis;
use fastrand::Rng;
use std::sync::LazyLock;

const NUMBERS: &str = "0 1 2 3 7 40 -1 1/2 1/3 0.1 1e-9 1e30 2147483648 9223372036854775807 \
    infinity exp(1) exp(-1/2) sqrt(2)";
const SIGNS: &str = "+ - * / ^ < > <= >= == != .. , ~ =";

/// The keywords and built-ins that an editor offers.
static KNOWN: LazyLock<Vec<String>> = LazyLock::new(|| {
    let offered = Analysis::new("check ", &crate::job()).complete(6).items;
    offered.into_iter().map(|item| item.label).collect()
});

/// Runs of letters and digits, and each other character alone.
fn words(text: &str) -> Vec<&str> {
    let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let runs = text.as_bytes().chunk_by(|one, next| is_inner(one) && is_inner(next));
    runs.map(|run| str::from_utf8(run).expect("the cuts are beside ASCII")).collect()
}

fn changed(text: &str, rng: &mut Rng) -> Option<String> {
    let mut words = words(text);
    let is_name = |word: &&str| word.starts_with(char::is_alphanumeric);
    let is_sign = |word: &&str| SIGNS.split(' ').any(|sign| sign == *word);
    let places = (0..words.len()).filter(|&at| is_name(&words[at]) || is_sign(&words[at]));
    let place = rng.choice(places.collect::<Vec<_>>())?;
    let own = rng.choice(words.iter().copied().filter(is_name).collect::<Vec<_>>())?;
    let mut any = |list: &'static str| rng.choice(list.split(' ').collect::<Vec<_>>());
    let (number, sign) = (any(NUMBERS)?, any(SIGNS)?);
    let (old, known) = (words[place], rng.choice(&*KNOWN)?);
    let new = match rng.u8(..6) {
        _ if is_sign(&old) => sign.into(),
        _ if words.get(place + 1) == Some(&"(") => known.clone(),
        0 => format!("{known}({old})"),
        1 => format!("({old} {sign} {own})"),
        2 | 3 => own.into(),
        _ => number.into(),
    };
    words[place] = &new;
    Some(words.concat())
}

/// For [`libfuzzer_sys::fuzz_mutator`]. One time in four, the fuzzer changes bytes as usual.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| rng.u8(..4) > 0);
    match text.and_then(|text| changed(text, &mut rng)).filter(|new| new.len() <= most) {
        Some(new) => {
            data[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}
