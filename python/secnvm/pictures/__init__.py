"""Pictures for a paper, and the HTML report that gathers them.

`bars`, `lines`, `scatter` and `report` work from plain labels and numbers.
"""
