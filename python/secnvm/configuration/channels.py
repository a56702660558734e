"""A channel's own value of a key, as in channel1.nvm.banks. A configuration has only those set.

A channel may have its own device (`device` for a file, ddr4.*, and nvm.* other than nvm.channels
and nvm.capacity), its own interconnect.latency, and its own wpq.drain_threshold, wpq.low_watermark,
wpq.burst_holds, wpq.row_hit_cap and counters.placement. Channels are equally large. A machine with
such keys keeps its channels and capacity under --device, unless that file describes single ones.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from secnvm.errors import InputError

_OF_A_CHANNEL = re.compile(r"channel([0-9]+)\.(.+)")


def key_of_channel(channel: int | None, key: str) -> str:
    """With no channel, it is the whole machine's."""
    return key if channel is None else f"channel{channel}.{key}"


def split_key(key: str) -> tuple[int | None, str]:
    found = _OF_A_CHANNEL.fullmatch(key)
    return (int(found[1]), found[2]) if found else (None, key)


def channels_keys(config: Mapping[str, object]) -> list[str]:
    return [key for key in config if key.startswith("channel") and split_key(key)[0] is not None]


def key_in_force(config: Mapping[str, object], channel: int, key: str) -> str:
    own = key_of_channel(channel, key)
    return own if own in config else key


def for_channel(config: Mapping[str, str], channel: int) -> dict[str, str]:
    """The configuration as the units of one channel have it."""
    prefix = key_of_channel(channel, "")
    own = {k.removeprefix(prefix): value for k, value in config.items() if k.startswith(prefix)}
    return {**config, **own}


def keys_hidden_by_channels(config: Mapping[str, str], channels: int, read: set[str]) -> set[str]:
    """The machine's keys that were read only by channels with values of their own."""
    return {
        key
        for _, key in map(split_key, channels_keys(config))
        if read.intersection(key_of_channel(n, key) for n in range(channels)) <= config.keys()
    }


@contextmanager
def naming_the_channel(config: Mapping[str, str]) -> Iterator[None]:
    """A unit that refuses its channel's own value knows the key only by the machine's name."""
    try:
        yield
    except InputError as error:
        for own in channels_keys(config):
            channel, key = split_key(own)
            if str(error).startswith(f"{key} = '{config[own]}'"):
                raise InputError(key_of_channel(channel, str(error))) from None
        raise
