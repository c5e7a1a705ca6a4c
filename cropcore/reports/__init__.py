"""Results as files: CSV, workbooks and PDF."""
