"""What Responses refuses. The writer keeps within these constraints, and lint checks them."""

from playground.dialects.shared.names import NameFormat

MIN_TOKENS = 16
IDS = NameFormat(64, r"\s\S")
