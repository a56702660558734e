"""Crashes, attacks and laws, and the commands that hold a scheme to them."""
