"""The commands on sources, the warehouse and stored data."""
