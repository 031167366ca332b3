"""What the Playground page does, without drawing: editing with undo, running panes, and the list of workspaces."""
