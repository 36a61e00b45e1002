
/-! ## Lemmas: it is enough to look at the listed moves -/

namespace Sparse
variable {𝔽 : Type} [OrderedField 𝔽] {n : Nat} {α : Type}
  {rows : List (List (Nat × 𝔽))} {masses : List 𝔽}

def Each (p : α → Prop) : List α → Prop
  | [] => True
  | x :: xs => p x ∧ Each p xs

theorem each {p : α → Prop} {xs : List α} : Each p xs ↔ ∀ x ∈ xs, p x := by
  induction xs <;> simp_all [Each]

instance {p : α → Prop} [DecidablePred p] {xs : List α} : Decidable (Each p xs) :=
  decidable_of_iff (xs.all (p ·)) (by simp [each])

theorem sum_append (xs ys : List 𝔽) : (xs ++ ys).sum = xs.sum + ys.sum := by
  induction xs <;> simp only [List.nil_append, List.cons_append, List.sum_cons, List.sum_nil] <;> grind only

theorem sum_mul (c : 𝔽) (f : α → 𝔽) (xs : List α) : (xs.map (c * f ·)).sum = c * (xs.map f).sum := by
  induction xs <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind only

theorem sum_nonneg {xs : List 𝔽} (h : ∀ x ∈ xs, 0 ≤ x) : 0 ≤ xs.sum := by
  induction xs with
  | nil => exact Std.le_refl _
  | cons x xs ih =>
    have ⟨_, rest⟩ := List.forall_mem_cons.mp h
    have := ih rest
    rw [List.sum_cons]; grind only

theorem total_succ (f : Fin (n + 1) → 𝔽) : total f = f 0 + ∑ i, f (Fin.succ i) := by
  simp [total, List.finRange_succ, Function.comp_def]

theorem total_add (f g : Fin n → 𝔽) : ∑ i, (f i + g i) = total f + total g := by
  unfold total
  induction List.finRange n <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind only

theorem total_point (k : Nat) (p : 𝔽) :
    total (fun j : Fin n => if k = j then p else 0) = if k < n then p else 0 := by
  induction n generalizing k with
  | zero => rfl
  | succ n ih =>
    rw [total_succ]
    cases k with
    | zero => have := ih n; simp [Nat.ne_of_gt] at this; simp [this, Lean.Grind.Semiring.add_zero]
    | succ k => simp [ih, Lean.Grind.AddCommMonoid.zero_add]

theorem total_entry {moves : List (Nat × 𝔽)} (h : ∀ move ∈ moves, move.1 < n) :
    total (fun j : Fin n => entry moves j) = (moves.map (·.2)).sum := by
  induction moves with
  | nil => simpa [entry] using total_point (n := n) 0 (0 : 𝔽)
  | cons move moves ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp h
    have split (j : Nat) : entry (move :: moves) j = (if move.1 = j then move.2 else 0) + entry moves j := by
      by_cases same : move.1 = j <;> simp [entry, same, Lean.Grind.AddCommMonoid.zero_add]
    simp [split, total_add, total_point, first, ih rest]

theorem stochastic (size : rows.length = n ∧ rows.all (·.all fun (j, _) => j < n) = true)
    (signs : Each (Each (0 ≤ ·.2)) rows) (sums : Each (fun row => (row.map (·.2)).sum = 1) rows) :
    Stochastic (matrix (n := n) rows) := by
  simp only [each, List.all_eq_true, decide_eq_true_eq] at size signs sums
  have listed (i : Fin n) : rows.getD i [] ∈ rows := by simp [size.1]
  refine ⟨fun i j => sum_nonneg fun p found => ?_, fun i => ?_⟩
  · have ⟨move, kept, same⟩ := List.mem_map.mp found
    exact same ▸ signs _ (listed i) move (List.mem_filter.mp kept).1
  · exact (total_entry (size.2 _ (listed i))).trans (sums _ (listed i))

theorem distribution (size : masses.length = n) (signs : Each (0 ≤ ·) masses) (sum : masses.sum = 1) :
    Distribution (vector (n := n) masses) := by
  refine ⟨fun i => each.mp signs _ (by simp [vector, size]), Eq.trans ?_ sum⟩
  exact congrArg List.sum (List.ext_getElem (by simp [size]) fun i _ h => by simp [vector, h])

/-- A filter on keys, in a form that Lean runs fast. Pairs are taken apart here and below, as Lean
counts in unary with a number that is part of a term with variables. -/
noncomputable def keep (p : Nat → Bool) (xs : List (Nat × α)) : List (Nat × α) :=
  xs.rec [] fun x _ rest => x.rec fun key value => (p key).rec rest ((key, value) :: rest)

