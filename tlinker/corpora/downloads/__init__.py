"""Getting the public corpora from their pinned GitHub copies."""
