"""Whether a wording says what its act means: the literal checks, and the judge."""
