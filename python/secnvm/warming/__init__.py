"""Brings a machine to its steady state before a host starts it. Runs inside sst too.

`lengths` finds how long to warm and to measure, and `start` gives the state that the units load.
Both drive a `walk` over a `stream` of requests, judge it by `settling`, and keep it in the `store`.

The walk repeats the controller's order of steps and none of a scheme's logic, so a policy must
decide by addresses, counters and order, and keep its state in serialize(). One that looks at a
MAC's bytes needs warmup.mode=detailed. `secnvm check` holds the walk to the detailed controller,
and tests/python/test_warming.py holds the results to those of a detailed warm-up.

The queue starts empty, and the clock starts at the hand-over. A graph that is built by hand, and
cores that are not secnvm's, warm in detail. There `auto` is 10,000 operations after 5,000.
"""
