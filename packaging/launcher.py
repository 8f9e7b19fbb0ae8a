"""The entry point of the double-clickable app."""

import multiprocessing
import os
import sys

from nlg_trainer_ui.cli import main

if __name__ == "__main__":
    # A windowed app has no streams, and libraries that print would crash.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or sys.stdout
    multiprocessing.freeze_support()  # The worker process starts here too.
    main()
