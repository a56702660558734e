"""Many runs, in parallel and resumable. docs/studies.md shows how the layers fit together."""
