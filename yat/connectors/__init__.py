"""The services that hold a learner's work, read on request and never changed."""
