"""The simulated designer, and the papers' tables and figures."""
