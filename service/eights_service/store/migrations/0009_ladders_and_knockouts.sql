-- Ladders, whose entrants follow their versions, and knockouts, which are seeded and revealed.

ALTER TABLE tournaments
    ADD COLUMN ends_at timestamptz,
    -- True from a ladder's start until its versions are pinned for good.
    ADD COLUMN following boolean NOT NULL DEFAULT false,
    -- When its standings last went into ladder_history, and its revision then.
    ADD COLUMN recorded_at timestamptz,
    ADD COLUMN recorded_revision bigint NOT NULL DEFAULT 0,
    -- How many of a knockout's pairings its host has revealed, and whether that is all of them.
    ADD COLUMN revealed integer NOT NULL DEFAULT 0,
    ADD COLUMN all_revealed boolean NOT NULL DEFAULT false;

-- An entrant is always one version, so that its matches say who played. In a ladder an entry is a line of
-- them, of which all but the last are former.
ALTER TABLE entrants
    -- The id that the entry's first entrant had; null for that one.
    ADD COLUMN entry_id bigint,
    ADD COLUMN former boolean NOT NULL DEFAULT false,
    -- The version that the entry stood for when it was last looked at, even if another entry had it already.
    ADD COLUMN followed_version_id bigint REFERENCES versions,
    ADD COLUMN pinned_at timestamptz,
    ADD COLUMN previous_rank integer,
    ADD COLUMN seeding integer;

CREATE INDEX entrants_former ON entrants (tournament_id, bot_id) WHERE former;

-- A finished match of earlier versions, which a ladder's standings count until this one has finished.
ALTER TABLE matches ADD COLUMN stand_in_id bigint;

CREATE TABLE ladder_history (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    entry_id bigint NOT NULL,
    bot_id bigint NOT NULL REFERENCES bots,
    at timestamptz NOT NULL,
    games bigint NOT NULL,
    win_rate double precision NOT NULL,
    win_rate_low double precision NOT NULL,
    win_rate_high double precision NOT NULL,
    rating double precision NOT NULL,
    version integer NOT NULL,
    rank integer NOT NULL,
    -- Whether the rank or the version differs from the entry's row before.
    moved boolean NOT NULL
);

CREATE INDEX ladder_history_in_order ON ladder_history (tournament_id, id);
CREATE INDEX ladder_history_of_moves ON ladder_history (tournament_id, id) WHERE moved;
CREATE INDEX ladder_history_by_entry ON ladder_history (entry_id, id);
CREATE INDEX ladder_history_by_version ON ladder_history (tournament_id, bot_id, version, id);
