"""Campaigns: a group of players and their party, kept from one battle to the next."""
