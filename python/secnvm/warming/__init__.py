"""Brings a machine to its steady state before a host starts it. Runs inside sst too.

`lengths` finds how long to warm and to measure, and `start` gives the state that the units load.
Both drive a `walk` over a `stream` of requests, judge it by `settling`, and keep it in the `store`.
"""
