"""From a plan to its result, on either engine."""
