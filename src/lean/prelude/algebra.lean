
/-! ## Definitions for chains with parameters -/

attribute [instance_reducible, instance 50] OrderedField.decideLE OrderedField.decideLT OrderedField.decideEq

-- Exponents are natural numbers.
macro_rules | `($x ^ $k:num) => `(rightact% HPow.hPow $x ($k : Nat))

section
variable {𝔽 : Type} [OrderedField 𝔽] {x y a b c d e f : 𝔽}

def lesser (x y : 𝔽) : 𝔽 := if x ≤ y then x else y
def greater (x y : 𝔽) : 𝔽 := if y ≤ x then x else y

/-! ## Lemmas: signs and fractions -/

/-- Whether a number may be negative, zero and positive. -/
structure Signs where
  (neg zero pos : Bool)

namespace Signs
def within (s t : Signs) : Bool := (!s.neg || t.neg) && (!s.zero || t.zero) && (!s.pos || t.pos)
def meet (s t : Signs) : Signs := ⟨s.neg && t.neg, s.zero && t.zero, s.pos && t.pos⟩
def join (s t : Signs) : Signs := ⟨s.neg || t.neg, s.zero || t.zero, s.pos || t.pos⟩
def add (s t : Signs) : Signs :=
  ⟨s.neg && (t.neg || t.zero || t.pos) || t.neg && (s.zero || s.pos),
    s.zero && t.zero || s.neg && t.pos || s.pos && t.neg,
    s.pos && (t.neg || t.zero || t.pos) || t.pos && (s.zero || s.neg)⟩
def mul (s t : Signs) : Signs :=
  ⟨s.neg && t.pos || s.pos && t.neg,
    s.zero && (t.neg || t.zero || t.pos) || t.zero && (s.neg || s.pos),
    s.neg && t.neg || s.pos && t.pos⟩
end Signs

inductive Sign (s : Signs) (x : 𝔽) : Prop
  | negative (allowed : s.neg) (h : x < 0)
  | zero (allowed : s.zero) (h : x = 0)
  | positive (allowed : s.pos) (h : 0 < x)

namespace Sign
open Lean.Grind OrderedRing
variable {s t u : Signs}

theorem iff : Sign s x ↔ s.neg ∧ x < 0 ∨ s.zero ∧ x = 0 ∨ s.pos ∧ 0 < x :=
  ⟨fun h => by cases h <;> simp [*],
    fun | .inl ⟨k, h⟩ => negative k h | .inr (.inl ⟨k, h⟩) => zero k h | .inr (.inr ⟨k, h⟩) => positive k h⟩

theorem any (x : 𝔽) : Sign ⟨true, true, true⟩ x := by simpa [iff] using LinearOrder.trichotomy x 0
theorem lt : x < y ↔ Sign ⟨true, false, false⟩ (x - y) := by rw [iff]; grind only
theorem le : x ≤ y ↔ Sign ⟨true, true, false⟩ (x - y) := by rw [iff]; grind only
theorem eq : x = y ↔ Sign ⟨false, true, false⟩ (x - y) := by rw [iff]; grind only
theorem ne : x ≠ y ↔ Sign ⟨true, false, true⟩ (x - y) := by rw [iff]; grind only
theorem ge : x ≥ y ↔ Sign ⟨false, true, true⟩ (x - y) := by rw [iff]; grind only
theorem gt : x > y ↔ Sign ⟨false, false, true⟩ (x - y) := by rw [iff]; grind only

theorem widen (h : Sign s x) (t : Signs) (only : s.within t := by decide) : Sign t x := by
  cases h <;> simp_all [iff, Signs.within]

theorem as (h : Sign s x) (y : 𝔽) (same : x = y := by grind only) : Sign s y := same ▸ h

theorem nonneg (h : Sign ⟨false, true, true⟩ x) : 0 ≤ x := by rw [iff] at h; grind only
theorem nonzero (h : Sign ⟨true, false, true⟩ x) : x ≠ 0 := by rw [iff] at h; grind only

