"""Times the real window, from the start of its process. `benchmarks.interfaces` runs this.

python -m benchmarks.window PROJECT START_TIME TURNS
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QTimer

from nlg_trainer.teaching.background.scheduler import Activity
from nlg_trainer_ui.desktop import app

PAUSE_S = 0.15  # Between answers: far quicker than any designer.


def wait_for(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def pause(seconds: float) -> None:
    until = time.monotonic() + seconds
    wait_for(lambda: time.monotonic() >= until)


def main(path: Path, started: float, turns: int) -> None:
    window = app.make_window()
    window.open_project(path)
    wait_for(lambda: window.windowHandle().isExposed())
    report = {"window: visible, s": time.time() - started}
    wait_for(lambda: window.workspace)
    report["window: takes a phrasing, s"] = time.time() - started
    session, teach, beats = window.workspace.session, window.workspace.teach, [time.perf_counter()]
    heart = QTimer(interval=5)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()

    def longest_stall() -> float:
        gaps = [b - a for a, b in pairwise(beats)]
        del beats[:-1]
        return 1000 * max(gaps)

    wait_for(
        lambda: session.scheduler.progress.get(Activity.TRAINING) and not window.dictation.loading
    )
    report["window: longest stall while loading, ms"] = longest_stall()
    report["window: Whisper is loaded"] = not window.dictation.problem
    latencies, memory = [], []
    for turn in range(turns):
        said = teach.act_card.utterance.sentence
        teach.field.fill(f"Right, {said[0].lower()}{said[1:]}")
        before = time.perf_counter()
        teach.field.entered.emit()
        teach.act_card.utterance.repaint()
        latencies.append(1000 * (time.perf_counter() - before))
        pause(PAUSE_S)
        if turn % (turns // 5) == turns // 5 - 1:
            family = (psutil.Process(), psutil.Process(window.worker.process.pid))
            memory.append([process.memory_info().rss // 10**6 for process in family])
    report["window: Enter to next act, p95 ms"] = statistics.quantiles(latencies, n=20)[-1]
    report["window: longest stall while teaching, ms"] = longest_stall()
    report |= {
        "window and worker: memory at each fifth, MB": memory,
    }
    before = time.perf_counter()
    window.close()
    print(json.dumps(report | {"window: closing, s": time.perf_counter() - before}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
