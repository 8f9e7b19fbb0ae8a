"""The one kind of error that is meant for people to read."""


class UserError(Exception):
    """Something the user can mend. The message says what happened and what to do."""
