"""The UIMA type system, and sorted, typed access to a CAS."""
