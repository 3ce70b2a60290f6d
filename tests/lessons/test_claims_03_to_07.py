"""The numbers and claims in the prose of lessons 03 to 07."""

import numpy as np
import pytest
from lesson_runner import lesson
from scipy.optimize import check_grad, minimize
from sklearn.linear_model import LogisticRegression, Ridge

from lessons_lib import (
    accuracy,
    fit_logistic,
    fit_ridge,
    gradient_descent,
    log_loss,
    polynomial_features,
    scaled_polynomial,
    shrink_factor,
    sigmoid,
)


def test_03_the_two_arrows_make_up_each_step_and_balance_at_the_end():
    run = lesson("03")
    thetas, shrinks, data_steps = run.two_moves(0.5, 5)
    assert (thetas + shrinks + data_steps)[:-1] == pytest.approx(thetas[1:])
    assert shrinks[-1] == pytest.approx(-data_steps[-1], abs=1e-4)
    run.says(f"Both are {np.linalg.norm(shrinks[-1]):.2f} long")
    assert run.two_moves(0.3, 5)[0][-1] == pytest.approx(thetas[-1], abs=0.01)
    assert run.reading(0, step=25, alpha=0.1)[3] > 0.1
    assert fit_ridge(run.X, run.y, 0) == pytest.approx([0, 3.5, 1])


def test_03_which_runs_converge():
    run = lesson("03")
    distances = {
        lam: run.reading(0, step=25, alpha=0.9, lam=lam)[3] for lam in run.values(0, "lam")
    }
    assert [lam for lam, distance in distances.items() if distance > 0.1] == [10]
    assert shrink_factor(0.08, 1, 4) == pytest.approx(0.98)
    converging = [a for a in run.values(1, "alpha") if "converges" in run.caption(1, alpha=a)]
    run.says(f"4. α = {max(converging)}.")
    assert all("diverges" in run.caption(1, alpha=0.08, lam=lam) for lam in run.values(1, "lam"))


@pytest.mark.parametrize("lam", [0, 1, 30])
def test_03_the_limit_on_alpha_is_sharp(lam):
    run = lesson("03")

    def path(share):
        alpha = share * run.alpha_limit(run.X_four, lam)
        return gradient_descent(np.zeros(3), run.X_four, run.y_four, alpha, lam, 1000)

    assert abs(path(0.99)[-1]).max() < 5 and abs(path(1.01)[-1]).max() > 1e6
    assert (np.diff(path(0.49)[:4, 1]) > -0.01).all() > (np.diff(path(0.9)[:4, 1]) > -0.01).all()


def test_04_the_worked_example():
    run = lesson("04")
    assert (run.X @ run.ridge).round(2).tolist() == [2.14, 3.05, 3.95, 4.86]
    assert run.ridge[1] == pytest.approx(run.ridge[2])


def test_04_the_explorer():
    run = lesson("04")
    readings = {lam: run.reading(0, lam=lam) for lam in run.values(0, "lam")[1:]}
    run.says(f"up to λ = {max(lam for lam, r in readings.items() if r[2] == lam)}.")
    run.says(f"3. λ = {min(lam for lam, r in readings.items() if r[3] < 1000)}.")
    assert run.reading(0)[:2] == [0.5, 0.5] and run.reading(0, gap=0.001)[:2] == [-19, 20]
    assert run.reading(0, lam=0.1, gap=0.001)[:2] == pytest.approx([0.5, 0.5], abs=0.011)


def test_04_rounding():
    run = lesson("04")
    answers = np.array(run.answers)
    assert len(answers) > 500 and min(run.conditions) > 1e15
    assert answers[:, 1].min() < 0 < answers[:, 1].max()
    assert answers[:, 1] + answers[:, 2] == pytest.approx(1, abs=0.1)
    assert run.textbook[-1] < 1 and run.library[-1] > 5
    assert (16 - run.textbook[5]) / (16 - run.library[5]) > 1.6


def test_05_the_explorer():
    run = lesson("05")
    _, loss, seen, right = run.reading(0, k=6, lam=1e-6)
    assert seen == 100 and run.fits[6].shape[1] == 1 + 27
    run.says(f"It gets {right:.0f}% of fresh labels right, but its fresh log-loss is {loss:.2f}")
    fresh = run.losses[6][1]
    run.says(f"About λ = {run.lams[1:][fresh.argmin()]:g}, where it is {fresh.min():.2f}")
    separable = [k for k in run.values(0, "k") if "no minimum" in run.caption(0, k=k, lam=0)]
    run.says(f"3. k = {min(separable)}.")
    assert (run.X_points[1] @ run.fits[1][0] < 0).all()


def test_05_theta_grows_only_without_a_penalty():
    lengths = {lam: np.linalg.norm(path, axis=1) for lam, path in lesson("05").paths.items()}
    assert lengths[0][3000] > lengths[0][1000] + 1
    assert lengths[0.1][3000] == pytest.approx(lengths[0.1][1000])


