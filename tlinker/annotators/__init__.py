"""Annotators: a CAS in, the same CAS with more in it out."""
