"""The Study screen: the conversation, the book beside it, and a question by its address."""
