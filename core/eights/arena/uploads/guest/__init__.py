"""What runs beside a stranger's code, whatever its language. A bot can tamper with all of it."""
