"""Many recordings at once: finding them, sharing out the work, and what became of each."""
