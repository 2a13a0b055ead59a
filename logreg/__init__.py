"""From a spreadsheet to a logistic regression, explained in plain words."""
