//! Any Unicode text in a form that pdflatex accepts, whatever font encoding the document has.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// Each character, then how amsmath and amssymb spell it.
const SYMBOLS: &str = r"
α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon
φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon
Φ\Phi Ψ\Psi Ω\Omega Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I}
Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N} Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X}
ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ℝ\mathbb{R} ℂ\mathbb{C} ℙ\mathbb{P} 𝔼\mathbb{E} ℓ\ell ℏ\hbar ℵ\aleph
ℜ\Re ℑ\Im ∞\infty ∅\varnothing ∂\partial ∇\nabla ∀\forall ∃\exists ∄\nexists ¬\neg ′\prime
…\ldots ⋯\cdots ⋮\vdots ⋱\ddots ⊤\top ⊥\bot ⟂\perp □\square ■\blacksquare △\triangle ∠\angle √\surd
✓\checkmark ♠\spadesuit ♥\heartsuit ♡\heartsuit ♦\diamondsuit ♢\diamondsuit ♣\clubsuit ♯\sharp ♭\flat
−- ±\pm ∓\mp ×\times ÷\div ⋅\cdot ·\cdot ∗\ast ⋆\star ∘\circ ∙\bullet ∩\cap ∪\cup ⊔\sqcup ∖\setminus
∧\wedge ∨\vee ⊕\oplus ⊗\otimes ⊙\odot †\dagger ⋄\diamond
≠\neq ≤\leq ≥\geq ⩽\leqslant ⩾\geqslant ≪\ll ≫\gg ≮\nless ≯\ngtr ≰\nleq ≱\ngeq ≲\lesssim ≳\gtrsim
≈\approx ∼\sim ≁\nsim ≃\simeq ≅\cong ≍\asymp ≡\equiv ≢\not\equiv ≔:= ≜\triangleq ≐\doteq ∝\propto
≺\prec ≻\succ ⪯\preceq ⪰\succeq ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq
⊊\subsetneq ⊄\not\subset ⊈\nsubseteq ∣\mid ∤\nmid ∥\parallel ⊢\vdash ⊨\models ∴\therefore
→\to ←\leftarrow ↔\leftrightarrow ⇄\rightleftarrows ⇆\leftrightarrows ⇌\rightleftharpoons
↑\uparrow ↓\downarrow ↗\nearrow ↘\searrow ↛\nrightarrow ↦\mapsto ⇝\rightsquigarrow ⇒\Rightarrow
⇐\Leftarrow ⇔\Leftrightarrow ⟶\longrightarrow ⟵\longleftarrow ⟷\longleftrightarrow
⟹\Longrightarrow ⟸\Longleftarrow ⟺\Longleftrightarrow
∑\sum ∏\prod ∫\int ∬\iint ∮\oint ⋃\bigcup ⋂\bigcap ⨁\bigoplus ⨂\bigotimes ⋁\bigvee ⋀\bigwedge
{\lbrace }\rbrace |\vert ‖\Vert ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil \\backslash
ϰ\varkappa 𝛤\varGamma 𝛥\varDelta 𝛩\varTheta 𝛬\varLambda 𝛯\varXi 𝛱\varPi 𝛴\varSigma 𝛶\varUpsilon
𝛷\varPhi 𝛹\varPsi 𝛺\varOmega ℶ\beth ℷ\gimel ℸ\daleth ϝ\digamma Ⅎ\Finv ℘\wp 𝕜\Bbbk ϶\backepsilon
‡\ddagger ∡\measuredangle ∢\sphericalangle ▽\triangledown ◃\triangleleft ▹\triangleright
▲\blacktriangle ▼\blacktriangledown ◀\blacktriangleleft ▶\blacktriangleright ◊\Diamond
⧫\blacklozenge ℧\mho ★\bigstar ╲\diagdown ✠\maltese ╱\diagup Ⓢ\circledS ♮\natural ∐\coprod
⨄\biguplus ⨀\bigodot ⨆\bigsqcup ∭\iiint ⨌\iint\iint ‵\backprime ∁\complement ∵\because ⊛\circledast
⊚\circledcirc ⊝\circleddash ◯\bigcirc ⋋\leftthreetimes ⊳\rhd ⊲\lhd ⋌\rightthreetimes ⋊\rtimes
⋉\ltimes ⨿\amalg ⋓\Cup ⊓\sqcap ⋖\lessdot ⌅\barwedge ⋎\curlyvee ⋏\curlywedge ⊡\boxdot ⋇\divideontimes
⊴\unlhd ⊟\boxminus ∔\dotplus ⊖\ominus ⊵\unrhd ⊞\boxplus ⩞\doublebarwedge ⊎\uplus ⊠\boxtimes
⋒\doublecap ⊻\veebar ⋗\gtrdot ⊺\intercal ≀\wr ⊘\oslash ≖\eqcirc ≶\lessgtr ⌣\smile ⊏\sqsubset
⊑\sqsubseteq ⋘\lll ⊐\sqsupset ⊒\sqsupseteq ≊\approxeq ≂\eqsim ⋐\Subset ⪖\eqslantgtr ⪕\eqslantless
⊸\multimap ⫅\subseteqq ≒\fallingdotseq ∽\backsim ⌢\frown ⪸\succapprox ⋍\backsimeq ≽\succcurlyeq
≬\between ≏\bumpeq ≧\geqq ≿\succsim ≎\Bumpeq ⋑\Supset ≗\circeq ⋙\ggg ⋔\pitchfork ⫆\supseteqq
⪷\precapprox ⪆\gtrapprox ≼\preccurlyeq ⋛\gtreqless ⪌\gtreqqless ≾\precsim ≷\gtrless ≓\risingdotseq
⋞\curlyeqprec ⋟\curlyeqsucc ⊣\dashv ≦\leqq ⊩\Vdash ≑\Doteq ⪅\lessapprox ⊪\Vvdash ⋚\lesseqgtr
⪋\lesseqqgtr ⋈\bowtie ⪊\gnapprox ⊮\nVdash ⪈\gneq ⪹\precnapprox ≩\gneqq ⪵\precneqq ⋧\gnsim ⊁\nsucc
⋨\precnsim ⋡\nsucceq ⪉\lnapprox ⫋\subsetneqq ⪇\lneq ⊉\nsupseteq ⪺\succnapprox ≨\lneqq ⪶\succneqq
⋦\lnsim ⋪\ntriangleleft ⋩\succnsim ∦\nparallel ⋬\ntrianglelefteq ⊋\supsetneq ⊀\nprec
⋫\ntriangleright ⫌\supsetneqq ⋠\npreceq ⋭\ntrianglerighteq ⊬\nvdash ⊭\nvDash ⊯\nVDash
↺\circlearrowleft ↾\restriction ↻\circlearrowright ↶\curvearrowleft ⇋\leftrightharpoons
↷\curvearrowright ↭\leftrightsquigarrow ↣\rightarrowtail ⇠\dashleftarrow ⇚\Lleftarrow
⇁\rightharpoondown ⇢\dashrightarrow ⇀\rightharpoonup ⇓\Downarrow ⇊\downdownarrows ⇉\rightrightarrows
⇃\downharpoonleft ⟼\longmapsto ⇂\downharpoonright ⇛\Rrightarrow ↱\Rsh ↩\hookleftarrow
↫\looparrowleft ↪\hookrightarrow ↬\looparrowright ↙\swarrow ↰\Lsh ↞\twoheadleftarrow
↠\twoheadrightarrow ↚\nleftarrow ⇑\Uparrow ⇍\nLeftarrow ↕\updownarrow ↢\leftarrowtail
↮\nleftrightarrow ⇕\Updownarrow ↽\leftharpoondown ⇎\nLeftrightarrow ↿\upharpoonleft ↼\leftharpoonup
⇇\leftleftarrows ⇏\nRightarrow ⇈\upuparrows ↖\nwarrow ⟮\lgroup ⟯\rgroup ⎰\lmoustache ⎱\rmoustache
𝚤\imath 𝚥\jmath ⅁\Game ≇\ncong ⌜\ulcorner ⌝\urcorner ⌞\llcorner ⌟\lrcorner ⊅\not\supset ∌\not\ni ∷::
≕=: ⩴::= ⩵== ∎\blacksquare ≝\overset{\mathrm{def}}{=} ≟\overset{?}{=} ⫫\perp\hspace{-0.6em}\perp
⟦\lbrack\hspace{-0.15em}\lbrack ⟧\rbrack\hspace{-0.15em}\rbrack ⏜\frown ⏠\frown ⏝\smile ⏡\smile
⎴\sqcap ⎵\sqcup
";

