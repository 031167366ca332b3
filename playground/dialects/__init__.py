"""Wire formats. Each has readers and writers that meet at the neutral model; `api` is the way in."""
