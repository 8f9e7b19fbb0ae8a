"""Rebuilds the adapters that ship: `python -m benchmarks.adapters judge|small|large SGD RNNLG`."""
