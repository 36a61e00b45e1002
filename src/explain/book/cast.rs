//! The named steps, kernels and chains of a file, which decide how much a symbol must say.

use crate::explain::prelude::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Cast {
    pub named: FxHashMap<String, Node>,
    /// For each step that depends on a path, its [`Op::Process`].
    random: FxHashMap<Node, Node>,
    /// The kernel and the chain that need no index, as each is the only one that is declared.
    only_kernel: Option<Node>,
    only_chain: Option<Node>,
    /// Whether Gibbs updates are made for more than one distribution.
    pub has_several_targets: bool,
}

impl Cast {
    pub fn new(log: LogView) -> Self {
        let mut cast = Self::default();
        let [mut kernels, mut chains, mut targets] = [(); 3].map(|()| FxHashSet::default());
        for node in (0..log.steps().len() as u32).map(Node) {
            let (op, operands) = (log.op(node), log.operands(node));
            match op {
                Op::Define(name) => {
                    cast.named.insert(name.to_string(), node);
                    let is_kernel = matches!(log.op(operands[0]), Op::Kernel | Op::Rates)
                        || log.0.fact(node).is_ok_and(|fact| fact.time().is_some());
                    kernels.extend(is_kernel.then(|| log.definition(node)));
                }
                Op::Gibbs => drop(targets.insert(log.definition(operands[0]))),
                _ => {}
            }
            let mut parts = operands.iter().filter_map(|operand| cast.random.get(operand).copied());
            let random = match op {
                Op::Process => chains.insert(node).then_some(node),
                Op::Probability | Op::PathMean | Op::PathVariance => None,
                _ => parts.next(),
            };
            cast.random.extend(random.map(|chain| (node, chain)));
        }
        cast.only_kernel = kernels.into_iter().exactly_one().ok();
        let is_of_kernel = |&chain: &Node| {
            cast.only_kernel.is_none_or(|only| only == log.definition(log.operands(chain)[0]))
        };
        cast.only_chain = chains.into_iter().exactly_one().ok().filter(is_of_kernel);
        cast.has_several_targets = targets.len() > 1;
        cast
    }

    /// Whether a term names the only kernel or the only chain. Both are then one process.
    pub fn is_only(&self, log: LogView, term: &Term) -> bool {
        let Term::Symbol(name) = term else { return false };
        let step = self.named.get(name).map(|&node| log.definition(node));
        step.is_some() && [self.only_kernel, self.only_chain].contains(&step)
    }

    /// Whether a term names rates, a chain in continuous time, or what depends on such a chain.
    pub fn is_continuous(&self, log: LogView, term: &Term) -> bool {
        if let Some(("reverse" | "stopped", [rates, _])) = term.as_builtin() {
            return self.is_continuous(log, rates);
        }
        let Term::Symbol(name) = term else { return false };
        let moves = self.random(name).map(|process| log.operands(process)[0]);
        moves.or(self.named.get(name).copied()).is_some_and(|node| {
            log.is_rates(node)
                || log.operands(node).first().is_some_and(|&own| *log.op(own) == Op::Rates)
        })
    }

    /// The [`Op::Process`] that a name depends on.
    pub fn random(&self, name: &str) -> Option<Node> {
        self.random.get(self.named.get(name)?).copied()
    }
}
