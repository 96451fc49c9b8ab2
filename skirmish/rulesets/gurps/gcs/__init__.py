"""Characters saved by GURPS Character Sheet, in versions 2 to 5 of its format."""