theorem keep_eq (p : Nat → Bool) (xs : List (Nat × α)) : keep p xs = xs.filter (p ·.1) := by
  induction xs with
  | nil => rfl
  | cons x xs ih => obtain ⟨key, _⟩ := x; rw [List.filter, ← ih]; unfold keep; cases h : p key <;> simp only [h]

noncomputable def under (key : Nat) (xs : List (Nat × α)) : List α :=
  (keep (Nat.beq · key) xs).map (·.2)

theorem under_eq (key : Nat) (xs : List (Nat × α)) : under key xs = (xs.filter (·.1 == key)).map (·.2) := by
  rw [under, keep_eq]; congr; funext x; exact Bool.eq_iff_iff.mpr (by simp)

/-- `use xs`, with the list worked out first, and so only once. -/
noncomputable def sharing {β : Type} (xs : List α) (use : List α → β) : β :=
  xs.rec (motive := fun _ => (List α → β) → β) (· []) (fun x _ rest use => rest fun xs => use (x :: xs)) use

theorem sharing_eq {β : Type} (xs : List α) (use : List α → β) : sharing xs use = use xs := by
  induction xs generalizing use with
  | nil => rfl
  | cons x xs ih => exact ih _

/-- What is under each of the 2^depth keys from `low` on, found by halving. -/
noncomputable def buckets : (depth low : Nat) → List (Nat × α) → List (List α)
  | 0, low, xs => [under low xs]
  | depth + 1, low, xs => sharing xs fun xs =>
    buckets depth low (keep (Nat.blt · (low + 2 ^ depth)) xs) ++
      buckets depth (low + 2 ^ depth) (keep (Nat.ble (low + 2 ^ depth) ·) xs)

