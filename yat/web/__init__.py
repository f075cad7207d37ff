"""`yat web`: studying in a browser. It calls and draws, and holds no rule."""
