"""Acts, wordings, and filling in values."""
