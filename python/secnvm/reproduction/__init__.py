"""The papers' claims beside our measurements. docs/reproduction.md gives the method."""
