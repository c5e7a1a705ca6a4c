"""An advance estimate in words and tables, the same on the page and in its files."""
