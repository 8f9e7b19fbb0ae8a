"""Decides whether to skip, ask for a dictation or ask for typing."""
