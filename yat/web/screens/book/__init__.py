"""The Book screen: its contents, a page, its pictures, and search."""
