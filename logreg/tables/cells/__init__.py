"""The third stage: the cells of each column to typed values."""
