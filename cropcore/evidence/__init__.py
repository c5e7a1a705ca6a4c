"""What is known as of a date."""
