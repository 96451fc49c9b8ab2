"""Commands laid out as the buttons and forms that a seat is offered."""
