"""Reading and writing files: battle files, maps and rosters, and the JSON that history is stored as."""