def test_05_breast_cancer():
    run = lesson("05")
    thetas = [fit_logistic(run.scaled(run.x_seen), run.y_seen, lam) for lam in (1e-6, 1)]
    held = run.scaled(run.x_held), run.y_held
    assert np.ptp(accuracy(thetas, *held)) == 0
    assert np.divide(*log_loss(thetas, *held)) == pytest.approx(20, abs=3)
    X = scaled_polynomial(run.biopsies, 1)(run.biopsies)
    assert X.shape == (569, 31)
    assert accuracy(fit_logistic(X, run.malignant, 1e-12), X, run.malignant) == 1


@pytest.mark.parametrize("lam", [0.3, 7])
def test_06_the_translation_table(lam):
    run = lesson("06")
    X, y = run.X_cubic, run.y_cubic
    assert Ridge(alpha=lam).fit(X[:, 1:], y).coef_ == pytest.approx(fit_ridge(X, y, lam)[1:])
    all_penalised = fit_ridge(X, y, lam, penalise_intercept=True)
    assert Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_ == pytest.approx(all_penalised)

    X, y = run.X_oval, run.y
    usual = LogisticRegression(C=1 / lam, tol=1e-10).fit(X[:, 1:], y)
    theta = np.append(usual.intercept_, usual.coef_)
    assert theta == pytest.approx(fit_logistic(X, y, lam), abs=1e-5)
    if "alpha" in usual.get_params():
        newer = LogisticRegression(alpha=lam, tol=1e-10).fit(X[:, 1:], y)
        assert newer.coef_ == pytest.approx(usual.coef_)
    else:  # the version that brings alpha also retires liblinear
        liblinear = LogisticRegression(C=1 / lam, tol=1e-10, solver="liblinear").fit(X[:, 1:], y)
        theta = np.append(liblinear.intercept_, liblinear.coef_)
        assert X.T @ (sigmoid(X @ theta) - y) + lam * theta == pytest.approx(0, abs=1e-5)


def test_06_finite_differences_miss_the_planted_bug():
    run = lesson("06")
    buggy, data = run.my_linear_cost_function, (run.X_cubic, run.y_cubic, 2)
    assert check_grad(lambda t: buggy(t, *data)[0], lambda t: buggy(t, *data)[1], np.ones(4)) < 1e-5
    found = minimize(buggy, np.zeros(4), args=data, jac=True).x
    assert found == pytest.approx(fit_ridge(run.X_cubic, run.y_cubic, 2 * 15), abs=1e-4)


def test_06_the_race():
    run = lesson("06")
    arrives = [lam for lam, (_, _, descent, _) in run.races.items() if min(descent[1]) < 1e-6]
    run.says(f"1. λ = {min(arrives):g}.")
    assert all(newton[1][-1] < 1e-6 for newton, *_ in run.races.values())
    assert run.races[1e-6][1][1][-1] > 1e-6


def test_07_training_error_picks_the_least_lambda_and_choosing_flatters():
    run = lesson("07")
    assert run.errors(run.x, run.y, 10, (run.x, run.y))[0].argmin() == 0
    assert run.claimed < run.truth < 1 < run.actual


def test_07_the_explorers():
    run = lesson("07")
    assert run.fold_errors[2][:, 0].mean() > 10 * run.fold_errors[10][:, 0].mean()
    relative = run.cv / run.cv.min()
    assert min(relative[0].min(), relative[:, -1].min(), relative[-1, 0]) > 4
    features = scaled_polynomial(run.x, 10)
    other = features(run.x) @ fit_ridge(features(run.x), run.y, 0.03)
    assert abs(other - run.features(run.x) @ run.theta).mean() < 0.3
    assert run.reading(1, k=10, lam=0.03)[0] < 1.1 * run.cv.min()


def test_07_the_leak():
    run = lesson("07")
    printed = next(text for text, _ in run.outputs if "chosen on all" in text)
    leaky, honest = (float(line.split()[-1]) for line in printed.splitlines())
    assert leaky < 0.5 and honest > 1
    X = scaled_polynomial(run.x_noise[:, :20], 1)(run.x_noise[:, :20])  # scaled on all the rows
    folds = run.k_folds(50, 5)
    fits = [fit_ridge(np.delete(X, f, 0), np.delete(run.y_noise, f), 10) for f in folds]
    leaked = np.mean([(X[f] @ theta - run.y_noise[f]) ** 2 for f, theta in zip(folds, fits)])
    clean = run.cross_validate(run.x_noise[:, :20], run.y_noise, [10], folds).mean()
    assert leaked == pytest.approx(clean, rel=0.03)


@pytest.mark.parametrize("n_folds", [3, 10])
def test_07_the_jackknife_matches_the_textbook_standard_error(n_folds):
    run, rng = lesson("07"), np.random.default_rng(0)
    X = polynomial_features(rng.normal(size=100), 1)
    plain = np.sqrt(
        np.mean([run.spread(X, rng.normal(size=100), n_folds) ** 2 for _ in range(300)])
    )
    exact = np.sqrt(np.linalg.inv(X.T @ X)[1, 1])
    assert plain * (n_folds - 1) / n_folds**0.5 == pytest.approx(exact, rel=0.12)
