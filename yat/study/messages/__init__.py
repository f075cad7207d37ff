"""Has a model tell what a message is, where rules cannot."""
