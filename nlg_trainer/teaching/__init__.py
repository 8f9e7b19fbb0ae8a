"""The teaching loop: what to ask, what an answer costs and gains, and learning from it."""
