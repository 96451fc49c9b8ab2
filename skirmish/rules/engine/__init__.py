"""How any command is read, checked and carried out."""
