"""Reading and writing files: text, archives and spreadsheets."""
