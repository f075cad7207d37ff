"""Reads Markdown and plain text, with what Obsidian, Notion and Logseq add to them."""
