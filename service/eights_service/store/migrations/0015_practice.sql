-- Games that a person plays against bots.

CREATE TABLE practice_games (
    id text PRIMARY KEY,
    -- A guest's game has the hash of their address instead, by which their games are counted.
    user_id bigint REFERENCES users,
    address_sha256 bytea,
    ruleset text NOT NULL,
    rules jsonb NOT NULL,
    -- The opponents, from seat 1. The person has seat 0.
    version_ids bigint[] NOT NULL,
    -- All the cards follow from the key, and the position from the moves: two bytes each, forced ones too.
    key bytea NOT NULL,
    moves bytea NOT NULL DEFAULT '',
    -- [{"seat", "cause", "round", "event", "message"}, ...]
    forfeits jsonb NOT NULL DEFAULT '[]',
    -- The version that has been asked what it would play here, and then its move, or why it has none.
    hint_version_id bigint REFERENCES versions,
    hint_move text,
    hint_fault text,
    -- Set while a worker has to think: the versions that it may have to seat.
    queue text CHECK (queue IN ('play', 'http')),
    thinker_ids bigint[] NOT NULL DEFAULT '{}',
    moved_at timestamptz NOT NULL DEFAULT clock_timestamp(),

    CONSTRAINT a_users_or_a_guests CHECK (num_nonnulls(user_id, address_sha256) = 1)
);
CREATE INDEX practice_games_of_user ON practice_games (user_id, moved_at);
CREATE INDEX practice_games_of_address ON practice_games (address_sha256, moved_at);
CREATE INDEX practice_games_thinking ON practice_games (queue, moved_at) WHERE queue IS NOT NULL;

-- Bots that any user who can see them may play against.
CREATE TABLE playable_bots (bot_id bigint PRIMARY KEY REFERENCES bots);

ALTER TABLE jobs
    ADD COLUMN practice_id text UNIQUE,
    DROP CONSTRAINT a_piece_or_an_admission,
    ADD CONSTRAINT one_kind_of_job CHECK (
        num_nonnulls(version_id, match_id, practice_id) = 1 AND (match_id IS NULL) = (tournament_id IS NULL)
        AND (match_id IS NULL OR deal_count > 0)
    );
