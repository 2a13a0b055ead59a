"""A table and every choice made about it, as one file."""

from logreg.project.archive import SUFFIX, Project, is_project, load_project

__all__ = ["SUFFIX", "Project", "is_project", "load_project"]
