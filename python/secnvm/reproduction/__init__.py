"""The papers' claims beside our measurements. docs/architecture.md gives the method."""
