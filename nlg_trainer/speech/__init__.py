"""Dictation: the microphone, Whisper, and matching a transcript to its act."""
