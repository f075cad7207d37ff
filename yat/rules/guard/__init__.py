"""What a model may say and do in a lesson."""
