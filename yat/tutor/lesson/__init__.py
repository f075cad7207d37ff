"""The steps of a lesson: opener, questions, feedback and wrap-up."""
