"""From a table to x and y: what is left out, what is recoded, and what is too large."""

import numpy as np
import pandas as pd
import pytest

from lessons_lib.tables.examples import learn_filling, read_examples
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
