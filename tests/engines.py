"""Score rows outside logreg: in SQLite, in a PostgreSQL of our own, and in LibreOffice."""

import contextlib
import datetime as dt
import io
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
LIBREOFFICE = shutil.which("soffice")


def require(program, name):
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def cells(frame):
    """Each row as Python's own values, with None for a gap."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def quoted(name):
    return '"{}"'.format(name.replace('"', '""'))


def in_sqlite(expression, frame):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({', '.join(map(quoted, frame))})")
        rows = [[str(x) if isinstance(x, dt.date) else x for x in row] for row in cells(frame)]
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.shape[1])})", rows)
        found = database.execute(f"SELECT {expression} FROM t ORDER BY rowid").fetchall()
    return np.array(found, float)[:, 0]


@contextlib.contextmanager
def postgresql():
    """A temporary cluster that listens on a socket in its own folder, and nowhere else."""
    require(POSTGRES, "PostgreSQL")
    programs = Path(POSTGRES).parent
    with tempfile.TemporaryDirectory() as folder:
        user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, **more):
            command = [programs / program, *arguments]
            done = subprocess.run(command, user=user, cwd=folder, capture_output=True, **more)
            assert not done.returncode, done.stderr.decode()
            return done.stdout

        def score(expression, frame, **types):
            frame = frame.assign(place=range(len(frame)))
            usual = {"f": "float8", "i": "integer", "b": "boolean", "M": "timestamp"}
            types = {name: usual.get(frame[name].dtype.kind, "text") for name in frame} | types
            columns = ", ".join(f"{quoted(name)} {kind}" for name, kind in types.items())
            rows = [dict(zip(frame, row, strict=True)) for row in cells(frame)]
            script = (
                f"CREATE TEMPORARY TABLE t ({columns});"
                "INSERT INTO t SELECT * FROM json_populate_recordset(NULL::t, "
                f"$rows${json.dumps(rows, default=str)}$rows$);"
                f"SELECT {expression} FROM t ORDER BY place;"
            )
            login = ["-h", folder, "-U", "tests", "-d", "postgres"]
            options = ["-XqAt", "-v", "ON_ERROR_STOP=1", "-P", "null=nan"]
            environment = {"PGCLIENTENCODING": "UTF8"}
            found = run("psql", *login, *options, input=script.encode(), env=environment)
            return np.array(found.split(), float)

        run("initdb", "-D", "data", "-U", "tests", "-E", "UTF8", "--no-locale", "--no-sync")
        server = f"-k {folder} -c listen_addresses= -c fsync=off"
        run("pg_ctl", "start", "-D", "data", "-o", server, "-l", "log")
        try:
            yield score
        finally:
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate")


def in_libreoffice(pairs, folder):
    """Paste each frame into its workbook. For each, the warning and the columns of results."""
    require(LIBREOFFICE, "LibreOffice")
    paths, widths = [Path(folder) / f"{at}.xlsx" for at in range(len(pairs))], []
    for path, (workbook, frame) in zip(paths, pairs, strict=True):
        book = openpyxl.load_workbook(io.BytesIO(workbook))
        sheet = book.worksheets[0]
        widths.append([cell.value for cell in sheet[4]].index("Note") + 1)
        for cell in sheet[4][widths[-1] :]:
            cell.value = None
        for row, values in enumerate([list(frame), *cells(frame)], 4):
            for at, value in enumerate(values, widths[-1] + 1):
                cell = sheet.cell(row, at, value)
                if isinstance(value, str):
                    cell.data_type = "s"
        book.save(path)
    profile = f"-env:UserInstallation={(Path(folder) / 'profile').as_uri()}"
    as_csv = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false"
    command = [LIBREOFFICE, profile, "--headless", "--convert-to", as_csv, "--outdir", folder]
    subprocess.run([*command, *paths], check=True, capture_output=True, timeout=300)
    results = []
    for path, width, (_, frame) in zip(paths, widths, pairs, strict=True):
        sheet = pd.read_csv(path.with_suffix(".csv"), header=None, dtype=str, na_filter=False)
        found = sheet.iloc[4 : 4 + len(frame), :width].set_axis(sheet.iloc[3, :width], axis=1)
        results.append((sheet.iloc[2, 0], found.reset_index(drop=True)))
    return results


def figures(column):
    """A column of results as numbers, with NaN for a blank."""
    return np.array([float(x[:-1]) / 100 if x.endswith("%") else float(x or "nan") for x in column])
