"""The GURPS example battle."""
