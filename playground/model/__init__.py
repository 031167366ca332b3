"""Neutral values: conversations, replies, changes and workspaces, in no dialect."""
