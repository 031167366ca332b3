"""How the APIs differ. Every example on the wire is made by the writers that the panes use."""
