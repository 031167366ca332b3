"""The user's connections, and where their keys and the secrets of request bodies come from."""
