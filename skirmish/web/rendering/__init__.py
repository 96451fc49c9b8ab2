"""From layers to HTML, and from one rendering to the next."""
