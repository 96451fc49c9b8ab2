"""Maps made elsewhere: Universal VTT, Watabou's dungeons and towns, and plain pictures."""
