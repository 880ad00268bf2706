"""TimeML in and out."""
