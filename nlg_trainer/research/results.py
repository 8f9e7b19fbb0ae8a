"""Runs are saved one by one, so that an experiment resumes; then drawn up as CSV and a picture."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import filelock

from nlg_trainer.files import replacing
from nlg_trainer.formats.tables import write_table

Record = dict[str, Any]


class Run(NamedTuple):
    name: str
    compute: Callable[[], list[Record]]


class Figure(NamedTuple):
    """Records that agree on `keys` are averaged over seeds.

    Without an `x`, the picture has bars.
    """

    title: str
    keys: tuple[str, ...]
    series: str
    ys: tuple[str, ...]
    x: str = ""
    panels: str = ""
    log_x: bool = False


def collect(runs: Sequence[Run], folder: Path, announce: Callable[[str], None]) -> list[Record]:
    """Several processes may share one folder: each takes the runs that no other is working on."""
    folder.mkdir(parents=True, exist_ok=True)
    for timeout in (0, -1):
        for run in runs:
            path = folder / f"{run.name}.json"
            try:
                with filelock.FileLock(folder / f".{run.name}.lock", timeout=timeout):
                    if not path.exists():
                        announce(run.name)
                        records = json.dumps(run.compute())
                        with replacing(path) as scratch:
                            scratch.write_text(records)
            except filelock.Timeout:
                continue
    return [
        record for run in runs for record in json.loads((folder / f"{run.name}.json").read_text())
    ]


def averaged(records: Iterable[Record], keys: Sequence[str]) -> list[Record]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in keys)].append(record)
    return [
        {k: v if k in keys else round(fmean(r[k] for r in group), 2) for k, v in group[0].items()}
        | {"seeds": len(group)}
        for group in groups.values()
    ]


def write(rows: list[Record], figure: Figure, stem: Path) -> None:
    with replacing(stem.with_suffix(".csv")) as scratch:
        write_table(scratch, list(rows[0]), ([row.get(key) for key in rows[0]] for row in rows))
    with replacing(stem.with_suffix(".png")) as scratch:
        _draw(rows, figure, scratch)


def _draw(rows: list[Record], figure: Figure, path: Path) -> None:
    import matplotlib.figure

    labels = {
        "bleu": "BLEU",
        "err": "slot errors (%)",
        "share": "share of the laptop data (%)",
        "cost": "cumulative cost",
    }
    panels = [
        (y, panel) for y in figure.ys for panel in dict.fromkeys(r.get(figure.panels) for r in rows)
    ]
    picture = matplotlib.figure.Figure(
        (min(4.6 * len(panels), 14), 3.8), dpi=90, layout="constrained"
    )
    picture.suptitle(figure.title)
    for axes, (y, panel) in zip(
        picture.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
    ):
        own = [row for row in rows if row.get(figure.panels) == panel]
        for n, name in enumerate(dict.fromkeys(row[figure.series] for row in own)):
            points = [row for row in own if row[figure.series] == name]
            if figure.x:
                axes.plot(
                    [p[figure.x] for p in points],
                    [p[y] for p in points],
                    marker="os^Dv<>P"[n % 8],
                    label=name,
                )
            else:
                axes.bar_label(axes.bar(n, points[0][y], label=name))
                axes.set_xticks([])
        axes.set(
            ylabel=labels[y],
            xlabel=labels.get(figure.x, figure.x),
            title=f"{figure.panels} {panel}" if figure.panels else "",
        )
        if figure.log_x:
            axes.set_xscale("symlog", linthresh=10)
            axes.set_xlim(left=0)
    picture.axes[0].legend(loc="upper left" if figure.log_x else "lower right")
    picture.savefig(path)
