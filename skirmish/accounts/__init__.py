"""GMs' accounts and sign-in links."""
