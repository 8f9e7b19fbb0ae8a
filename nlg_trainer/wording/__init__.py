"""What a project can say with no model: its stored wordings, and its templates joined."""
