"""Bots' own files. A format finds the texts in them, and writes back only those that changed."""
