"""Rules for what a model drafts: what a chapter lacks, and what can be checked without a second call."""
