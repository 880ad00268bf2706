"""Training corpora and their splits."""
