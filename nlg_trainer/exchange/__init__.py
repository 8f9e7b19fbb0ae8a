"""Bringing a designer's files into a project, and handing the result to a bot."""
