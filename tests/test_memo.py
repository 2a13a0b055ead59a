import weakref

import numpy as np
import pandas as pd

from logreg import Table
from logreg.memo import latest, once


class Squares:
    def __init__(self):
        self.asked = []

    @once
    def every(self, number):
        self.asked.append(number)
        return number**2

    @latest
    def last(self, number):
        self.asked.append(number)
        return number**2


def test_once_keeps_every_result_and_latest_only_the_last():
    for method, computed in [(Squares.every, [2, 3]), (Squares.last, [2, 3, 2])]:
        squares = Squares()
        assert [method(squares, number) for number in (2, 2, 3, 2)] == [4, 4, 9, 4]
        assert squares.asked == computed


def test_a_function_of_a_table_keeps_its_result_for_as_long_as_the_table_lives():
    @once
    def zeros(table):
        return np.zeros(len(table))

    table = Table.from_frame(pd.DataFrame({"x": [1, 2, 3]}))
    result = weakref.ref(zeros(table))
    assert zeros(table) is result()
    del table
    assert result() is None
