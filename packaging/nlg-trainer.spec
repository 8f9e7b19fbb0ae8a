# PyInstaller's recipe for the double-clickable app: `make app`.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE = Path(SPECPATH)
ICON = str(HERE / "icon.png")
WITH_DATA = ("nlg_trainer_assets", "whisper", "py3langid", "silero_vad", "ssf", "kernels")  # transformers imports the last.

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(HERE.parent / folder) for folder in (".", "ui", "assets")],
    datas=[file for package in WITH_DATA for file in collect_data_files(package)],
    hiddenimports=["silero_vad"] + collect_submodules("transformers.models.llama") + collect_submodules("transformers.models.deberta_v2"),
    # triton is a gigabyte that we never call; the rest only come with the development tools.
    excludes=["triton", "tkinter", "mypy", "pytest"],
    module_collection_mode={"inflect": "py"},  # Its type checker reads its source.
)
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="nlg-trainer",
    console=False,
    icon=None if sys.platform == "linux" else ICON,
    entitlements_file=str(HERE / "entitlements.plist"),
)
for_desktops = [(name, str(HERE / name), "DATA") for name in ("nlg-trainer.desktop", "icon.png")]
folder = COLLECT(executable, analysis.binaries, analysis.datas, for_desktops, name="nlg-trainer")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="NLG Trainer.app",
        icon=ICON,
        bundle_identifier="org.nlg-trainer.app",
        version=version("nlg-trainer"),
        info_plist={"NSMicrophoneUsageDescription": "To write down the sentences that you dictate."},
    )
