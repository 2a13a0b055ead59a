"""A slider reruns only the solver that it steers."""

from unittest.mock import Mock

from streamlit.testing.v1 import AppTest

from logreg.lessons import descent, study
from logreg.ui.location import page_script


def test_a_slider_refits_nothing_that_it_does_not_change(monkeypatch):
    spies = []
    for module, name in (
        (study, "fit_logistic"),
        (descent, "newton"),
        (descent, "batch_descent"),
        (descent, "row_descent"),
    ):
        spies.append(Mock(wraps=getattr(module, name)))
        monkeypatch.setattr(module, name, spies[-1])

    app = AppTest.from_file(page_script("learn"), default_timeout=60).run()
    app.button[-1].click().run()
    app.slider(key="learn-slope").set_value(2.0).run()
    app.button[-1].click().run()
    app.button[-1].click().run()
    assert [spy.call_count for spy in spies] == [1, 1, 1, 1]
    app.select_slider(key="learn-batch_size").set_value(1).run()
    assert [spy.call_count for spy in spies] == [1, 1, 2, 1]
