"""The kit: the modules in this folder are all that a game may import."""
