"""Builds a graph inside sst's own interpreter, so it needs only the standard library."""
