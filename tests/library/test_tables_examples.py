"""From a table to x and y: what is left out, what is recoded, and what is too large."""

import numpy as np
import pandas as pd
import pytest

from lessons_lib.tables.examples import learn_filling, plain, read_examples
from lessons_lib.tables.size import check_size

A, Y = np.arange(24) % 7 * 1.5, np.arange(24) ** 2.0


@pytest.fixture
def read(tmp_path):
    def read(features=None, **columns):
        pd.DataFrame({"a": A, "y": Y} | columns).to_csv(tmp_path / "data.csv", index=False)
        return read_examples(tmp_path / "data.csv", "y", features)

    return read


def test_everything_left_out_or_recoded_is_noted(read):
    data = read(
        y=[None, None, *Y[2:]],
        id=range(24),
        town=["Bath", "Ely", "York"] * 8,
        rent=[f"£{value}" for value in Y],
        one=1,
        blank=None,
        garden=["Yes", "no", "yes", None] * 6,
    )
    assert data.notes == [
        "The file has 24 rows.",
        "Left out 2 of them, in which 'y' is missing.",
        "Left out 'id': it rises by 1 a row. To use it, list it as a feature.",
        "Left out 'town': it is text, such as 'York'.",
        "Left out 'rent': it is text, such as '£4.0'. If it is a quantity, remove the units.",
        "Left out 'one': it is constant.",
        "Left out 'blank': it is empty.",
        "In 'garden', 'no' is 0 and 'yes' is 1.",
        "'garden' is missing in 6 of 22 rows, to be filled.",
    ]
    assert (data.names, data.classes) == (["a", "garden"], [])
    np.testing.assert_array_equal(data.x, np.column_stack([A, [1, 0, 1, np.nan] * 6])[2:])
    np.testing.assert_array_equal(data.y, Y[2:])


def test_listed_features_are_used_in_their_order(read):
    assert read(["id", "a"], id=range(24), b=-A).names == ["id", "a"]
    assert read("id", id=range(24)).names == ["id"]


@pytest.mark.parametrize(
    "columns",
    [
        dict(a=[*A, A.sum()], y=[*Y, Y.sum()]),
        dict(a=[*A, None], y=[*Y, Y.sum()]),
        dict(a=[*A, A.mean()], y=[*Y, round(Y.sum(), -1)], id=[*range(24), None]),
        dict(a=[*A, A.sum()], y=[*Y, Y.sum()], town=["Bath", "Ely", "York"] * 8 + ["Total"]),
    ],
)
def test_a_last_row_of_totals_is_left_out(read, columns):
    data = read(**columns)
    assert "Left out the last row: it is a total" in data.notes[1]
    assert (data.names, list(data.x[:, 0]), list(data.y)) == (["a"], list(A), list(Y))


@pytest.mark.parametrize(
    "b", [2.0 ** np.arange(24), [0] * 24, [1, *[0] * 22, 1], [1, -1] * 11 + [1, 1], [*A[1:], 1e6]]
)
def test_an_honest_last_row_is_kept(read, b):
    assert len(read(b=b).y) == 24


def test_random_tables_keep_their_last_row(read):
    rng = np.random.default_rng(0)
    for _ in range(50):
        draws = rng.normal(size=24), rng.lognormal(0, 2, 24), rng.poisson(0.1, 24)
        assert len(read(**dict(zip("bcd", draws)), e=rng.integers(-2, 3, 24)).y) == 24


def test_codes_for_gaps_are_flagged(read):
    data = read(a=[-999, -999, *A[2:]], y=[9999, *Y[1:]], price=[999, *Y[1:] * 9])
    assert data.notes[1:] == [
        "Warning: 'y' is 9999 in 1 row(s). If that marks a gap, empty those cells.",
        "Warning: 'a' is -999 in 2 row(s). If that marks a gap, empty those cells.",
    ]


def test_numbers_are_written_plainly():
    assert [plain(v) for v in (28_412.7, 0.30149, -1e6, 0)] == [
        "28,400",
        "0.301",
        "-1,000,000",
        "0",
    ]


def test_repeated_rows_are_counted(read):
    assert "Kept 3 row(s)" in read(y=np.arange(24) % 3).notes[-1]


@pytest.mark.parametrize(
    ("values", "classes"),
    [(["Yes", "no"], ["no", "yes"]), ([True, False], ["false", "true"]), ([4, 2], ["2", "4"])],
)
def test_two_values_become_zero_and_one(read, values, classes):
    data = read(y=values * 12)
    assert (data.classes, list(data.y)) == (classes, [1, 0] * 12)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(features=["A"]), "no column 'A'. The columns are 'a', 'y'"),
        (dict(features=["a", "y"]), "cannot be a feature too"),
        (dict(features=[]), "No column of numbers"),
        (dict(a=3), "No column of numbers .* 'a': it is constant"),
        (dict(y=3), "nothing to predict"),
        (dict(y=["yes", "no"] * 11 + ["yes", "yse"]), r"3 different values.* 'yse' \(1\)"),
        (dict(y=["yes"] * 21 + ["no"] * 3), "'no' in only 3 row"),
        (dict(y=[1, 2, 3] + [None] * 21), "a value in 3 rows"),
    ],
)
def test_an_unusable_choice_is_explained(read, settings, message):
    with pytest.raises(ValueError, match=message):
        read(**settings)


def test_gaps_are_filled_from_the_training_rows():
    fill = learn_filling(np.array([[1, np.nan, np.nan], [5, 4, np.nan]]))
    new = np.array([[np.nan] * 3, [100, 200, 300]])
    assert fill(new).tolist() == [[3, 4, 0], [100, 200, 300]]
    assert np.isnan(new[0]).all()


def test_the_size_counts_every_degree():
    assert check_size(100_000, 50, 1) == 5_000_000
    assert check_size(100, 2, 3) == 100 * (2 + 5 + 9)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ((100_000, 50, 6), "32,468,435 columns of 100,000 rows.* 6,000,000 .* degree to 1,"),
        ((200, 50, 6), "degree to 3,"),
        ((2000, 50, 2), "1,325 columns.* 1,000 columns"),
        ((150_000, 50, 1), "Use fewer rows"),
        ((300_000, 1, 1), "limit is 200,000"),
        ((20, 1, 10**9), "limit is 10"),
        ((20, 1, 0), "whole number, 1 or more"),
    ],
)
def test_too_large_a_search_is_refused(choice, message):
    with pytest.raises(ValueError, match=message):
        check_size(*choice)
