"""Chains from lists, NumPy, SciPy and pandas."""

import io
import math
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse

from chaincheck import Chain, Error, Refuted

EXACT = [[F(9, 10), F(1, 10), 0], [F(1, 3), F(1, 3), F(1, 3)], [0, 1, 0]]
FLOATS = np.array(EXACT, float)
NAMES = ["sun", "rain", "snow"]
FRAME = pd.DataFrame(FLOATS, NAMES, NAMES)


@pytest.mark.parametrize(
    ("matrix", "is_exact"),
    [
        (EXACT, True),
        ([[Decimal("0.9"), "1/10", 0], *EXACT[1:]], True),
        (np.array(EXACT), True),
        (pd.DataFrame(EXACT), True),
        (FLOATS.tolist(), False),
        (list(FLOATS), False),
        (FLOATS, False),
        (np.asfortranarray(FLOATS.astype(">f8")), False),
        (FLOATS.astype(np.float32), False),
        (FLOATS + np.diag([0, 0, -1e-16]), False),
        (sparse.csr_matrix(FLOATS), False),
        (sparse.csr_matrix(FLOATS).todense(), False),
        (sparse.csc_array(FLOATS), False),
        (sparse.dok_array(FLOATS), False),
        (sparse.dia_array(FLOATS), False),
        (FRAME, False),
        (FRAME[["snow", "sun", "rain"]], False),
        (FRAME.convert_dtypes(), False),
        (FRAME.reset_index(drop=True), False),
        (pd.read_csv(io.StringIO(pd.DataFrame(FLOATS)[[2, 0, 1]].to_csv()), index_col=0), False),
    ],
)
def test_each_kind_of_matrix_gives_the_same_chain(matrix, is_exact):
    chain = Chain(matrix)
    assert (chain.value("K"), chain.is_exact) == (EXACT, is_exact)


def test_repeated_sparse_entries_add_up_and_the_matrix_is_left_alone():
    matrix = sparse.csr_array(([0.25, 0.0, 0.75, 1.0], [1, 0, 1, 0], [0, 3, 4]))
    assert Chain(matrix).value("K") == Chain(sparse.csr_array([[0, 1], [1, 0]])).value("K")
    assert matrix.nnz == 4


def test_a_frame_names_the_states():
    assert Chain(FRAME).states == Chain(FRAME.reset_index(drop=True)).states == NAMES
    assert Chain(FRAME, states=NAMES[::-1]).value("K(sun, rain)") == F(1, 10)
    assert Chain(pd.DataFrame(FLOATS), states=[7, 8, 9]).value("K(7, 8)") == F(1, 10)
    days = pd.Series(list("aababbba"))
    counted = pd.crosstab(days[:-1].to_numpy(), days[1:].to_numpy(), normalize="index")
    chain = Chain(counted)
    assert chain.value("K(a, b)") == F(2, 3)
    chain.assert_invariant(pd.Series({"b": 4, "a": 3}))


@pytest.mark.parametrize(
    ("matrix", "states", "words"),
    [
        ([], None, "one or more states"),
        ([[1, 0]], None, "row 0 has length 2"),
        (np.ones((2, 3)), None, r"shape is \(2, 3\)"),
        ([[1]], ["a", "b"], "2 states for a matrix of 1"),
        (np.eye(2), [1, 1.0], "listed twice"),
        ([[3, 1], [0, 1]], ["a", "b"], "row of a sums to 4"),
        ([[2, -1], [0, 1]], None, "negative"),
        ([[1, None], [0, 1]], None, "no number: None"),
        (np.eye(2, dtype=complex), None, "no number"),
        (FLOATS.T, None, "transpose"),
        (FLOATS.round(3), NAMES, "row of rain sums to 0.999"),
        ([[1.5, -0.5], [0, 1]], None, "from 0 to 1 is -0.5"),
        ([[1, math.nan], [0, 1]], None, "is NaN"),
        (np.ma.masked_equal(FLOATS, 0), None, "masked"),
        (FRAME.rename(columns={"sun": "Sun"}), None, "under the same label"),
        (pd.DataFrame(FLOATS, index=[1, 2, 3]), None, "under the same label"),
        (FRAME.reset_index(), None, "3 rows and 4 columns"),
        (FRAME, ["a", "b", "c"], "not the labels"),
    ],
)
def test_what_is_no_chain_is_refused(matrix, states, words):
    with pytest.raises(Error, match=words):
        Chain(matrix, states)


def test_any_expression_and_any_statements():
    chain = Chain(EXACT, NAMES)
    assert chain.value("hitting_time(K, sun, {rain, snow})") == 10
    assert chain.value("hitting_time(stopped(K, sun), sun, rain)") == math.inf
    assert chain.value("classes(K)") == [NAMES]
    assert Chain([[0, 1], [1, 0]]).value("eigenvalues(K)") == [1, -1]
    assert chain.value("aperiodic(K)") is True
    report = chain.check("chain X = K from sun\nshow p = probability(X[2] == snow)")
    assert report.value("p") == F(1, 30)
    assert chain.check("check reverse(K) == K", weight=[10, 3, 1]).ok
    with pytest.raises(Error, match="did you mean `rain`"):
        chain.value("K(sun, rian)")
    with pytest.raises(Error, match="states from data"):
        chain.check("states a, b")
    with pytest.raises(Error, match="closed classes"):
        Chain(np.eye(2)).value("stationary(K)")


