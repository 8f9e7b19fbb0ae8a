"""NLG Trainer's headless core."""
