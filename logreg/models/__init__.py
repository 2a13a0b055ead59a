"""The design matrix, the objectives and their solvers."""
