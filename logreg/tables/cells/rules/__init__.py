"""One module for each rule about cells: what it decides, says and asks, and how it is replayed."""
