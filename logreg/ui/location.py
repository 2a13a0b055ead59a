"""Where the app's scripts are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
APP = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent


def page_script(name: str) -> Path:
    return APP / "pages" / f"{name}.py"
