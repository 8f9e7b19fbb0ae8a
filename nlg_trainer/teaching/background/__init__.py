"""Runs the models in the background: what is due, the jobs, and their worker."""
