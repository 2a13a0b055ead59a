"""What is said about a result, as blocks, and the files that are made of them."""
