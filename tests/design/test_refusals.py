import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from synthetic import table

from logreg import DataError, analyze

FRAME = table(rows=60).assign(n=np.arange(60) / 2, one="x", gone=np.nan)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"outcome": "yy"}, "Did you mean “y”"),
        ({"outcome": "one"}, "“one” has the same value"),
        ({"outcome": "gone"}, "“gone”"),
        ({"predictors": ["a", "y"]}, "two roles"),
        ({"predictors": []}, "no predictor"),
        ({"predictors": ["one"]}, "“one” has one value"),
        ({"event": "2"}, "“2” in “y”"),
        ({"outcome": "g", "event": "p"}, "no single event"),
        ({"reference": {"g": "s"}}, "“s” in “g”"),
        ({"weights": "n"}, "“n”.*survey weights"),
        ({"weights": "a"}, "negative"),
        ({"weights": "g"}, "no numbers"),
        ({"groups": "one"}, "fewer than three"),
        ({"splines": ["g"]}, "cannot bend"),
        ({"splines": ["a"], "interactions": [("a", "b")]}, "neither of which bends"),
        ({"interactions": ["a"]}, "wrong form"),
        ({"keep": {"a": {"low": 99}}}, "No row passes"),
        ({"keep": {"a": {"low": "x"}}}, "wrong form"),
        ({"keep": {"n": {"levels": [1, 2], "low": 2}}}, "not by several"),
        ({"weights": np.ones(60)}, "name of a column"),
        ({"groups": 7}, "no column “7”"),
        ({"l2": -1}, "0 or more"),
        ({"threshold": 2}, "between 0 and 1"),
        ({"penalty": 1}, "no setting called penalty"),
    ],
)
def test_bad_settings(choices, message):
    with pytest.raises(DataError, match=message):
        analyze(FRAME, **{"outcome": "y"} | choices)


PAST_THE_LIMITS = """
import resource
import numpy as np
import pandas as pd, pandas as pd
from logreg import DataError, Table, analyze

at = np.arange(200_000)
sizes = {"huge": 50_000, "wide": 400, "tall": 399, "many": 29, "two": 2}
table = Table.from_frame(pd.DataFrame({name: at % size for name, size in sizes.items()}))
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 2**30,) * 2)
for outcome, predictors, pairs in [
    ("two", ["huge"], []),
    ("huge", ["two"], []),
    ("many", ["wide"], []),
    ("two", ["wide", "tall"], [("wide", "tall")]),
]:
    try:
        analyze(table, outcome, predictors, categorical=list(sizes), interactions=pairs)
    except DataError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_limits_are_refused_before_memory_is_taken():
    run = subprocess.run(
        [sys.executable, "-c", PAST_THE_LIMITS], capture_output=True, check=True, encoding="utf-8"
    )
    columns = ["huge", "huge", "wide", "wide × tall"]
    for column, message in zip(columns, run.stdout.splitlines(), strict=True):
        assert f"“{column}”" in message and "limit" in message


def test_a_predictor_cannot_have_the_name_of_the_constant():
    frame = pd.DataFrame({"(intercept)": np.arange(40) % 7 / 2, "y": np.arange(40) % 2})
    with pytest.raises(DataError, match="name of the model's constant"):
        analyze(frame, "y")
