"""Lines of sight, cover, and the ground in sight."""
