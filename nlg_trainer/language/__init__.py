"""Acts, patterns, the meaning check and surface text. Nothing here knows a domain, or torch."""
