"""What people see: the browser, the terminal, and the lines that show contacts."""