/// Combining marks, each with its accent command.
const ACCENTS: &str = "\u{300}`\u{301}'\u{302}^\u{303}~\u{304}=\u{306}u\u{307}.\u{308}\"\u{30a}r\
    \u{30b}H\u{30c}v\u{323}d\u{327}c\u{331}b";

/// LaTeX has these in the T1 encoding, but not in its default one.
const ONLY_T1: &str = "ÐðÞþĐđŊŋĄąĘęĮįŲųǪǫ«»‹›‚„˛";

/// The command for a character in a formula.
pub(super) fn symbol(c: char) -> Option<&'static str> {
    static TABLE: LazyLock<FxHashMap<char, &str>> = LazyLock::new(|| {
        let entry = |entry: &'static str| entry.chars().next().map(|c| (c, &entry[c.len_utf8()..]));
        SYMBOLS.split_ascii_whitespace().filter_map(entry).collect()
    });
    TABLE.get(&c).copied()
}

/// Text that sets as those very characters.
pub(super) fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.nfc() {
        // Doubled, these would be dashes and quotation marks.
        if "-',".contains(c) && out.ends_with(c) {
            out += "{}";
        }
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
            '\\' => out += "\\textbackslash{}",
            '^' => out += "\\textasciicircum{}",
            '~' => out += "\\textasciitilde{}",
            '<' => out += "\\textless{}",
            '>' => out += "\\textgreater{}",
            '|' => out += "\\textbar{}",
            '`' => out += "\\textasciigrave{}",
            '"' => out += "\\texttt{\\char34}",
            '\u{fe00}'..='\u{fe0f}' | '\u{200b}'..='\u{200d}' => {}
            _ if c.is_whitespace() => out.push(' '),
            _ if c.is_ascii() => out.push(c),
            _ => out += &beyond_ascii(c),
        }
    }
    out
}

