"""The forms outside a battle's commands."""
