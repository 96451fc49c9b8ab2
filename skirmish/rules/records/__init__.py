"""The immutable records that a battle is made of, and the state that holds them."""
