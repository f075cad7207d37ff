"""The forms of question. Each is one file, which says how it is shown, graded, hinted and guarded."""
