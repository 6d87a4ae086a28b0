"""Private: plays a match among bots of any kind."""
