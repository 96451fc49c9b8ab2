"""What a seat is offered: its buttons and forms, and the GM's editor forms."""