theorem buckets_eq (depth low : Nat) (xs : List (Nat × α)) :
    buckets depth low xs = (List.range' low (2 ^ depth)).map (under · xs) := by
  induction depth generalizing low xs with
  | zero => rfl
  | succ depth ih =>
    rw [buckets, sharing_eq, ih, ih, Nat.pow_succ, Nat.mul_two, ← List.range'_append_1, List.map_append]
    congr 1 <;> refine List.map_congr_left fun key within => ?_ <;>
      rw [List.mem_range'_1] at within <;> rw [under_eq, under_eq, keep_eq, List.filter_filter] <;>
      refine congrArg _ (List.filter_congr fun x _ => ?_) <;> simp <;> omega

/-- Each listed move as (destination, origin, flow), where the first row is that of state k. -/
def flows (k : Nat) (rows : List (List (Nat × 𝔽))) (masses : List 𝔽) : List (Nat × Nat × 𝔽) :=
  ((rows.zip masses).zipIdx k).flatMap fun ((row, mass), i) => row.map fun (j, p) => (j, i, mass * p)

theorem entry_flows (i j k : Nat) : entry (under j (flows k rows masses)) i =
    if k ≤ i then masses.getD (i - k) 0 * entry (rows.getD (i - k) []) j else 0 := by
  induction rows generalizing k masses with
  | nil => simp [flows, under_eq, entry, Lean.Grind.Semiring.mul_zero]
  | cons row rows ih =>
    cases masses with
    | nil => simp [flows, under_eq, entry, Lean.Grind.Semiring.zero_mul]
    | cons mass masses =>
      have split : entry (under j (flows k (row :: rows) (mass :: masses))) i =
          (if k = i then mass * entry row j else 0) + entry (under j (flows (k + 1) rows masses)) i := by
        simp only [flows, under_eq, entry, List.zip_cons_cons, List.zipIdx_cons, List.flatMap_cons,
          List.filter_append, List.map_append, sum_append]
        congr 1
        by_cases same : k = i
        · simp [same, List.filter_map, Function.comp_def, sum_mul]
        · rw [if_neg same, List.filter_eq_nil_iff.mpr]; rfl
          simp only [List.filter_map, List.map_map, List.forall_mem_map]
          exact fun _ _ => mt eq_of_beq same
      rw [split, ih]
      rcases Nat.lt_trichotomy k i with h | h | h
      · rw [if_neg (by omega), if_pos (by omega), if_pos (by omega), show i - k = i - (k + 1) + 1 by omega]
        exact Lean.Grind.AddCommMonoid.zero_add _
      · simp [h, Nat.not_succ_le_self, Lean.Grind.Semiring.add_zero]
      · rw [if_neg (by omega), if_neg (by omega), if_neg (by omega), Lean.Grind.Semiring.add_zero]

/-- The least depth from `depth` on that is enough for so many keys. -/
def enough (keys : Nat) : (tries depth : Nat) → Nat
  | 0, _ => keys
  | tries + 1, depth => bif Nat.ble keys (2 ^ depth) then depth else enough keys tries (depth + 1)

theorem le_enough (keys tries depth : Nat) : keys ≤ 2 ^ enough keys tries depth := by
  induction tries generalizing depth with
  | zero => exact Nat.le_of_lt Nat.lt_two_pow_self
  | succ tries ih => rw [enough]; cases h : Nat.ble keys (2 ^ depth); exact ih _; exact Nat.le_of_ble_eq_true h

/-- For each state: its moves, its mass, and the flows into it with their origins. -/
noncomputable def ledger (rows : List (List (Nat × 𝔽))) (masses : List 𝔽) :=
  rows.zip (masses.zip (buckets (enough rows.length 32 0) 0 (flows 0 rows masses)))

theorem mem_ledger (size : rows.length = n ∧ masses.length = n) (j : Fin n) :
    (rows.getD j [], vector masses j, under j (flows 0 rows masses)) ∈ ledger rows masses := by
  have := le_enough n 32 0
  refine List.mem_iff_getElem.mpr ⟨j, by simp [ledger, buckets_eq, size]; omega, ?_⟩
  simp [ledger, buckets_eq, vector, size]

theorem inflow (size : rows.length = n ∧ masses.length = n) (j : Fin n) :
    ∑ i, vector masses i * matrix rows i j = ((under j (flows 0 rows masses)).map (·.2)).sum := by
  refine .trans ?_ (total_entry (n := n) fun inflow found => ?_)
  · simp only [entry_flows]; rfl
  · simp only [under_eq, flows, List.mem_map, List.mem_filter, List.mem_flatMap] at found
    obtain ⟨_, ⟨⟨_, row, _, _, rfl⟩, _⟩, rfl⟩ := found
    simpa [size] using List.snd_lt_of_mem_zipIdx row

theorem invariant (size : rows.length = n ∧ masses.length = n)
    (sums : Each (fun (_, mass, inflows) => (inflows.map (·.2)).sum = mass) (ledger rows masses)) :
    Invariant (matrix (n := n) rows) (vector masses) :=
  fun j => (inflow size j).trans (each.mp sums _ (mem_ledger size j))

theorem leak (j : Fin n) (size : rows.length = n ∧ masses.length = n)
    (differs : ((under j (flows 0 rows masses)).map (·.2)).sum ≠ vector masses j) :
    ¬ Invariant (matrix (n := n) rows) (vector masses) :=
  fun invariant => differs ((inflow size j).symm.trans (invariant j))

theorem balance (size : rows.length = n ∧ masses.length = n)
    (pairs : Each (fun (row, mass, inflows) =>
      Each (fun (j, _) => mass * (under j row).sum = (under j inflows).sum) row) (ledger rows masses)) :
    DetailedBalance (matrix (n := n) rows) (vector masses) := by
  have either (i j : Fin n) : vector masses i * matrix rows i j = vector masses j * matrix rows j i ∨
      vector masses i * matrix rows i j = 0 := by
    by_cases absent : (rows.getD i []).filter (·.1 == j.val) = []
    · exact .inr (by rw [matrix, entry, absent]; exact Lean.Grind.Semiring.mul_zero _)
    · have ⟨move, found⟩ := List.exists_mem_of_ne_nil _ absent
      have ⟨listed, to⟩ := List.mem_filter.mp found
      have pair : _ * (under move.1 _).sum = (under move.1 _).sum :=
        each.mp (each.mp pairs _ (mem_ledger size i)) move listed
      rw [eq_of_beq to, under_eq j.val, under_eq j.val] at pair
      exact .inl (pair.trans (entry_flows j i 0))
  intro i j
  have := either i j; have := either j i; grind only

theorem pair {m p x : 𝔽} (same : m * p = x) : m * (p + 0) = x + 0 := by
  rwa [Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.add_zero]

theorem one_way {m p : 𝔽} (none : m * p = 0) : m * (p + 0) = 0 := by rwa [Lean.Grind.Semiring.add_zero]

theorem invariant_of_balance {K : Fin n → Fin n → 𝔽} {π : Fin n → 𝔽} (rows : Stochastic K)
    (balance : DetailedBalance K π) : Invariant K π := fun j => by
  have := rows.2 j
  simp only [balance _ j, total, sum_mul] at this ⊢
  rw [this, Lean.Grind.Semiring.mul_one]

end Sparse
