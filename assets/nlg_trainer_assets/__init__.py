"""The files that ship with the app."""

from pathlib import Path

DEMO = Path(__file__).parent / "demo"
ICON = Path(__file__).parent / "icon.svg"
ADAPTERS = DEMO.with_name("adapters")
