"""Who serves a dialect, and how: addresses, authentication, errors, lists of models and SDKs."""
