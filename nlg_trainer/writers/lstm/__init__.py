"""The papers' networks, and ours, as writers that go word by word."""
