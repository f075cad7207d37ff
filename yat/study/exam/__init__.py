"""Sets an exam, plans for it, and finds what to practise."""
