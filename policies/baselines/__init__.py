"""Simple players, against which better ones are measured. They change only to mend bugs."""
