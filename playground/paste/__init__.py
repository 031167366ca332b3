"""Finding requests, responses and errors in whatever was pasted. Nothing in it is ever executed."""
