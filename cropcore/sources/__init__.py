"""The public data sets, one file each, and their download."""
