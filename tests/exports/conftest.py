import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    """A binary, a three-class and a numeric outcome of two numbers and a category."""
    random, rows = np.random.default_rng(1), 300
    age, dose = random.uniform(20, 80, rows).round(), random.normal(5, 2, rows).round(2)
    town = random.choice(["Ash", "Elm", "Oak"], rows)
    signal = (age - 50) / 20 + (town == "Elm")
    return pd.DataFrame(
        {
            "age": age,
            "dose": dose,
            "town": town,
            "ill": np.where(signal + random.logistic(size=rows) > 0, "yes", "no"),
            "kind": np.array(["a", "b", "c"])[
                np.digitize(signal + random.logistic(size=rows), [-1, 1])
            ],
            "cost": (signal + random.normal(size=rows)).round(3),
        }
    )
