"""The entries that make the system's scheduler call `yat run due` every hour."""
