"""How the APIs differ. Every example request is made by the writers that the panes use."""
