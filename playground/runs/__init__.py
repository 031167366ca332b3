"""Sending requests: connections, the HTTP client, retries and the open workspace. It knows no database."""
