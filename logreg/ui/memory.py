"""Give a departed visitor's memory back to the system."""

import ctypes
import gc
import sys
import threading
from collections.abc import Callable

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from logreg.tables.arrays import release_memory

GRACE = 2.0  # Seconds, by which a run in progress has stopped.


def _give_back() -> None:
    gc.collect()
    release_memory()
    # The C library keeps what threads have freed, unless it is asked. Only glibc can be.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def on_leaving(forget: Callable[[], None]) -> Callable[[], None]:
    """What to call when the current visitor leaves.

    Streamlit holds on to a closed session's widgets, uploads and download buttons, and through
    them to the visitor's table.
    """
    context = get_script_run_ctx()

    def leave() -> None:
        forget()
        if context is None or not runtime.exists():
            return
        context.uploaded_file_mgr.remove_session_files(context.session_id)
        downloads = runtime.get_instance().media_file_mgr
        downloads.clear_session_refs(context.session_id)
        downloads.remove_orphaned_files()
        later = threading.Timer(GRACE, _give_back)
        later.daemon = True
        later.start()

    return leave
