"""How much memory some objects hold, found by following them."""

import gc
import sys
import time
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

# Other objects, such as functions and modules, lead to what the whole process shares.
FOLLOWED = ("logreg.", "pandas", "scipy.sparse", "plotly.graph_objs")
CONTAINERS = (dict, list, tuple, set, frozenset)
LONG, SAMPLE = 5000, 200  # A longer list holds cells, which are judged by a sample.
BETWEEN_PAUSES = 100  # Objects.

Footprint = dict[int, int]  # Bytes by address, so that what two owners share can count once.


def _of_cells(cells: list | tuple | np.ndarray) -> int:
    sample = cells[:: len(cells) // SAMPLE + 1]
    distinct = {id(cell): sys.getsizeof(cell) for cell in sample}
    return sum(distinct.values()) * len(cells) // max(len(sample), 1)


def footprint(things: Iterable[object]) -> Footprint:
    sizes, waiting = Footprint(), list(things)
    seen = {}  # It keeps them alive, or another object could take an address that was counted.
    while waiting:
        if id(thing := waiting.pop()) in seen:
            continue
        seen[id(thing)] = thing
        if not len(seen) % BETWEEN_PAUSES:
            time.sleep(0)  # Or a visitor's fit waits 5 ms for its turn after each NumPy call.
        if isinstance(thing, np.ndarray):
            if isinstance(thing.base, np.ndarray):
                waiting.append(thing.base)
            else:
                cells = _of_cells(thing.ravel()) if thing.dtype == object else 0
                sizes[thing.ctypes.data] = thing.nbytes + cells
        elif isinstance(thing, pa.Array | pa.ChunkedArray):
            for piece in thing.chunks if isinstance(thing, pa.ChunkedArray) else [thing]:
                sizes |= {x.address: x.size for x in piece.buffers() if x is not None}
                waiting += [piece.dictionary] if pa.types.is_dictionary(piece.type) else []
        elif isinstance(thing, list | tuple) and len(thing) > LONG:
            sizes[id(thing)] = sys.getsizeof(thing) + _of_cells(thing)
        elif isinstance(thing, bytes | str | float):
            sizes[id(thing)] = sys.getsizeof(thing)
        elif isinstance(thing, CONTAINERS) or str(type(thing).__module__).startswith(FOLLOWED):
            # pandas' own size would add all that it holds, slowly, and count it twice.
            size = sys.getsizeof if isinstance(thing, CONTAINERS) else object.__sizeof__
            sizes[id(thing)] = size(thing)
            waiting += gc.get_referents(thing)
    return sizes


def total(footprints: Iterable[Footprint]) -> int:
    return sum({at: size for sizes in footprints for at, size in sizes.items()}.values())
