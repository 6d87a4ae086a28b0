"""Reading and writing spreadsheets' files. No database and no HTTP."""
