"""What outlives the process: workspaces, runs and connections in SQLite, and keys in the OS keyring."""