theorem both (h : Sign s x) (k : Sign t x) : Sign (s.meet t) x := by
  cases h <;> cases k <;> simp only [iff, Signs.meet] <;> grind only

theorem split (c : 𝔽) (u : Signs) (yes : Sign u c → Sign s x) (no : Sign ⟨!u.neg, !u.zero, !u.pos⟩ c → Sign t x) :
    Sign (s.join t) x := by
  have side : Sign u c ∨ Sign ⟨!u.neg, !u.zero, !u.pos⟩ c := by
    rcases u with ⟨_ | _, _ | _, _ | _⟩ <;> cases any c <;> simp [iff, *]
  rcases side.imp yes no with h | h <;> cases h <;> simp [iff, Signs.join, *]

theorem add (h : Sign s x) (k : Sign t y) : Sign (s.add t) (x + y) := by
  rcases h with ⟨h, p⟩ | ⟨h, p⟩ | ⟨h, p⟩ <;> rcases k with ⟨k, q⟩ | ⟨k, q⟩ | ⟨k, q⟩ <;>
    simp [iff, Signs.add, h, k] <;> clear h k <;> grind only

theorem mul (h : Sign s x) (k : Sign t y) : Sign (s.mul t) (x * y) := by
  rcases h with ⟨h, p⟩ | ⟨h, p⟩ | ⟨h, p⟩ <;> rcases k with ⟨k, q⟩ | ⟨k, q⟩ | ⟨k, q⟩
  · exact positive (by simp [Signs.mul, h, k]) (mul_pos_of_neg_of_neg p q)
  · exact zero (by simp [Signs.mul, h, k]) (by rw [q, Semiring.mul_zero])
  · exact negative (by simp [Signs.mul, h, k]) (mul_neg_of_neg_of_pos p q)
  iterate 3 exact zero (by simp [Signs.mul, h, k]) (by rw [p, Semiring.zero_mul])
  · exact negative (by simp [Signs.mul, h, k]) (mul_neg_of_pos_of_neg p q)
  · exact zero (by simp [Signs.mul, h, k]) (by rw [q, Semiring.mul_zero])
  · exact positive (by simp [Signs.mul, h, k]) (mul_pos p q)

theorem square (h : Sign s x) : Sign ⟨false, s.zero, s.neg || s.pos⟩ (x * x) :=
  match h with
  | negative h p => positive (by simp [h]) (mul_pos_of_neg_of_neg p p)
  | zero h p => zero h (by rw [p, Semiring.mul_zero])
  | positive h p => positive (by simp [h]) (mul_pos p p)

theorem neg (h : Sign s x) : Sign ⟨s.pos, s.zero, s.neg⟩ (-x) :=
  match h with
  | negative h p => positive h (by grind only)
  | zero h p => zero h (by grind only)
  | positive h p => negative h (by grind only)

theorem nat (𝔽 : Type) [OrderedField 𝔽] : (k : Nat) → Sign ⟨false, k == 0, k != 0⟩ (OfNat.ofNat k : 𝔽)
  | 0 => zero rfl rfl
  | k + 1 => positive rfl (by rw [Semiring.ofNat_eq_natCast (k + 1)]; exact pos_natCast_of_pos _ k.succ_pos)

theorem lesser_left (h : Sign ⟨true, true, false⟩ (x - y)) : lesser x y = x := if_pos (le.mpr h)
theorem greater_left (h : Sign ⟨false, true, true⟩ (x - y)) : greater x y = x := if_pos (ge.mpr h)
theorem lesser_right (h : Sign ⟨false, true, true⟩ (x - y)) : lesser x y = y := by
  have := ge.mpr h; unfold lesser; grind only
theorem greater_right (h : Sign ⟨true, true, false⟩ (x - y)) : greater x y = y := by
  have := le.mpr h; unfold greater; grind only

theorem excluded {p : Prop} (means : p ↔ Sign s x) (h : Sign ⟨!s.neg, !s.zero, !s.pos⟩ x) : ¬ p :=
  fun k => by cases (means.mp k).both h <;> simp_all [Signs.meet]

