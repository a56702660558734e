"""A run as a file that Perfetto opens. Each unit logs what it does, and the logs are joined.

The slices of each unit:

- core group: read and write, from a request's issue until its answer is back.
- engine: read and write, from arrival until the answer, with the parts of the latency on the track
  below; barrier.
- tree updater: get counter and get mac, until the verified answer; persist, from a write's
  admission until its commit; prefetch; fill KIND, until the block is fetched and verified; write
  back KIND, until its commit.
- metadata cache: KIND hit, KIND miss and KIND prefetch. A lookup that joins a fill is a hit.
- PUB: log update, until its commit; evict, from the read of the oldest block until the head moves.
- queue: commit, until it is accepted; KIND entry, until the device has written it; read KIND.
- device: read KIND and write KIND. A "write KIND of the warm-up" is in no statistic.

Their arguments: start_ps and duration_ps; a request's physical address; a block's number in its
channel, its kind, and the data_block that it is wanted for; a node's level; a miss's victim; a
commit's blocks and kinds; the cause of a persist that is no plain write; forwarded, for a read
that a pending write answered; merged; and unfinished, if the timeline ended first.

No flow leads to a re-encryption, a memoization, or work whose cause began before the window. Under
Ariel a path starts at the engine. metadata.secnvm in the file holds format (1), version, scheme,
machine, workload, slices, end_ps and cut.
"""
