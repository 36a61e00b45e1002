
/-! ## Definitions for rates -/

section
variable {𝔽 : Type} [OrderedField 𝔽] {n : Nat}

def Generator (Q : Fin n → Fin n → 𝔽) : Prop :=
  (∀ i j, i ≠ j → 0 ≤ Q i j) ∧ ∀ i, ∑ j, Q i j = 0

def GlobalBalance (Q : Fin n → Fin n → 𝔽) (π : Fin n → 𝔽) : Prop :=
  ∀ j, ∑ i, π i * Q i j = 0

end

/-! ## Lemmas for rates -/

namespace Sparse
variable {𝔽 : Type} [OrderedField 𝔽] {n : Nat} {rows : List (List (Nat × 𝔽))} {masses : List 𝔽}

theorem generator (size : rows.length = n ∧ rows.all (·.all fun (j, _) => j < n) = true)
    (signs : Each (fun (row, i) => Each (fun (j, rate) => j = i ∨ 0 ≤ rate) row) rows.zipIdx)
    (sums : Each (fun row => (row.map (·.2)).sum = 0) rows) :
    Generator (matrix (n := n) rows) := by
  simp only [List.all_eq_true, decide_eq_true_eq] at size
  have listed (i : Fin n) : rows.getD i [] ∈ rows := by simp [size.1]
  refine ⟨fun i j apart => sum_nonneg fun p found => ?_, fun i => ?_⟩
  · have ⟨move, kept, same⟩ := List.mem_map.mp found
    have ⟨own, to⟩ := List.mem_filter.mp kept
    have placed : (rows.getD i [], i.val) ∈ rows.zipIdx := by
      simp [List.mem_zipIdx_iff_getElem?, size.1]
    have sign : move.1 = i.val ∨ 0 ≤ move.2 := each.mp (each.mp signs _ placed) move own
    exact same ▸ sign.resolve_left fun stays => apart (Fin.ext (stays.symm.trans (eq_of_beq to)))
  · exact (total_entry (size.2 _ (listed i))).trans (each.mp sums _ (listed i))

theorem global_balance (size : rows.length = n ∧ masses.length = n)
    (sums : Each (fun (_, _, inflows) => (inflows.map (·.2)).sum = 0) (ledger rows masses)) :
    GlobalBalance (matrix (n := n) rows) (vector masses) :=
  fun j => (inflow size j).trans (each.mp sums _ (mem_ledger size j))

theorem imbalance (j : Fin n) (size : rows.length = n ∧ masses.length = n)
    (differs : ((under j (flows 0 rows masses)).map (·.2)).sum ≠ 0) :
    ¬ GlobalBalance (matrix (n := n) rows) (vector masses) :=
  fun balance => differs ((inflow size j).symm.trans (balance j))

theorem global_balance_of_balance {Q : Fin n → Fin n → 𝔽} {π : Fin n → 𝔽} (rows : Generator Q)
    (balance : DetailedBalance Q π) : GlobalBalance Q π := fun j => by
  have := rows.2 j
  simp only [balance _ j, total, sum_mul] at this ⊢
  rw [this, Lean.Grind.Semiring.mul_zero]

end Sparse
