import numpy as np
from synthetic import table

from logreg import html_report


def loans(seed=0):
    days = np.datetime64("2024-01-01") + np.arange(600) * 182 // 600
    return table(rows=600, seed=seed).assign(day=days).to_csv(index=False).encode()


def opened(app):
    app.upload("loans.csv", loans()).space.choose_outcome("y")
    return app.go("diagnostics").view(diagnostics_tab="test")


def test_the_last_month_is_tested_and_a_threshold_chosen(app):
    opened(app).at.get_by_key("test-since-day").set_value("2031-01-01")
    app.click("Test on the later rows")
    assert "none to test on" in app.text and app.space.settings.test is None
    app.at.get_by_key("test-since-day").set_value("2024-06-01")
    app.click("Test on the later rows")
    assert "On these 98 rows" in app.text
    app.view(diagnostics_tab="decisions").click("Balance both errors").set("judged_rows", "test")
    assert "rows of 98 are flagged" in app.text and app.space.settings.threshold != 0.5

    app.space.change(keep={"day": {"until": "2024-05-01"}})
    assert "none to test on" in app.run().text
    assert "rows of 403 are flagged" in app.click("Remove the test").text


def test_a_second_file_reaches_the_report(app):
    opened(app).set("test_way", "file").at.file_uploader[0].set_value(
        ("next.csv", loans(1), "text/csv")
    )
    assert "On these 600 rows" in app.run().text
    assert "Tested on “next.csv”" in app.space.export(html_report)
    assert "next.csv" not in app.click("Remove this test").space.export(html_report)
