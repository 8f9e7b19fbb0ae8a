"""Answers a running bot from a project's wordings. It needs no model."""
