"""One file for each board or bus, behind the interface in driver.py."""
