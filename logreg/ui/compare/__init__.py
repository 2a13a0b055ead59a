"""The two views of the Compare page."""
