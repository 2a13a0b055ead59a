import os

import pytest
from driver import CHROMIUM, Visitor, chromium, served


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("Chromium is not installed, so the browser journey is skipped")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url(browser):
    with served() as (url, _):
        yield url


@pytest.fixture
def visit(browser, url):
    """Opens tabs, and at the end sees that none asked another host for anything."""
    visitors = []

    def visit(path="", **options):
        visitors.append(Visitor(browser, url, path, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.close()
        assert visitor.outside == []
