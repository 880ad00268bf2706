"""Stanza models: train, store and run them."""
