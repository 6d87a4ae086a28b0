-- Browsers that are signed in. A session counts only while token_sha256 is still its user's.

CREATE TABLE sessions (
    secret_sha256 bytea PRIMARY KEY,
    user_id bigint NOT NULL REFERENCES users,
    token_sha256 bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE INDEX sessions_of_user ON sessions (user_id, expires_at);
