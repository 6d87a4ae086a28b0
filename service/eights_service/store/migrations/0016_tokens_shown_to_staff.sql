-- The member of staff who was shown a user's token, or the link that gave it. Never an admin.
ALTER TABLE users ADD COLUMN token_shown_to bigint REFERENCES users ON DELETE SET NULL;
