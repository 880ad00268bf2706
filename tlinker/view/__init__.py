"""A document's timeline, as a page and as text."""
