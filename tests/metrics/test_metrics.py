import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import calibration
from sklearn import metrics as peer

from logreg import DataError, metrics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # scikit-learn's, on empty classes


@pytest.fixture(params=["plain", "counts", "fractions"])
def random(request):
    return np.random.default_rng(len(request.param)), request.param


def weights_for(kind, random):
    return {"plain": None, "counts": random.integers(0, 4, 60), "fractions": random.random(60)}[
        kind
    ]


def assert_same(name, *arguments, **options):
    ours, theirs = (getattr(module, name)(*arguments, **options) for module in (metrics, peer))
    for got, expected in zip(ours, theirs, strict=True) if "curve" in name else [(ours, theirs)]:
        assert_allclose(got, expected, atol=1e-12, err_msg=name)


def test_errors_of_numbers(random):
    truth, predicted = random[0].normal(size=(2, 60))
    weights = weights_for(random[1], random[0])
    for name in (
        "mean_squared_error",
        "root_mean_squared_error",
        "mean_absolute_error",
        "r2_score",
    ):
        for pair in ((truth, predicted), (np.ones(60), predicted), (np.ones(60), np.ones(60))):
            assert_same(name, *pair, sample_weight=weights)


@pytest.mark.parametrize("labels", [[0, 1], ["no", "yes"], list("abcd"), list(range(12))])
def test_decisions_with_classes_that_one_side_lacks(random, labels):
    weights = weights_for(random[1], random[0])
    every, fewer = random[0].choice(labels, 60), random[0].choice(labels[:-1], 60)
    for pair in ((every, fewer), (fewer, every), (every, np.roll(every, 1))):
        assert_same("accuracy_score", *pair, sample_weight=weights)
        assert_same("confusion_matrix", *pair, sample_weight=weights)
        assert_same("confusion_matrix", *pair, labels=labels[-2::-1], sample_weight=weights)
        for name in ("precision_score", "recall_score", "f1_score"):
            for average in (None, "macro", "weighted", "micro"):
                assert_same(name, *pair, average=average, sample_weight=weights)
            if len(labels) == 2:
                assert_same(name, *pair, pos_label=labels[1], sample_weight=weights)


@pytest.mark.parametrize("digits", [0, 1, 8])
def test_tied_scores(random, digits):
    truth, scores = random[0].integers(2, size=60), random[0].random(60).round(digits)
    options = {"sample_weight": weights_for(random[1], random[0])}
    for name in ("roc_auc_score", "average_precision_score", "log_loss", "brier_score_loss"):
        assert_same(name, truth, scores, **options)
    assert_same("precision_recall_curve", truth, scores, **options)
    assert_same("roc_curve", truth, scores, drop_intermediate=False, **options)
    assert_same("roc_curve", truth, scores)
    for strategy in ("uniform", "quantile"):
        assert_allclose(
            metrics.calibration_curve(truth, scores, n_bins=10, strategy=strategy),
            calibration.calibration_curve(truth, scores, n_bins=10, strategy=strategy),
        )


@pytest.mark.parametrize("labels", [list("ab"), list("abc")])
def test_a_probability_for_each_class(labels):
    random = np.random.default_rng(0)
    truth, given = random.choice(labels, 60), random.dirichlet(np.ones(len(labels)), 60)
    for name in ("log_loss", "brier_score_loss"):
        assert_same(name, truth, given)
        assert_same(name, np.full(60, "b"), given, labels=labels)
    scores = given if len(labels) > 2 else given[:, 1]
    expected = peer.roc_auc_score(truth, scores, multi_class="ovr")
    assert metrics.roc_auc_score(truth, given) == pytest.approx(expected)


def test_no_events():
    for name in ("average_precision_score", "precision_recall_curve", "brier_score_loss"):
        assert_same(name, [0, 0, 0], [0.1, 0.4, 0.4])
    assert_same("f1_score", [0, 0], [0, 0])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("accuracy_score", ([1, 0], [1]), "2 true values and 1"),
        ("accuracy_score", ([], []), "one or more"),
        ("accuracy_score", ([1, 0], ["1", "0"]), "mix"),
        ("accuracy_score", ([1, 0], [0.8, 0.3]), "not probabilities"),
        ("confusion_matrix", ([1, 0], [0.8, 0.3]), "not probabilities"),
        ("mean_squared_error", ([1, 2], [1, np.nan]), "NaN"),
        ("mean_squared_error", (["a", "b"], [1, 2]), "numbers"),
        ("r2_score", (np.ones((2, 2)), np.ones((2, 2))), "one value a row"),
        ("roc_auc_score", ([1, 1], [0.2, 0.3]), "one class"),
        ("roc_curve", ([0, 1, 2], [0.2, 0.3, 0.4]), "pos_label"),
        ("log_loss", ([0, 1], [0.2, 1.3]), "between 0 and 1"),
        ("log_loss", ([0, 1, 2], [0.2, 0.3, 0.4]), "labels"),
        ("f1_score", ([0, 1, 2], [0, 1, 2]), "average"),
    ],
)
def test_bad_input(name, arguments, message):
    with pytest.raises(DataError, match=message):
        getattr(metrics, name)(*arguments)


def test_a_mistyped_positive_label_is_refused():
    with pytest.raises(DataError, match="'Yes' is not among"):
        metrics.brier_score_loss(["no", "yes"], [0.2, 0.7], pos_label="Yes")
