-- How long each entrant has taken over its moves. Tournaments played before this have no rows.

CREATE TABLE thinking (
    entrant_id bigint PRIMARY KEY REFERENCES entrants ON DELETE CASCADE,
    moves bigint NOT NULL,
    seconds double precision NOT NULL,
    worst_seconds double precision NOT NULL,
    clock_share double precision NOT NULL
);
