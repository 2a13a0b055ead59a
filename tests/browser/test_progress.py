import shutil
import sys
from pathlib import Path

from driver import Visitor, served

# The bar shows at once, as it does after a while on a large table.
IMPATIENT_APP = """
from logreg.ui import navigation, progress_bar

progress_bar.QUIET_FOR = 0
navigation.run()
"""


def test_a_refused_fit_leaves_no_progress_bar(browser, tmp_path):
    (script := tmp_path / "app.py").write_text(IMPATIENT_APP)
    (table := tmp_path / "gaps.csv").write_text("x,outcome\n1,no\n2,no\n3,no\n4,yes\n")
    streamlit = shutil.which("streamlit", path=Path(sys.executable).parent)
    with served(streamlit=streamlit, script=script) as (url, _):
        visitor = Visitor(browser, url).upload(table).go("Train").sees("needs two classes")
        assert "Fitting the model" not in visitor.page.locator("body").inner_text()
        visitor.close()
