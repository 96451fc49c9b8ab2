"""A character sheet's contents: attributes, skills and weapons."""