fn beyond_ascii(c: char) -> String {
    if ONLY_T1.contains(c) {
        return format!("{{\\fontencoding{{T1}}\\selectfont {c}}}");
    }
    if "…–—‘’“”".contains(c) || (('À'..='ÿ').contains(&c) && c.is_alphabetic()) {
        return c.into();
    }
    (symbol(c).map(|command| format!("\\ensuremath{{{command}}}")))
        .or_else(|| accented(c))
        .or_else(|| raised_or_lowered(c))
        .unwrap_or_else(|| format!("\\chainchar{{{:04X}}}{{{c}}}", c as u32))
}

fn accented(c: char) -> Option<String> {
    let mut parts = std::iter::once(c).nfd();
    let base = match parts.next()? {
        letter if letter.is_ascii_alphabetic() => letter.to_string(),
        letter => {
            let is_greek_stress = parts.eq(['\u{301}']);
            return is_greek_stress
                .then_some(format!("\\ensuremath{{\\acute{{{}}}}}", symbol(letter)?));
        }
    };
    parts.try_fold(base, |letter, mark| {
        let command = ACCENTS.chars().skip_while(|&known| known != mark).nth(1)?;
        Some(format!("\\{command}{{{letter}}}"))
    })
}

fn raised_or_lowered(c: char) -> Option<String> {
    let command = match c {
        '⁰'..='ⁿ' | 'ᵐ' | 'ᵏ' | 'ᵗ' | 'ᵈ' | 'ᵀ' => "textsuperscript",
        '₀'..='ₜ' | 'ᵢ' | 'ⱼ' => "textsubscript",
        _ => return None,
    };
    let plain: String = std::iter::once(c).nfkd().filter(|&plain| plain != c).collect();
    (!plain.is_empty()).then(|| format!("\\{command}{{{}}}", escaped(&plain)))
}
