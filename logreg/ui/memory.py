"""Give a departed visitor's memory back to the system."""

import ctypes
import gc
import sys

from logreg.tables.arrays import release_memory


def give_back() -> None:
    gc.collect()
    release_memory()
    # The C library keeps what threads have freed, unless it is asked. Only glibc can be.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
