"""Past papers, problem sheets and the files that answer them."""
