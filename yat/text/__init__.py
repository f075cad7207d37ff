"""Words, sentences, languages and Markdown, handled the same way in sources, queries and answers."""
