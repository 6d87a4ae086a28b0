-- Work under way, the workers that do it, and how fast entrants have been found to play.

-- A job is a piece of a match or the admission of a version. Its row is made when it is first claimed
-- and deleted by its commit, so this table stays about as small as the number of busy slots.
-- match_id and tournament_id refer to nothing on purpose: a lease outlives a deleted tournament until
-- its worker has stopped, and until then still counts against an endpoint's max_concurrency.
CREATE TABLE jobs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    queue text NOT NULL CHECK (queue IN ('play', 'http')),
    bot_ids bigint[] NOT NULL,
    needs_sandbox boolean NOT NULL,

    version_id bigint UNIQUE REFERENCES versions,

    tournament_id text,
    match_id bigint,
    entrant_ids bigint[] NOT NULL DEFAULT '{}',
    first_deal integer NOT NULL DEFAULT 0,
    deal_count integer NOT NULL DEFAULT 0,

    -- The lease is new at every claim, and only its holder can commit. Null while the job waits.
    lease uuid UNIQUE,
    worker text,
    -- Nobody else may claim it before this: the end of the lease, or of the pause after an error.
    held_until timestamptz NOT NULL,
    -- How many claims came before this one, and how many of those ended in an error, or in a crash.
    attempt integer NOT NULL DEFAULT 0,
    errors integer NOT NULL DEFAULT 0,
    crashes integer NOT NULL DEFAULT 0,

    CONSTRAINT a_piece_or_an_admission CHECK (
        CASE WHEN version_id IS NULL THEN num_nulls(tournament_id, match_id) = 0 AND deal_count > 0
        ELSE num_nonnulls(tournament_id, match_id) = 0 END
    ),
    CONSTRAINT a_lease_has_a_worker CHECK ((lease IS NULL) = (worker IS NULL))
);

-- Claiming takes the first of these, and a commit asks whether any is left.
CREATE INDEX matches_unfinished ON matches (tournament_id, duplicate, deals_cut, id)
    WHERE status IN ('scheduled', 'running', 'failed');

CREATE TABLE paces (
    entrant_id bigint PRIMARY KEY REFERENCES entrants ON DELETE CASCADE,
    seconds_per_game double precision NOT NULL CHECK (seconds_per_game > 0),
    setup_seconds double precision NOT NULL CHECK (setup_seconds >= 0)
);

CREATE TABLE workers (
    name text PRIMARY KEY,
    slots integer NOT NULL,
    http_slots integer NOT NULL,
    -- Null if the worker has proved its sandbox.
    sandbox_problem text,
    alive_until timestamptz NOT NULL
);
