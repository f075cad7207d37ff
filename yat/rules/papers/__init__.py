"""What is done with the questions of past papers and problem sheets."""
