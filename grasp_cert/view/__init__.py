"""The live view in the browser, and the lines that show contacts."""
