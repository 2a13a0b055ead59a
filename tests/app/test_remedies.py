from reference_values import DATA


def test_the_safe_remedies_show_before_and_after_and_can_be_undone(app):
    app.upload("titanic.csv", (DATA / "titanic.csv").read_bytes()).go("diagnostics")
    before = app.space.settings
    assert "Applied 2 remedies" in app.click("Apply the safe remedies").text
    assert len(app.space.settings.interactions) == 2
    assert app.click("Undo the remedies").space.settings == before
    app.click("Apply the safe remedies")
    assert "Applied" not in app.click("Keep them").text
    assert len(app.space.settings.interactions) == 2
