"""A topic is a function from an analysis to blocks."""
