"""The pattern that finds a formula between dollar signs in Markdown."""

# As pandoc reads dollars, and stricter at the close, so that prices and $HOME/$USER stay as they are.
DOLLARS = r"\$\$(?P<display>[^$]{1,2000})\$\$|(?<![\w$\\])\$(?P<inline>[^\s$](?:[^$\n]{0,500}[^\s$\\])?)\$(?![\w$({])"
