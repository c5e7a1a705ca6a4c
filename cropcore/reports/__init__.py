"""CSV, workbook and bulletin."""
