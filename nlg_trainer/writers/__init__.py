"""The models that propose wordings, behind one protocol."""
