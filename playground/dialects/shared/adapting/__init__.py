"""Adapting a conversation to a model: the steps that are the same in every dialect."""
