set_option autoImplicit false
set_option maxRecDepth 100000
set_option maxHeartbeats 4000000
set_option linter.unusedVariables false
set_option linter.unusedSectionVars false

/-! ## Definitions

The states are 0, …, n − 1. To know what is proved, read this part, the chain, and the statements
of its theorems. Lean checks everything else. -/

open Lean.Grind Std in
/-- A linearly ordered field, such as ℚ or ℝ. -/
class OrderedField (𝔽 : Type) extends
    Field 𝔽, LE 𝔽, LT 𝔽, IsLinearOrder 𝔽, LawfulOrderLT 𝔽, OrderedRing 𝔽 where
  [decideLE : DecidableLE 𝔽]
  [decideLT : DecidableLT 𝔽]
  [decideEq : DecidableEq 𝔽]

instance : OrderedField Rat where

section
variable {𝔽 : Type} [OrderedField 𝔽] {n : Nat}

/-- `∑ i, f i` is f 0 + ⋯ + f (n − 1). -/
def total (f : Fin n → 𝔽) : 𝔽 := ((List.finRange n).map f).sum
notation "∑ " i ", " term:67 => total fun i => term

def Stochastic (K : Fin n → Fin n → 𝔽) : Prop :=
  (∀ i j, 0 ≤ K i j) ∧ ∀ i, ∑ j, K i j = 1

def Distribution (π : Fin n → 𝔽) : Prop :=
  (∀ i, 0 ≤ π i) ∧ ∑ i, π i = 1

def Invariant (K : Fin n → Fin n → 𝔽) (π : Fin n → 𝔽) : Prop :=
  ∀ j, ∑ i, π i * K i j = π j

def DetailedBalance (K : Fin n → Fin n → 𝔽) (π : Fin n → 𝔽) : Prop :=
  ∀ i j, π i * K i j = π j * K j i

/-- The vector with these entries. -/
def vector (masses : List 𝔽) (i : Fin n) : 𝔽 := masses.getD i 0

/-- The probability of going to j, from a list of moves (destination, probability). -/
def entry (moves : List (Nat × 𝔽)) (j : Nat) : 𝔽 := ((moves.filter (·.1 == j)).map (·.2)).sum

/-- The matrix whose row i has the i-th list of moves. -/
def matrix (rows : List (List (Nat × 𝔽))) (i j : Fin n) : 𝔽 := entry (rows.getD i []) j

end
