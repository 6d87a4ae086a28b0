-- email_set_by is the member of staff who gave the account its email. Never an admin.
-- A token that came from a link to such an email counts as shown to them, and token_mailed_to is that address.
ALTER TABLE users
    ADD COLUMN email_set_by bigint REFERENCES users ON DELETE SET NULL,
    ADD COLUMN token_mailed_to text;
