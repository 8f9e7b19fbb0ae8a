"""The window. Widgets render state and forward intent; the logic is in `nlg_trainer`."""
