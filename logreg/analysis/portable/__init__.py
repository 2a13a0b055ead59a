"""A model as arithmetic, described once, for programs that do not have logreg.

`cells` go from a row's cells to each predictor's value, and `prediction` from those values to the
design and the prediction. Both give `expressions`, which each language has only to spell.
The `scorecard` and the `nomogram` tabulate the encoding itself, in `parts`.
"""
