"""Where each point stands, what is due, and what is asked next."""
