"""Measurements, each run as `python -m benchmarks.NAME`. They are not tests, and assert nothing."""
