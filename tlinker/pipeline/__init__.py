"""Chains of annotators: build, train, store and run them."""
