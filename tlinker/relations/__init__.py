"""Temporal labels and the algebra of their endpoints. Standard library only."""
