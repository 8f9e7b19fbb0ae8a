"""The window, the command line and the server: thin shells over `nlg_trainer`."""
