"""The networks, and the one trainer, decoder and ranker that they share."""
