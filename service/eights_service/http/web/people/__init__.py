"""The pages of users, and the ways in: class lists, invites and sign-in links."""
