"""Pages, fragments and pushes."""
