"""Tells what a learner's message is: an answer, a question, a request or a command."""
