//! The index that an editor reads.

use crate::eval::Options;
use crate::tests::eval::check_with;
use itertools::Itertools;

#[test]
fn every_use_is_found_even_where_nothing_is_computed() {
    let source = "let p = 1/4\nstates s in {up, \"down\"}\nlet f(p) = if true then p else up\n\
                  kernel K { up -> down: p, up: rest; down -> \"up\": 1/2, down: 1/2 }\n\
                  kernel L { s -> t: 1/0 for t in states }\ncheck L(up, up) == f(p) + missing";
    let index = check_with(source, &Options { index: true, ..Options::default() }).index;
    let symbols = index.symbols.iter().map(|symbol| {
        assert!(
            symbol.uses.iter().all(|used| source[used.range()].trim_matches('"') == symbol.name)
        );
        format!("{:?} {} {}", symbol.kind, symbol.name, symbol.uses.len())
    });
    assert_eq!(
        symbols.sorted().join(", "),
        "Constant p 2, Function f 1, Kernel K 0, Kernel L 1, Local p 1, Local t 1, State down 3, State up 6, StateVariable s 1"
    );
    assert_eq!(index.builtins.iter().map(|used| used.1).collect_vec(), ["true", "rest", "states"]);
    assert_eq!(index.rests.iter().map(|rest| rest.values[0].1.to_string()).collect_vec(), ["3/4"]);
}
