"""The project: one SQLite file that holds everything."""
