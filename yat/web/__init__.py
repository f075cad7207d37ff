"""`yat web`: the dashboard and lessons in a browser. It calls and draws, and holds no rule."""
