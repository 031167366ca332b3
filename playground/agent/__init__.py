"""The tool loop, and the executors that give its calls their results. It knows no workspace and no page."""
