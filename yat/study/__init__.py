"""Everything a learner can do: load state, apply a rule, append a record."""
