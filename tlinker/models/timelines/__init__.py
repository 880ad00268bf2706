"""Choose labels that some timeline satisfies."""
