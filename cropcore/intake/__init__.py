"""Users' files: reading, checking and storing them."""
