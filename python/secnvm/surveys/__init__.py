"""All schemes on one machine, and the mixes of policies that no paper tried."""
