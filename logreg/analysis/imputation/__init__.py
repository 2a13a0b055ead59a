"""Multiple imputation. docs/imputation.md has the method.

`chain` completes one set, from `draws` and with the sampling's `context`. `pooling` fits the sets
alike, and `imputed` is the result. `scoring` is how it reads a gap in a new row, and
`summary` is what people are told of it.
"""
