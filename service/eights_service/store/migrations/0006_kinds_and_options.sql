-- Facts that were inferred from others get columns of their own.

-- A name from eights/kinds.py. bots.kind is what the API shows for the newest version.
ALTER TABLE versions ADD COLUMN kind text;
UPDATE versions v
SET kind = CASE WHEN b.kind = 'house' THEN 'house' WHEN v.sha256 IS NULL THEN 'http' ELSE 'uploaded' END
FROM bots b WHERE b.id = v.bot_id;
ALTER TABLE versions ALTER COLUMN kind SET NOT NULL;

-- While a version is checked again: the verdict that it had, and when the recheck was asked for.
ALTER TABLE versions
    ADD COLUMN earlier_status text CHECK (earlier_status IN ('ready', 'rejected')),
    ADD COLUMN rechecked_at timestamptz;

ALTER TABLE matches ADD COLUMN queue text NOT NULL DEFAULT 'play' CHECK (queue IN ('play', 'http'));
UPDATE matches SET queue = 'http' WHERE NOT duplicate;
ALTER TABLE matches ALTER COLUMN queue DROP DEFAULT;
DROP INDEX matches_unfinished;
CREATE INDEX matches_unfinished ON matches (tournament_id, queue, deals_cut, id)
    WHERE status IN ('scheduled', 'running', 'failed');

-- endpoint_ids are the bots that the job calls. needs are what a worker must have to run it.
ALTER TABLE jobs RENAME COLUMN bot_ids TO endpoint_ids;
ALTER TABLE jobs ADD COLUMN needs text[];
UPDATE jobs j SET needs = CASE WHEN needs_sandbox THEN '{sandbox}' ELSE '{}' END::text[],
    endpoint_ids = ARRAY(
        SELECT v.bot_id FROM versions v
        WHERE v.kind = 'http'
            AND (v.id = j.version_id OR v.id IN (SELECT version_id FROM entrants WHERE id = ANY(j.entrant_ids)))
    );
ALTER TABLE jobs ALTER COLUMN needs SET NOT NULL, DROP COLUMN needs_sandbox;

-- Every setting that has no column, by name, so that a new setting or format needs no migration.
ALTER TABLE tournaments ADD COLUMN options jsonb NOT NULL DEFAULT '{}';
UPDATE tournaments SET options = jsonb_strip_nulls(jsonb_build_object(
    'matches_per_entrant', matches_per_entrant, 'max_games', max_games, 'margin', margin, 'alpha', alpha
));
ALTER TABLE tournaments
    DROP CONSTRAINT tournaments_format_check,
    DROP COLUMN matches_per_entrant, DROP COLUMN max_games, DROP COLUMN margin, DROP COLUMN alpha;

-- Upkeep that a request has asked for and a worker will do.
CREATE TABLE chores (name text PRIMARY KEY);
