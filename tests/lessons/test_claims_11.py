"""The numbers and claims in the prose of lesson 11, and the lesson run on other files."""

import re

import numpy as np
import pandas as pd
import pytest
from lesson_runner import Lesson, lesson
from matplotlib.figure import Figure

from lessons_lib import check, cross_validate, polynomial_features
from lessons_lib.explorer.picture import render
from lessons_lib.tables.wine import wine_csv


def run_on(path, target="y", features=None, degree=2):
    return Lesson(
        "11",
        edits={
            "FILE = None": f"FILE = {str(path)!r}",
            'TARGET = "alcohol"': f"TARGET = {target!r}",
            "FEATURES = None": f"FEATURES = {features!r}",
            "HIGHEST_DEGREE = 3": f"HIGHEST_DEGREE = {degree}",
        },
    )


def printed(run):
    return "".join(text for text, _ in run.outputs)


def assert_scikit_learn_agrees(run):
    chosen = run.search.best_params_
    lam = chosen.get("ridge__alpha") or 1 / chosen["logisticregression__C"]
    assert (chosen["polynomialfeatures__degree"], lam) == pytest.approx((run.best_k, run.best_lam))
    assert -run.search.best_score_ == pytest.approx(run.validation[run.best_k].min(), rel=1e-3)
    assert "predictions agree with ours" in printed(run)


