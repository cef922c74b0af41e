"""A saved run as a pandas frame."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas


def load(
    run: int | str,
    *,
    store: str | os.PathLike[str] | None = None,
    command: Sequence[str] = ("furrow",),
) -> pandas.DataFrame:
    """Read a run, by its number or id: a row for each step, and a column for each channel.

    Columns are named by key, and `frame.attrs["units"]` has their units.
    It needs pandas and the `furrow` command. Where that is not on the path, give `command`,
    as in `["npx", "furrow"]`.
    """
    # A controller starts afresh for each run of a sweep, and should not wait for these.
    import shutil
    import subprocess
    import tempfile
    from pathlib import Path

    import pandas

    program = shutil.which(command[0])
    if program is None:
        raise FileNotFoundError(f'"{command[0]}" is not on the path. Give load() its command.')
    with tempfile.TemporaryDirectory() as folder:
        csv = Path(folder, "run.csv")
        words = [program, *command[1:], "export", str(run), "--out", str(csv)]
        if store is not None:
            words += ["--store", os.fspath(store)]
        done = subprocess.run(words, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip())
        frame = pandas.read_csv(csv, index_col="step")
    headings = [heading.removesuffix("]").partition(" [") for heading in frame.columns]
    frame.columns = [key for key, _, _ in headings]
    frame.attrs["units"] = {key: unit for key, _, unit in headings}
    return frame