end Sign

/-- x is a/b, and b is not 0. -/
def Fraction (x a b : 𝔽) : Prop := b ≠ 0 ∧ x * b = a

namespace Fraction
open Lean.Grind
variable {s t : Signs}

theorem mul_ne (h : b ≠ 0) (k : d ≠ 0) : b * d ≠ 0 := fun zero => (Field.of_mul_eq_zero zero).elim h k

theorem whole (x : 𝔽) : Fraction x x 1 := ⟨Field.zero_ne_one.symm, Semiring.mul_one x⟩

theorem quotient (a : 𝔽) (h : b ≠ 0) : Fraction (a / b) a b := ⟨h, Field.div_mul_cancel h⟩

theorem solved (x a : 𝔽) (h : b ≠ 0) (zero : Sign ⟨false, true, false⟩ c) (same : c = x * b - a := by grind only) :
    Fraction x a b := ⟨h, Sign.eq.mpr (same ▸ zero)⟩

theorem as (h : Fraction x a b) (y : 𝔽) (same : y = x := by grind only) : Fraction y a b := same ▸ h

theorem add : Fraction x a b → Fraction y c d → Fraction (x + y) (a * d + c * b) (b * d)
  | ⟨h, p⟩, ⟨k, q⟩ => ⟨mul_ne h k, by subst p q; grind only⟩

theorem sub : Fraction x a b → Fraction y c d → Fraction (x - y) (a * d - c * b) (b * d)
  | ⟨h, p⟩, ⟨k, q⟩ => ⟨mul_ne h k, by subst p q; grind only⟩

theorem mul : Fraction x a b → Fraction y c d → Fraction (x * y) (a * c) (b * d)
  | ⟨h, p⟩, ⟨k, q⟩ => ⟨mul_ne h k, by subst p q; grind only⟩

theorem nested : Fraction x a b → Fraction a c d → Fraction b e f → Fraction x (c * f) (d * e)
  | ⟨h, p⟩, ⟨k, q⟩, ⟨l, r⟩ => ⟨mul_ne k (r ▸ mul_ne h l), by subst p q r; grind only⟩

theorem cancel (h : Fraction x a b) (g c d : 𝔽) (above : a = c * g := by grind only)
    (below : b = d * g := by grind only) : Fraction x c d := by
  have ⟨h, p⟩ := h
  have := Field.of_mul_eq_zero (a := x * d - c) (b := g) (by grind only)
  constructor <;> grind only

theorem sign (h : Fraction x a b) (above : Sign s a) (below : Sign t b) :
    Sign (s.mul ⟨t.neg, false, t.pos⟩) x := by
  have inverse : Sign ⟨t.neg, false, t.pos⟩ b⁻¹ := match below with
    | .negative k p => .negative k (Field.IsOrdered.inv_neg_iff.mpr p)
    | .zero _ p => (h.1 p).elim
    | .positive k p => .positive k (Field.IsOrdered.inv_pos_iff.mpr p)
  exact (above.mul inverse).as x (by rw [← h.2, Semiring.mul_assoc, Field.mul_inv_cancel h.1, Semiring.mul_one])

theorem absurd (_ : Fraction x a b) (none : Sign ⟨false, false, false⟩ y) : Sign ⟨false, false, false⟩ x := by
  simp [Sign.iff] at none

theorem numerator (h : Fraction x a b) (whole : Sign s x) (below : Sign t b) : Sign (s.mul t) a :=
  h.2 ▸ whole.mul below

end Fraction

theorem Sign.divide {s t : Signs} (h : Sign s a) (k : Sign t b) (x : 𝔽) (same : x * b = a := by grind only)
    (only : t.within ⟨true, false, true⟩ := by decide) : Sign (s.mul ⟨t.neg, false, t.pos⟩) x :=
  Fraction.sign ⟨(k.widen _ only).nonzero, same⟩ h k

end
