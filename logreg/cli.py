"""The `logreg` command."""

import argparse
import os
import sys

from logreg.ui.location import APP


def _serve(arguments: argparse.Namespace) -> int:
    command = [sys.executable, "-m", "streamlit", "run", str(APP / "streamlit_app.py")]
    command += ["--server.address", arguments.host]
    if arguments.port is not None:
        command += ["--server.port", str(arguments.port)]
    if arguments.no_browser:
        command += ["--server.headless", "true"]
    os.execv(sys.executable, command)


def main() -> int:
    parser = argparse.ArgumentParser(prog="logreg")
    parser.add_argument("--port", type=int)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--no-browser", action="store_true")
    return _serve(parser.parse_args())
