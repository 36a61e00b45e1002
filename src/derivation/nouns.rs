//! Greek names, and counts with their nouns.

const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε eps ε zeta ζ eta η theta θ iota ι \
    kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω \
    Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω";

/// The Greek letter that a name such as `pi` spells.
pub fn greek(name: &str) -> Option<char> {
    let mut words = GREEK.split(' ');
    words.find(|word| *word == name).filter(|word| word.is_ascii())?;
    words.next()?.chars().next()
}

/// "1 state", "3 classes" or "65,536 entries".
pub fn counted(count: usize, noun: &str) -> String {
    let mut figures = count.to_string();
    if count >= 10_000 {
        (1..figures.len()).rev().skip(2).step_by(3).for_each(|place| figures.insert(place, ','));
    }
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{figures} {stem}ies"),
        None => format!("{figures} {noun}{}", if noun.ends_with('s') { "es" } else { "s" }),
    }
}
