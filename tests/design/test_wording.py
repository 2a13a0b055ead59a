import pytest

from logreg import wording


@pytest.mark.parametrize(
    ("function", "given", "text"),
    [
        (wording.number, 1234567.8, "1,234,568"),
        (wording.number, -0.012345, "−0.0123"),
        (wording.number, 99.96, "100"),
        (wording.value, 1999, "1999"),
        (wording.fixed, -0.001, "0.00"),
        (wording.ratio, 1.00042, "1.0004"),
        (wording.ratio, float("inf"), "> 1,000,000"),
        (wording.percent, 0.9996, "99.96%"),
        (wording.percent, 1e-7, "under 0.01%"),
        (wording.p_value, 0.0004, "< 0.001"),
        (wording.listed, "abcdefg", "a, b, c, d and 3 more"),
        (wording.round_step, 14.4, 20),
    ],
)
def test_wording(function, given, text):
    assert function(given) == text
