"""The computer that secnvm runs on: its cores, signals, files and optional pieces."""
