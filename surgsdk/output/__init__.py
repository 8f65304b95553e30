"""What leaves the program: files written safely, rows of results, progress bars and notes."""
