"""A run as a file that Perfetto opens. Each unit logs what it does, and the logs are joined."""
