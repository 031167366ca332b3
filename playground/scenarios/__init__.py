"""Ready-made workspaces, and the scripted replies that the simulator gives to their questions."""
