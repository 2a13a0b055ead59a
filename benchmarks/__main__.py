"""python -m benchmarks [PART ...]: run alone on an idle machine."""

import importlib
import os
import platform
import sys
from importlib.metadata import version

from benchmarks.timing import print_table

PARTS = ("fitting", "job", "reading", "studies", "imputation", "features", "scaling", "app")

if __name__ == "__main__":
    libraries = ("numpy", "pandas", "pyarrow", "scikit-learn", "glum", "statsmodels", "streamlit")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in libraries))
    for name in sys.argv[1:] or PARTS:
        part = importlib.import_module(f"benchmarks.{name}")
        print_table(part.HEADER, part.run())
