"""What can be said of one recording: its score, its metrics, and what is wrong with it."""
