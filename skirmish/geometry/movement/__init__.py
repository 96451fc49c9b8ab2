"""Steps and routes across a battlefield."""
