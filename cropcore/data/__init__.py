"""From files to tidy tables: downloads, readers, records and weather."""
