"""The numbers and claims in the prose of lessons 00 to 02."""

import numpy as np
import pytest
from lesson_runner import lesson

from lessons_lib import fit_ridge, mean_squared_error, polynomial_features, ridge_path
from lessons_lib.datasets import CUBIC_THETA


def test_00_the_closest_curve():
    run = lesson("00")
    distances = {lam: run.reading(0, lam=lam)[0] for lam in run.values(0, "lam")}
    best = [lam for lam, distance in distances.items() if distance == min(distances.values())]
    run.says(f"Between λ = {best[0]} and λ = {best[-1]}")


def test_01_the_quartic_fits_exactly_and_predicts_nonsense():
    run = lesson("01")
    X = polynomial_features(run.area, 4)
    theta = fit_ridge(X, run.price, 0)
    assert mean_squared_error(theta, X, run.price) < 1e-15
    quote = polynomial_features([2.6], 4)[0] @ theta
    run.says(f"at £{quote:.0f},000, half the price")
    assert quote / run.price.min() == pytest.approx(0.5, abs=0.03)


def test_01_errors_against_degree():
    run = lesson("01")
    assert (np.diff(run.scores[:, :, 0]) < 1e-6).all()
    fresh = run.scores[0, :, 1]
    run.says(f"lowest at k = {fresh.argmin() + 1}, where it is {fresh.min():.2f}")
    assert abs(run.y).max() < 10


def test_01_the_sample_is_typical_and_its_lessons_hold_for_most_samples():
    run = lesson("01")
    for k in (1, 2, 3, 10):
        low, high = np.percentile(run.scores[:, k - 1, 1], [20, 80])
        assert low < run.scores[0, k - 1, 1] < high
    fits = {
        k: np.array([fit_ridge(polynomial_features(x, k), y, 0) for x, y in run.samples])
        for k in (3, 10)
    }
    misses = abs(fits[3] - CUBIC_THETA).max(axis=1)
    assert np.percentile(misses, 25) < misses[0] < 2
    assert np.mean(abs(fits[10]).max(axis=1) > 1000) > 0.8 and abs(fits[10][0]).max() > 1000
    assert np.mean(run.scores[:, 1, 1] < 2.5) > 0.8


def test_01_variance_is_movement_and_is_worst_at_the_ends():
    run = lesson("01")

    def curves(k):
        thetas = [fit_ridge(polynomial_features(x, k), y, 0) for x, y in run.samples[:20]]
        return thetas @ polynomial_features(run.grid, k).T

    spread = {k: curves(k).std(axis=0) for k in (1, 3, 10)}
    assert spread[10].mean() > 10 * max(spread[1].mean(), spread[3].mean())
    assert spread[10].argmax() in (0, len(run.grid) - 1)


def test_01_terms_cancel():
    run = lesson("01")
    terms = run.fits[10] * 2.0 ** np.arange(11)
    assert abs(terms).max() > 40_000 and terms.sum() == pytest.approx(run.cubic(2), abs=1)
    misses = (run.X_fresh @ run.fits[10] - run.y_fresh) ** 2
    assert misses[run.x_fresh > 3.5].sum() > 0.99 * misses.sum()
    assert (np.diff(np.sign(run.fits[10][3:])) != 0).all()


def test_01_many_features_do_worse_than_guessing_zero():
    run = lesson("01")
    assert mean_squared_error(run.theta_wide, run.X_wide[30:], run.y_wide[30:]) > 2
    assert np.mean(run.y_wide[30:] ** 2) == pytest.approx(1, abs=0.1)


def test_02_the_quartic_becomes_the_quadratic():
    assert lesson("02").reading(0, lam=1000) == pytest.approx([0, 0], abs=0.05)


def test_02_the_signature_explorer():
    run = lesson("02")
    fresh = run.fresh[10]
    run.says(
        f"At λ = {run.lams[fresh.argmin()]} the fresh-data error is {fresh.min():.2f}, "
        f"down from {fresh[0]:,.0f} at λ = 0. Degree 3 scores {run.fresh[3][0]:.2f}"
    )
    assert run.X @ fit_ridge(run.X, run.y, 1e4) == pytest.approx(run.y.mean(), abs=0.15)
    run.says(f"It trims {run.fresh[1][0]:.1f} to {run.fresh[1].min():.1f}")


def test_02_the_length_shrinks_while_one_parameter_grows():
    run = lesson("02")
    assert (np.diff(np.linalg.norm(run.slopes, axis=1)) < 0).all()
    assert abs(run.slopes[0, 4]) < 0.5 and run.slopes[:, 4].max() == pytest.approx(2, abs=0.25)


def test_02_a_penalised_intercept_is_the_mean_times_m_over_m_plus_lambda():
    run = lesson("02")
    theta = fit_ridge(run.X, run.y + 100, 3, penalise_intercept=True)
    assert theta[0] == pytest.approx((run.y.mean() + 100) * run.M / (run.M + 3))
    assert ridge_path(run.X, run.y, [0.1, 3])[:, 0] == pytest.approx(run.y.mean())


@pytest.mark.parametrize("lam", [0.1, 4])
def test_02_the_other_forms_have_the_same_minimum(lam):
    run = lesson("02")
    w = fit_ridge(run.X, run.y, lam, penalise_intercept=True)
    slope_of_S, a, C = 2 * run.X.T @ (run.X @ w - run.y), 2 * lam, 1 / (2 * lam)
    assert slope_of_S + a * w == pytest.approx(0, abs=1e-9)
    assert C * slope_of_S + w == pytest.approx(0, abs=1e-9)


def test_02_diabetes():
    run = lesson("02")
    assert polynomial_features(run.patients, 2).shape == (442, 1 + 65)
    run.says(f"from about {round(run.held[0], -1):.0f} to about {round(run.held.min(), -1):.0f}")
    typical = {k: np.median([run.rmse_path(*s, k)[1] for s in run.splits], axis=0) for k in (1, 2)}
    run.says(f"starts from about {round(typical[2][0], -1):.0f}")
    assert typical[2].min() == pytest.approx(typical[1].min(), abs=1)
