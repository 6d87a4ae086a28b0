-- Tournaments, their entrants, and the matches laid out when they start.

CREATE TABLE tournaments (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    owner_id bigint NOT NULL REFERENCES users,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The fields as they were asked for, before defaults: a change is laid over these.
    request jsonb NOT NULL,

    name text NOT NULL,
    format text NOT NULL CHECK (format IN ('round_robin', 'gauntlet', 'duel')),
    table_size integer NOT NULL CHECK (table_size BETWEEN 2 AND 8),
    games_per_match integer NOT NULL CHECK (games_per_match > 0),
    matches_per_entrant integer CHECK (matches_per_entrant > 0),
    max_games integer,
    margin double precision,
    alpha double precision,
    ruleset text NOT NULL,
    rules jsonb NOT NULL,
    move_time_ms integer NOT NULL,
    time_bank_ms integer NOT NULL,
    allowed_kinds text[] NOT NULL,
    visibility text NOT NULL CHECK (visibility IN ('public', 'private')),
    open boolean NOT NULL,
    entries_per_player integer NOT NULL,
    -- Null while an open tournament waits to be started by hand.
    starts_at timestamptz,
    seed text NOT NULL,

    status text NOT NULL DEFAULT 'scheduled'
        CHECK (status IN ('scheduled', 'running', 'finished', 'cancelled', 'failed')),
    reason text,
    started_at timestamptz,
    finished_at timestamptz,
    -- How many seeds (its own, then its redeals' in order) were on show when it was last reopened.
    seeds_revealed integer NOT NULL DEFAULT 0,
    -- Both are of the matches that count.
    games_total bigint NOT NULL DEFAULT 0,
    games_done bigint NOT NULL DEFAULT 0,
    -- When play last began or resumed, and games_done then: the time left is estimated from these.
    resumed_at timestamptz,
    games_at_resume bigint NOT NULL DEFAULT 0,
    -- Goes up whenever what the standings show may have changed.
    revision bigint NOT NULL DEFAULT 0,

    CHECK (games_per_match % table_size = 0),
    CHECK ((format = 'duel') = (max_games IS NOT NULL AND margin IS NOT NULL AND alpha IS NOT NULL))
);
CREATE INDEX tournaments_by_owner ON tournaments (owner_id);
CREATE INDEX tournaments_unfinished ON tournaments (status, starts_at) WHERE status IN ('scheduled', 'running');

CREATE TABLE entrants (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    bot_id bigint NOT NULL REFERENCES bots,
    -- Set if it was entered as name@number.
    asked_version_id bigint REFERENCES versions,
    -- The version that plays, pinned at the start. An excluded entrant has none.
    version_id bigint REFERENCES versions,
    baseline boolean NOT NULL DEFAULT false,
    late boolean NOT NULL DEFAULT false,
    excluded_reason text,
    disqualified_reason text,

    UNIQUE (tournament_id, version_id),
    CHECK (version_id IS NULL OR excluded_reason IS NULL)
);
CREATE INDEX entrants_by_bot ON entrants (bot_id);

-- An entrant's matches, played again. Each time has a seed of its own, as the earlier ones may be known.
CREATE TABLE redeals (
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number integer NOT NULL CHECK (number > 0),
    entrant_id bigint NOT NULL REFERENCES entrants ON DELETE CASCADE,
    reason text NOT NULL,
    seed text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),

    PRIMARY KEY (tournament_id, number)
);

CREATE TABLE matches (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    -- The table's bots, in order. In a gauntlet the entrant comes first, then the baselines.
    entrant_ids bigint[] NOT NULL CHECK (cardinality(entrant_ids) BETWEEN 2 AND 8),
    -- False exactly when an HTTP bot sits at the table.
    duplicate boolean NOT NULL,
    -- The number of the redeal whose seed deals the cards; 0 for the tournament's own seed.
    redeal integer NOT NULL DEFAULT 0,
    deals_total integer NOT NULL,
    deals_cut integer NOT NULL DEFAULT 0,
    deals_done integer NOT NULL DEFAULT 0,
    status text NOT NULL DEFAULT 'scheduled'
        CHECK (status IN ('scheduled', 'running', 'finished', 'cancelled', 'failed')),
    -- False once a disqualification or a redeal has set it aside. Its games stay.
    counts boolean NOT NULL DEFAULT true
);
CREATE INDEX matches_by_tournament ON matches (tournament_id, id);
