"""An env's knowledge base in DeepTutor, and the lessons that DeepTutor gives from it."""
