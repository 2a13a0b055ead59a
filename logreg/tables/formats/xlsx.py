"""The parts of an .xlsx file that calamine does not read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from logreg.tables.formats.appearance import Address, Appearance, is_kept

_BLOCK = 4 << 20
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_TRUE = ("1", "true")
# The start of a cell with an address, up to its other attributes.
_CELL = rb"""<c(?=[^>]*?\sr=["']([A-Z]{1,3})(\d{1,9}))"""
_FILLED_CELL = re.compile(_CELL + rb"[^>]*+(?<!/)>(?!</)")
_FORMULA = re.compile(_CELL + rb"([^>]*+)>\s*<f\b[^>]*+>(?:[^<]*+</f>)?\s*(?:<v>([^<]*+))?")
_HIDDEN = re.compile(rb"""<(row|col)\s(?=[^>]*?\bhidden=["'](?:1|true))([^>]*)""")


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        links = self._links("") if "_rels/.rels" in self.members else {}
        self.main = links.get("officeDocument", "xl/workbook.xml")

    def is_workbook(self) -> bool:
        is_xml = self.main in self.members and self.main.endswith(".xml")
        return is_xml and bool(self._elements(self.main, "sheet"))

    def appearance(self, sheet: str) -> Appearance:
        appearance = Appearance(formats=defaultdict(list))
        styles = self._number_formats()
        styled = re.compile(_CELL + rb"""[^>]*?\ss=["'](%b)["']""" % b"|".join(styles))
        zeros: dict[int, list[Address]] = defaultdict(list)
        computed = set()
        for block in self._row_blocks(sheet):
            if b"hidden=" in block:
                _add_hidden(appearance, block)
            for letters, row, style in styled.findall(block) if styles else ():
                appearance.formats[styles[style]].append((int(row), _position(letters)))
            for letters, row, kind, value in _FORMULA.findall(block) if b"<f" in block else ():
                address = int(row), _position(letters)
                if value == b"0":
                    zeros[address[1]].append(address)
                elif value or b'"str"' in kind:
                    computed.add(address[1])
                else:
                    appearance.uncomputed.append(address)
        # A program that cannot calculate saves 0 for each formula, and asks Excel to do so.
        if any(c.get("fullCalcOnLoad") in _TRUE for c in self._elements(self.main, "calcPr")):
            appearance.uncomputed += [cell for c in zeros.keys() - computed for cell in zeros[c]]
        return appearance

    def farthest_cells(self, sheet: str) -> list[str]:
        """The lowest and the rightmost filled cell. The sheet's declared size can be stale."""
        ends: list[tuple[bytes, bytes]] = []
        for block in self._row_blocks(sheet):
            if cells := ends + _FILLED_CELL.findall(block):
                lowest = max(cells, key=lambda cell: (int(cell[1]), _position(cell[0])))
                ends = [lowest, max(cells, key=lambda cell: (_position(cell[0]), int(cell[1])))]
        return list(dict.fromkeys(b"".join(cell).decode() for cell in ends))

    def _number_formats(self) -> dict[bytes, str]:
        """The formats that matter, by the number of the style."""
        path = self._links(self.main).get("styles", "")
        if path not in self.members:
            return {}
        codes = _BUILT_IN_FORMATS | {
            entry["numFmtId"]: entry.get("formatCode", "")
            for entry in self._elements(path, "numFmts/{*}numFmt")
        }
        styles = [codes.get(xf.get("numFmtId", ""), "") for xf in self._elements(path, "cellXfs/*")]
        return {b"%d" % number: code for number, code in enumerate(styles) if is_kept(code)}

    def _elements(self, path: str, tag: str) -> list[dict[str, str]]:
        """The attributes of each such element, without their namespaces."""
        root = ElementTree.fromstring(self.archive.read(self.members[path]))
        return [
            {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
            for element in root.iterfind(f".//{{*}}{tag}")
        ]

    def _links(self, part: str) -> dict[str, str]:
        """The paths that a part refers to, both by the link's id and by its type."""
        folder, name = posixpath.split(part)
        paths = {}
        for link in self._elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            path = posixpath.normpath(posixpath.join("/", folder, link["Target"]))
            paths[link["Id"]] = paths[posixpath.basename(link["Type"])] = path.lstrip("/").lower()
        return paths

    def _row_blocks(self, sheet: str) -> Iterator[bytes]:
        """A sheet's XML in pieces that end with a row, without its namespace prefix."""
        ids = {entry["name"]: entry["id"] for entry in self._elements(self.main, "sheet")}
        with self.archive.open(self.members[self._links(self.main)[ids[sheet]]]) as stream:
            pending = stream.read(_BLOCK)
            prefix = re.search(rb"<(\w+:)worksheet", pending[:1000])
            while pending:
                more = stream.read(_BLOCK)
                cut = pending.rfind(b"row>") + 4 if more and b"row>" in pending else len(pending)
                block, pending = pending[:cut], pending[cut:] + more
                yield block.replace(prefix[1], b"") if prefix else block


def _add_hidden(appearance: Appearance, block: bytes) -> None:
    for tag, attributes in _HIDDEN.findall(block):
        numbers = {
            key: int(n) for key, n in re.findall(rb"""(\w+)=["'](\d{1,7})["']""", attributes)
        }
        if tag == b"col":
            appearance.hidden_columns.update(
                range(numbers[b"min"] - 1, min(numbers[b"max"], 1 << 14))
            )
        elif b"r" in numbers:
            appearance.hidden_rows.add(numbers[b"r"])


@cache
def _position(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
