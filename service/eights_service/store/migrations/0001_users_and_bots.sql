-- Users, bots and their versions. A name_key is the name with case folded by the service (names.py),
-- so that uniqueness does not depend on the database's locale.

CREATE TABLE users (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    name_key text NOT NULL UNIQUE,
    role text NOT NULL CHECK (role IN ('admin', 'player')),
    email text,
    token_sha256 bytea UNIQUE,
    disabled boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE invites (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    code_sha256 bytea NOT NULL UNIQUE,
    note text,
    max_uses integer NOT NULL,
    uses integer NOT NULL DEFAULT 0 CHECK (uses <= max_uses),
    expires_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE bots (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    name_key text NOT NULL UNIQUE,
    -- That of its newest version.
    kind text NOT NULL CHECK (kind IN ('house', 'uploaded', 'http')),
    owner_id bigint REFERENCES users,
    retired_at timestamptz,
    url text,
    secret text,
    batch_size integer CHECK (batch_size BETWEEN 1 AND 256),
    max_concurrency integer CHECK (max_concurrency >= 1),
    CONSTRAINT only_house_bots_have_no_owner CHECK ((kind = 'house') = (owner_id IS NULL)),
    CONSTRAINT an_endpoint_is_whole CHECK (num_nonnulls(url, secret, batch_size, max_concurrency) IN (0, 4)),
    CONSTRAINT http_bots_have_an_endpoint CHECK (kind <> 'http' OR url IS NOT NULL)
);
CREATE INDEX bots_by_owner ON bots (owner_id);

CREATE TABLE versions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id bigint NOT NULL REFERENCES bots,
    number integer NOT NULL CHECK (number >= 1),
    status text NOT NULL DEFAULT 'checking' CHECK (status IN ('checking', 'ready', 'rejected')),
    rejection text,
    warnings text[] NOT NULL DEFAULT '{}',
    note text,
    source bytea,
    sha256 text,
    filename text,
    move_time_ms integer,
    -- Stamped while the bot is locked, not when the transaction began: a start can't miss one that was in time.
    submitted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (bot_id, number)
);
CREATE INDEX versions_to_check ON versions (id) WHERE status = 'checking';

-- What a bot printed. An entry outlives its tournament, so tournament_id refers to nothing.
CREATE TABLE logs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id bigint NOT NULL REFERENCES bots,
    version_id bigint NOT NULL REFERENCES versions,
    tournament_id text,
    text text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX logs_by_bot ON logs (bot_id, id);

CREATE TABLE idempotency_keys (
    user_id bigint NOT NULL REFERENCES users,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    result text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, key)
);
