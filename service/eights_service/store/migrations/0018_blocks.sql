-- Pieces that one slot plays together have the same block, for as long as they are leased. It counts as one
-- job, with block_uploads in place of uploads.
ALTER TABLE jobs
    ADD COLUMN block uuid,
    ADD COLUMN block_uploads integer,
    ADD CONSTRAINT a_block_is_leased CHECK (block IS NULL OR lease IS NOT NULL);

-- A block is made of the matches that a few entrants have yet to play among themselves.
CREATE INDEX matches_uncut_by_first ON matches ((entrant_ids[1]), (entrant_ids[2]))
    WHERE queue = 'play' AND status IN ('scheduled', 'running') AND deals_cut < deals_total;
CREATE INDEX matches_uncut_by_second ON matches ((entrant_ids[2]), (entrant_ids[1]))
    WHERE queue = 'play' AND status IN ('scheduled', 'running') AND deals_cut < deals_total;
