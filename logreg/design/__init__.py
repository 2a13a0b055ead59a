"""From a table and its settings to the rows, columns and design matrix of a model."""