def sample(m=120, n=3):
    """y is a·b + a, with noise of variance 0.09. About one value of c in ten is missing."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(m, n)), columns=[*"abc", *(f"x{j}" for j in range(3, n))])
    table["c"] = table["c"].mask(rng.random(m) < 0.1)
    return table.assign(y=table["a"] * table["b"] + table["a"] + rng.normal(0, 0.3, m))


@pytest.fixture
def save(tmp_path):
    def save(table, **options):
        table.to_csv(tmp_path / "data.csv", index=False, **options)
        return tmp_path / "data.csv"

    return save


def test_11_the_wine_data():
    run = lesson("11")
    cultivars = pd.read_csv(wine_csv())["cultivar"]
    assert cultivars.nunique() == 3 and not wine_csv().is_relative_to(run.path.parent)
    run.says(
        f"{len(cultivars)} Italian wines",
        f"the {len(run.data.names)} other measurements",
        f"makes {polynomial_features(run.x, 3).shape[1] - 1} features",
        f"about {np.mean([len(rest) for rest, _ in run.splits]):.0f} rows",
        f"K = {len(run.folds)} folds",
        "`cultivar` column is text with three values, so it is left out",
    )
    assert "Left out 'cultivar'" in printed(run) and "proline: 278 to 1,680" in printed(run)
    assert len(run.y_test) == pytest.approx(len(cultivars) / 5, abs=1)
    assert 1 < len(run.y_test) / len(run.folds[0]) < 1.3


def test_11_the_explorer_questions():
    run = lesson("11")
    training, validation, percent = run.reading(0, k=3, lam=0.001)
    assert training < 0.001 and 850 < percent < 900
    run.says(f"the validation error is {validation}, nearly nine times")
    for k, errors in run.validation.items():
        run.says(f"{errors.min():.3f} at k = {k} and λ = {run.lams[errors.argmin()]:g}")
        assert errors[-1] == pytest.approx(run.to_beat, rel=0.02)
        assert run.predicted[k][-1].std() < 0.06 * run.y.std()
    gains = [run.to_beat - run.validation[k][-1] for k in run.degrees]
    assert gains == sorted(gains), "more features should need a larger λ to flatten"


def test_11_the_test_and_the_largest_parameters():
    run = lesson("11")
    run.says(
        f"misses by about {np.sqrt(run.test_error):.2f}",
        f"baseline misses by {np.sqrt(run.test_baseline):.2f}",
        f"The test error, {run.test_error:.3f},",
    )
    assert run.spread.min() < run.test_error < run.spread.max()
    assert run.test_baseline == pytest.approx(np.mean((run.y_test - run.y.mean()) ** 2))
    closest = {
        run.data.names[j] for j in np.argsort(abs(np.corrcoef(run.x.T, run.y)[-1, :-1]))[-2:]
    }
    assert closest == {"color_intensity", "proline"}
    assert [bool(closest & set(run.terms[j])) for j in run.largest] == [True] * 8


def test_11_each_parameter_has_its_own_name():
    run = lesson("11")
    row = dict(zip(run.data.names, run.x[0]))
    products = [np.prod([row[name] for name in term]) for term in run.terms]
    assert products == pytest.approx(polynomial_features(run.x, run.best_k)[0, 1:])


def test_11_matches_cross_validate_and_scikit_learn():
    run = lesson("11")
    for k in run.degrees:
        expected = cross_validate(run.x, run.y, run.lams, run.folds, degree=k)
        assert np.array(run.by_fold[k]) == pytest.approx(expected)
    assert_scikit_learn_agrees(run)


def test_11_the_test_error_is_outside_the_folds_one_time_in_three():
    run = lesson("11")
    rng = np.random.default_rng(0)
    folds = (rng.normal(size=(4000, len(run.folds), len(run.folds[0]))) ** 2).mean(axis=2)
    test = (rng.normal(size=(4000, len(run.y_test))) ** 2).mean(axis=1)
    outside = (test < folds.min(axis=1)) | (test > folds.max(axis=1))
    assert outside.mean() == pytest.approx(1 / 3, abs=0.06)
    run.says("about the size of a fold", "about one time in three")


@pytest.mark.parametrize("case", ["wine", "gaps", "classes"])
def test_11_the_recipe_needs_only_x_and_y(case):
    run = lesson("11")
    (cell,) = [cell.source for cell in run.cells if "```python" in cell.source]
    recipe = re.search(r"```python\n(.*?)```", cell, re.S)[1]
    x, y = (run.x, run.y) if case == "wine" else (sample().to_numpy()[:, :3], sample()["y"])
    if case == "classes":
        y = (y > 0).astype(float)
        changes = re.findall("`(.*?)`", re.search(r"For two classes.*?\. ", cell)[0])
        old = "Ridge()", '"ridge__alpha"', '"neg_mean_squared_error"'
        for before, after in zip(old, changes, strict=True):
            recipe = recipe.replace(before, after)
    exec(recipe, variables := {"x": x, "y": y})
    search = variables["search"]
    assert -search.best_score_ < {"wine": 0.35, "gaps": 0.15, "classes": 0.45}[case]
    assert search.predict(x[:3]).shape == (3,)


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("fill_gaps", lambda x, new: np.where(new == np.nan, np.nanmean(x, 0), new), "np.isnan"),
        ("baseline_error", lambda y, y_test: y.mean(), "prediction"),
        ("baseline_error", lambda y, y_test: np.mean((y_test - y.mean()) ** 2) / 2, "half"),
    ],
)
def test_11_likely_mistakes_are_named(name, answer, message):
    assert message in check(name, answer).message


def test_11_a_spreadsheet_with_a_title_totals_and_large_numbers(save):
    table = sample().assign(y=lambda table: 30_000 + 1000 * table["y"])
    clean = run_on(save(table))
    path = save(pd.concat([table, table.sum().to_frame().T]))
    path.write_text("Sales,,,\n" + path.read_text())
    run = run_on(path)
    assert np.array_equal(run.theta, clean.theta) and "Left out the last row" in printed(run)
    assert "e+" not in printed(run) + run.caption(0)
    assert re.search(r"test mean squared error \d+,\d00,", printed(run))


def test_11_a_code_for_gaps_shows_in_the_report(save):
    report = printed(run_on(save(sample(), na_rep="-999")))
    assert f"'c' is -999 in {sample()['c'].isna().sum()} row(s)" in report
    assert "c: -999 to " in report


def test_11_an_untidy_file_gives_the_result_of_a_clean_one(save):
    clean = run_on(save(sample()))
    assert clean.best_k == 2 and clean.test_error < 0.15 < 1 < clean.test_baseline
    assert_scikit_learn_agrees(clean)
    table = sample().assign(id=range(120), town=["Köln", "Ely", "Pau"] * 40, year=2020)
    path = save(table, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n\r\n")
    untidy = run_on(path)
    assert np.array_equal(untidy.theta, clean.theta)
    assert re.findall(r"Left out '(\w+)'", printed(untidy)) == ["id", "town", "year"]
    assert f"'c' is missing in {table['c'].isna().sum()} of 120 rows" in printed(untidy)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("yeses", [50, 10])
def test_11_yes_and_no(save, yeses):
    table = sample()
    table["y"] = np.where(table["y"].rank() > 120 - yeses, "yes", "no")
    run = run_on(save(table))
    assert run.data.classes == ["no", "yes"] and run.data.y.sum() == yeses
    assert run.test_error < run.test_baseline
    assert run.by_guessing == np.mean(run.y_test == 0) <= run.right
    assert_scikit_learn_agrees(run)


def test_11_nothing_is_learnt_from_the_test_rows(save):
    table = sample()
    before = run_on(save(table))
    table.loc[before.test_rows] = table.loc[before.test_rows] * 3 + 10
    after = run_on(save(table))
    assert after.first_frames == before.first_frames
    assert np.array_equal(after.theta, before.theta)
    assert after.test_error > 10 * before.test_error


def test_11_nothing_is_learnt_from_a_validation_fold(save):
    run = run_on(save(sample()))
    rest, fold = run.splits[0]
    training, validation, _ = run.validate(2, rest, fold)
    run.x[fold] += 10
    training_after, validation_after, _ = run.validate(2, rest, fold)
    assert np.array_equal(training_after, training) and validation_after[0] > validation[0]


@pytest.mark.parametrize("target", ["cost $ in $k", "x<y", r"$\frac$ & <b>"])
def test_11_names_stay_text(save, target):
    table = sample().rename(columns={"a": "a<b $", "b": "$_^", "y": target})
    run = run_on(save(table), target)
    # Matplotlib's SVG names each glyph that it draws. Mathematics would have no $ among them.
    dollars = run.explorers[0].scene.background.count('href="#DejaVuSans-' + glyph("$") + '"')
    assert dollars == target.count("$")
    assert run.scatter.get_xlabel().replace(r"\$", "$") == f"actual {target}"
    assert r"a<b \$ × \$_^" in run.term_names and "  a<b $: " in printed(run)


def glyph(character):
    """The id that matplotlib gives to this character in an SVG."""
    fig = Figure()
    fig.text(0, 0, character, fontfamily="DejaVu Sans")
    return re.search(r'href="#DejaVuSans-(\w+)"', render(fig, fig.texts))[1]


def test_11_one_feature_at_degree_one_and_no_signal(save):
    run = run_on(save(sample(400)), features=["c"], degree=1)
    assert "find little in the features" in printed(run)
    assert run.values(0, "k") == [1] and run.explorers[0].error is None


def test_11_a_large_table_draws_few_points_and_confirms_one_pair(save):
    run = run_on(save(sample(12_000, 20)), degree=1)
    run.says(f"up to {len(run.actual)} rows")
    assert len(run.search.cv_results_["params"]) == 1
    assert_scikit_learn_agrees(run)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (dict(degree=6), "Degree 6 on 50 features makes 32,468,435 columns.* limit is 6,000,000"),
        (dict(target="Y"), "no column 'Y'. The columns are 'a', 'b'"),
    ],
)
def test_11_bad_settings_are_refused(save, settings, message):
    with pytest.raises(ValueError, match=message):
        run_on(save(sample(n=50)), **settings)
