"""What commands share: options, the client, and printing. Nothing here loads the arena or numpy."""
