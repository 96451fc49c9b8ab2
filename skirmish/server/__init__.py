"""The running process: start-up, limits, the database and backups."""
