"""What Responses refuses. The writer keeps within these constraints, and lint checks them."""

from playground.dialects.shared.names import Names

MIN_TOKENS = 16
IDS = Names(64, r"\s\S")
