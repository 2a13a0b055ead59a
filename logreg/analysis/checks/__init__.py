"""One question a check, answered as data, with its remedy."""
