"""A stand-in for a provider that needs no key. Its replies follow from the request alone, and say so."""
