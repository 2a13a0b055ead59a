"""The second stage: find the header and the rows of data among all that a file holds."""
