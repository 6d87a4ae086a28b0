-- What it takes to share a server between its users: whose a job is, what it holds, and what each has stored.

ALTER TABLE jobs
    DROP COLUMN needs,
    -- Whoever scheduled the tournament or submitted the version.
    ADD COLUMN owner_id bigint,
    -- How many sandboxed processes it has at once.
    ADD COLUMN uploads smallint,
    ADD COLUMN claimed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Set to have its worker give it back, which makes room for another.
    ADD COLUMN recalled boolean NOT NULL DEFAULT false,
    -- Those of its endpoints that it was waiting for at its last renewal.
    ADD COLUMN down_ids bigint[] NOT NULL DEFAULT '{}';
UPDATE jobs j SET
    owner_id = coalesce(
        (SELECT owner_id FROM tournaments WHERE id = j.tournament_id),
        (SELECT b.owner_id FROM versions v JOIN bots b ON b.id = v.bot_id WHERE v.id = j.version_id),
        0
    ),
    uploads = (
        SELECT count(*) FROM versions v
        WHERE v.kind = 'uploaded'
            AND (v.id = j.version_id OR v.id IN (SELECT version_id FROM entrants WHERE id = ANY(j.entrant_ids)))
    );
ALTER TABLE jobs ALTER COLUMN owner_id SET NOT NULL, ALTER COLUMN uploads SET NOT NULL;

-- Memory that one of a worker's queues is waiting for, and that the other is to leave free.
CREATE TABLE reservations (
    worker text PRIMARY KEY,
    queue text NOT NULL,
    uploads smallint NOT NULL,
    held_until timestamptz NOT NULL
);

-- How the latest attempts at jobs ended, and where. A row outlives its tournament, so it refers to nothing.
CREATE TABLE attempts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    worker text NOT NULL,
    version_id bigint,
    tournament_id text,
    match_id bigint,
    first_deal integer NOT NULL,
    deal_count integer NOT NULL,
    number integer NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    outcome text NOT NULL,
    games integer NOT NULL,
    timeouts integer NOT NULL,
    unreachable integer NOT NULL
);

-- What a sweeper last found a running tournament to be waiting for.
ALTER TABLE tournaments ADD COLUMN waits_for text;

-- About how much disk each takes, with its indexes. A match's counts its tallies and its games, and a
-- tournament's counts its entrants and its matches. A commit adds its games to both.
ALTER TABLE matches ADD COLUMN stored_bytes bigint NOT NULL DEFAULT 300;
ALTER TABLE tournaments ADD COLUMN stored_bytes bigint NOT NULL DEFAULT 2000;

-- An admin has no limit, so their games need not be read.
UPDATE matches m
SET stored_bytes = m.stored_bytes + (
    SELECT coalesce(sum(200 + octet_length(replay) + 4 * cardinality(points)), 0) FROM games WHERE match_id = m.id
)
FROM tournaments t JOIN users u ON u.id = t.owner_id
WHERE t.id = m.tournament_id AND u.role <> 'admin' AND m.deals_done > 0;
UPDATE tournaments t SET stored_bytes = stored_bytes
    + (SELECT coalesce(sum(stored_bytes), 0) FROM matches WHERE tournament_id = t.id)
    + (SELECT 200 * count(*) FROM entrants WHERE tournament_id = t.id);

-- The argument of each is 1 for rows that have come, and -1 for rows that have gone.
CREATE FUNCTION count_bytes_of_matches() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tournaments t SET stored_bytes = t.stored_bytes + TG_ARGV[0]::integer * sums.bytes
    FROM (SELECT tournament_id, sum(stored_bytes) AS bytes FROM changed GROUP BY tournament_id) sums
    WHERE t.id = sums.tournament_id;
    RETURN NULL;
END
$$;
CREATE TRIGGER new_matches_take_space AFTER INSERT ON matches
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION count_bytes_of_matches(1);
CREATE TRIGGER deleted_matches_free_space AFTER DELETE ON matches
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION count_bytes_of_matches('-1');

CREATE FUNCTION count_bytes_of_entrants() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tournaments t SET stored_bytes = t.stored_bytes + TG_ARGV[0]::integer * sums.bytes
    FROM (SELECT tournament_id, 200 * count(*) AS bytes FROM changed GROUP BY tournament_id) sums
    WHERE t.id = sums.tournament_id;
    RETURN NULL;
END
$$;
CREATE TRIGGER new_entrants_take_space AFTER INSERT ON entrants
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION count_bytes_of_entrants(1);
CREATE TRIGGER deleted_entrants_free_space AFTER DELETE ON entrants
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION count_bytes_of_entrants('-1');
