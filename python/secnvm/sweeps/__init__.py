"""Many runs, in parallel and resumable. docs/sweeps.md shows how the layers fit together."""
