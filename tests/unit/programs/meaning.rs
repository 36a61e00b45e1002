//! What the commands of a program mean, with and without parameters, and families.

use super::passes;

#[test]
fn equal_sets_are_gone_through_in_one_order() {
    passes(
        "states x in 1..3
         kernel K from x {
           draw A in [{3, 1, 2}, {2, 3, 1}, union({3}, without(1..5, 3..5))]
           for a in A { return a }
         }
         check K(2, 1) == 1
         check union({1, 2}, 2..3) == 1..3 and without({{1, 2}, {3}}, {{2, 1}}) == {{3}}",
    );
}

#[test]
fn each_chance_is_tossed_afresh_wherever_it_stands() {
    passes(
        "states x in 0..3
         kernel Binomial from x { return count(chance(1/3) for i in 1..3) }
         kernel Nested from x { return if chance(if chance(1/2) then 1/3 else 1) then 1 else 0 }
         check all(Binomial(0, k) == binomial(3, k) * 2^(3 - k) / 27 for k in states)
         check Nested(2, 1) == 2/3",
    );
}

#[test]
fn a_branch_of_chance_zero_is_never_run() {
    passes(
        "states x in 0..1
         kernel K from x {
           draw j in 0..1 ~ j
           if chance(0) or not chance(1) { return 1 / 0 }
           return 1 / j
         }
         check K(0, 1) == 1",
    );
}

#[test]
fn a_condition_on_a_parameter_splits_into_cases() {
    passes(
        "param p in (0, 1)
         states x in 0..2
         kernel K from x {
           y = if p > 1/2 then 1 else 2
           if chance(p) { return y }
           return 0
         }
         check K(0, 1) + K(0, 2) == p
         check K(0, 1) == (if p > 1/2 then p else 0)
         refute K(0, 2) == p",
    );
}

#[test]
fn a_draw_takes_a_step_of_a_kernel_or_a_member() {
    passes(
        "states x in 0..1, y in 0..1
         target pi(x, y) ~ 1 + x + 2 * y + x * y
         kernel Site(i) = gibbs(pi, i)
         kernel Sweep from s {
           for i in 1..2 { draw s from Site(i)(s) }
           return s
         }
         kernel Again from (x, y) {
           draw (u, v) from Sweep((x, y))
           draw t from Sweep(u, v)
           return t
         }
         check Sweep == Site(1) * Site(2) and Again == Sweep^2",
    );
}

#[test]
fn a_long_sweep_costs_its_states_and_not_its_paths() {
    passes(
        "states k in 0..2
         kernel K from k {
           for i in 1..200 {
             draw step in {0, 1, 2}
             k = (k + step) mod 3
           }
           return k
         }
         check K(0, 1) == 1/3",
    );
}

#[test]
fn a_member_is_checked_only_when_it_is_used() {
    let family = "states x in 0..1\nkernel Flip(p) { x -> 1 - x: p, x: 1 - p }\n";
    passes(&format!("{family}check Flip(1/3)(0, 1) == 1/3 and Flip(1) * Flip(1) == identity"));
    let faulty = crate::check(format!("{family}show Flip(2)"), &Default::default());
    assert_eq!(faulty.status(), crate::Status::Error);
}

#[test]
fn a_failure_calls_a_member_as_the_file_does() {
    let spec = "states a, b
         kernel Flip(p) { a -> b: p, a: rest; b -> a }
         target pi = [1/3, 2/3]
         check detailed_balance(Flip(1/2), pi)";
    let failure = &crate::check(spec, &Default::default()).diagnostics()[0];
    assert_eq!(failure.message, "pi and Flip(1/2) are not in detailed balance");
    assert!(failure.labels.iter().any(|(_, text)| text == "Flip(1/2)(a, b) = 1/2"), "{failure:?}");
    assert!(!format!("{failure:?}").contains('⁄'), "{failure:?}");
}

#[test]
fn members_that_are_spelt_alike_have_names_of_their_own() {
    passes(
        "states x in 0..1
         kernel K(a) { x -> if a == 1 then 1 - x else x }
         kernel L(A) { x -> len(A) mod 2 }
         let K₁ = 2
         check K(1) != K(K₁) and L({1, 2}) == L((1, 2)) and L([[1, 2]]) != L({1, 2})",
    );
}
