"""The Progress screen: weak topics and mistakes, the map, and the history."""
