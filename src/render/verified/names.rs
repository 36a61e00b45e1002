//! Spells the names in a certificate so that no two can be taken for each other.

use crate::derivation::{Phrase, Sentence, Term, greek};
use crate::proof::Node;
use pest::unicode::{DEFAULT_IGNORABLE_CODE_POINT, XID_CONTINUE};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// A longer name is cut short.
const MOST_CHARACTERS: usize = 200;

/// Things of different kinds are different, even under one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Variable,
    State,
    Builtin,
}

/// The first of several names that look alike is printed as it is, and the others as `name#2`.
#[derive(Default)]
pub struct Names {
    spellings: FxHashMap<(Kind, String), String>,
    /// For each look, the last name with it.
    looks: FxHashMap<String, String>,
    notes: Vec<String>,
}

impl Names {
    /// A stand-in for the name of a step, which [`Names::line`] replaces. No variable has a `#`.
    pub fn define(&mut self, node: Node, name: &str) -> Term {
        let key = format!("#{}", node.0);
        let spelling = self.distinct(&quoted_unless_plain(name));
        self.spellings.insert((Kind::Variable, key.clone()), spelling);
        Term::Symbol(key)
    }

    pub fn line(&mut self, mut sentence: Sentence) -> String {
        for phrase in &mut sentence.0 {
            if let Phrase::Math(term) = phrase {
                self.respell(term);
            }
        }
        sentence.to_string()
    }

    /// What to tell the reader of the numbers that were added to names.
    pub fn notes(self) -> Vec<String> {
        self.notes
    }

    fn spell(&mut self, kind: Kind, name: &mut String) {
        let key = (kind, std::mem::take(name));
        if let Some(spelling) = self.spellings.get(&key) {
            return name.clone_from(spelling);
        }
        // The explainer has put quotes round a state's name that is not a word.
        let is_ready = kind == Kind::Builtin || (kind == Kind::State && key.1.starts_with('"'));
        *name = self.distinct(&if is_ready { key.1.clone() } else { quoted_unless_plain(&key.1) });
        self.spellings.insert(key, name.clone());
    }

    fn distinct(&mut self, name: &str) -> String {
        let shown = |c: char| match DEFAULT_IGNORABLE_CODE_POINT(c) || c == '\u{2800}' {
            true => c.escape_unicode().to_string(),
            false => c.to_string(),
        };
        let name: String = name.chars().map(shown).collect();
        // `pi` is set as π in documents, and so is taken for it.
        let letter = greek(&name).map_or_else(|| name.clone(), String::from);
        let mut earlier = None;
        for look in [look(&name), format!("#{letter}")] {
            earlier = self.looks.insert(look, name.clone()).or(earlier);
        }
        let Some(earlier) = earlier else { return name };
        let numbered = format!("{name}#{}", self.notes.len() + 2);
        self.notes.push(format!("{numbered} has a number to tell it from an earlier {earlier}."));
        numbered
    }

    fn respell(&mut self, term: &mut Term) {
        // A comma between events would be read as "and".
        if let Some((name @ "count", claims @ [_, _, ..])) = term.as_builtin() {
            let counts = claims.iter().map(|claim| Term::word(name).call([claim.clone()]));
            *term = Term::sum(counts).group();
        }
        match term {
            Term::Symbol(name) | Term::Bound(name) => self.spell(Kind::Variable, name),
            Term::Label(name) => self.spell(Kind::State, name),
            // A name that looks like these signs is put in quotes, or is plainly another letter.
            Term::Word(sign) if matches!(&**sign, "ℙ" | "𝔼") => {}
            Term::Word(name) => self.spell(Kind::Builtin, name),
            _ => term.parts_mut().into_iter().for_each(|part| self.respell(part)),
        }
    }
}

/// The same for names that look alike.
fn look(name: &str) -> String {
    unicode_security::skeleton(&name.nfkc().collect::<String>()).collect()
}

/// A name that could be read as notation, such as `Kⁿ` or `a·b`, is put in quotes.
fn quoted_unless_plain(name: &str) -> String {
    let is_letter = |c: char| {
        let looks_like_sign = look(&c.to_string()).contains(|c: char| c.is_ascii_punctuation());
        XID_CONTINUE(c) && c.nfkc().eq([c]) && !looks_like_sign && !matches!(c, '·' | 'Σ' | 'Π')
    };
    let is_plain =
        |c: char| matches!(c, '_' | '\'' | '′') || c.is_ascii_alphanumeric() || is_letter(c);
    let mut name: String = name.chars().take(MOST_CHARACTERS + 1).collect();
    if name.chars().count() > MOST_CHARACTERS {
        name.pop();
        name.push('…');
    }
    if name.chars().all(is_plain) { name } else { format!("{name:?}") }
}