def test_a_state_may_have_any_name():
    chain = Chain(EXACT, ["K", "stationary", "pi"])
    assert chain.value('stationary(K)("stationary")') == F(3, 14)
    assert chain.value('K("K", stationary)') == F(1, 10)
    chain.assert_detailed_balance({"K": 10, "stationary": 3, "pi": 1})
    assert Chain(EXACT, ["1", 1, 'a "b"']).value(r'K("1", 1) + K(1, "a \"b\"")') == F(13, 30)


def metropolis(size, seed):
    rng = np.random.default_rng(seed)
    weights = np.exp(8 * rng.normal(size=size))
    matrix = np.minimum(1, weights / weights[:, None]) / size
    np.fill_diagonal(matrix, 0)
    return matrix + np.diag(1 - matrix.sum(axis=1)), weights


@pytest.mark.parametrize("size", [5, 40])
def test_floats_pass_within_the_tolerance_and_no_further(size):
    matrix, weights = metropolis(size, size)
    chain, nudged = Chain(matrix), weights.copy()
    for assertion in (chain.assert_invariant, chain.assert_detailed_balance):
        nudged[weights.argmin()] = weights.min() * (1 + 0.9e-9)
        assert assertion(nudged).claims[0].text.endswith(" 0.000000001)")
        nudged[weights.argmin()] = weights.min() * (1 + 1.3e-9)
        with pytest.raises(Refuted, match=r"tolerance of 1e-9(?s:.*)tolerance="):
            assertion(nudged)
        assertion(nudged, tolerance=1e-8)
        with pytest.raises(Refuted):
            assertion(weights, tolerance=0)


def test_single_precision_has_a_wider_tolerance():
    matrix, weights = metropolis(5, 1)
    assert "0.00001)" in Chain(matrix.astype("f4")).assert_detailed_balance(weights).claims[0].text


def test_a_tiny_move_is_never_rounded_away():
    chain = Chain([[1.0, 1e-300], [0.5, 0.5]])
    assert chain.value("K(0, 1)") == F(1e-300)
    chain.assert_irreducible()


@pytest.mark.parametrize(
    ("weight", "words"),
    [
        ([1, 1], "2 weights for 3"),
        ([1, -1, 1], "negative"),
        ([0, 0, 0], "all zero"),
        ([1, math.inf, 1], "weight of rain"),
        ({"sun": 1}, "no weight is given for the state 'rain'"),
    ],
)
def test_bad_weights_give_no_verdict(weight, words):
    with pytest.raises(Error, match=words):
        Chain(EXACT, NAMES).assert_invariant(weight)


def test_failures_name_their_states():
    with pytest.raises(Refuted, match="never goes from 'b' to 'a'") as caught:
        Chain([[0, 1], [0, 1]], ["a", "b"]).assert_irreducible()
    assert caught.value.states == ("b",)
    with pytest.raises(Refuted, match=r"flow into y = .* = 37/30\n  weight\(y\) = 1\n") as caught:
        Chain(EXACT, NAMES).assert_invariant(lambda state: 1)
    assert caught.value.states == ("sun",)


def test_a_limit_gives_no_verdict():
    with pytest.raises(Error, match='limits={"states"'):
        Chain(EXACT, limits={"states": 2})


@pytest.mark.parametrize("rate", [2, 2.0, math.pi, 1e30])
@pytest.mark.parametrize("diagonal", [0, -1])
def test_rates(rate, diagonal):
    chain = Chain(np.array([[diagonal * rate, rate], [1, diagonal]]), ["up", "down"], rates=True)
    assert chain.value("hitting_time(Q, up, down)") == 1 / F(rate)
    with pytest.raises(Error, match="is called `Q`"):
        chain.value("stationary(K)")
    chain.assert_invariant([1, rate])
    chain.assert_detailed_balance([1, rate])
    chain.assert_irreducible()
    with pytest.raises(Refuted, match=r"Q\(x, y\) = 1\n  flow out of y = "):
        chain.assert_invariant([1, 1])


@pytest.mark.parametrize("kind", [int, float])
def test_rates_and_kernels_are_not_taken_for_each_other(kind):
    with pytest.raises(Error, match="rates=True"):
        Chain(np.array([[-1, 1], [2, -2]], kind))
    with pytest.raises(Error, match="sums? to 1"):
        Chain(np.eye(2, dtype=kind), rates=True)


def test_a_number_with_no_closed_form_comes_as_bounds():
    rates = np.array([[-1, 1, 0, 0], [0, -2, 2, 0], [0, 0, -3, 3], [5, 0, 0, -5]])
    bounds = Chain(rates, rates=True).value("exp(1 * Q)(0, 2)")
    assert bounds.low - 1e-14 < linalg.expm(rates)[0, 2] < bounds.high + 1e-14
    assert float(bounds) == pytest.approx(linalg.expm(rates)[0, 2], rel=1e-4)
