"""What each viewpoint sees, remembers and may be told."""
