"""One turn: routing the message, the model's loop, and the events that come out."""
