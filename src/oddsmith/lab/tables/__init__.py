"""The rows that the step reads: each a rule enumerated for the parts that it declared."""
