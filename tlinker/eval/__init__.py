"""Temporal awareness and its statistics. Knows no model."""
