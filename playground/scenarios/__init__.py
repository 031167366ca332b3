"""Ready workspaces, and the natural replies that the simulator gives to their questions."""
