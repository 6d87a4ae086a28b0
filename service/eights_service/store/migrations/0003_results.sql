-- Games, the tallies that standings are read from, and the details of faults.

-- Lists of small numbers are bytes, one each: an array's header alone takes 24.
CREATE TABLE games (
    match_id bigint NOT NULL,
    -- deal * seats + rotation
    number integer NOT NULL,
    attempt integer NOT NULL,
    first_dealer smallint NOT NULL,
    -- For each seat, its entrant's place in the match's entrant_ids, from 0.
    seating bytea NOT NULL,
    winner_seats bytea NOT NULL,
    rounds_won bytea NOT NULL,
    -- A letter for each round: o(ut), b(locked) or c(apped).
    endings text NOT NULL,
    totals integer[] NOT NULL,
    -- Round after round, seat by seat.
    points integer[] NOT NULL,
    -- [{"seat", "round", "event", "cause"}, ...], or null for none. The details are in faults, while they last.
    faults jsonb,
    replay bytea NOT NULL,

    PRIMARY KEY (match_id, number)
);

-- This stands in for a foreign key, whose check for each row would cost more than the row. Games are written
-- with their match's tallies, which do have one.
CREATE FUNCTION delete_games_of_matches() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM games WHERE match_id IN (SELECT id FROM deleted);
    RETURN NULL;
END
$$;
CREATE TRIGGER games_go_with_their_match AFTER DELETE ON matches
    REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION delete_games_of_matches();

-- In the tallies a win is 840 shares, so that up to eight winners split it exactly. A deal's rotations are one
-- observation: squares sums the square of each deal's shares, and spread is the same about their mean.
CREATE TABLE entrant_tallies (
    match_id bigint NOT NULL REFERENCES matches ON DELETE CASCADE,
    entrant_id bigint NOT NULL,
    deals bigint NOT NULL,
    shares bigint NOT NULL,
    squares bigint NOT NULL,
    spread bigint GENERATED ALWAYS AS (squares - div(shares::numeric * shares, deals)) STORED,
    points bigint NOT NULL,
    rounds_played bigint NOT NULL,
    rounds_won bigint NOT NULL,
    faults bigint NOT NULL,

    PRIMARY KEY (match_id, entrant_id)
);

-- From the side of first_id. Finishing ahead of the other is a win, and finishing level half of one.
CREATE TABLE pair_tallies (
    match_id bigint NOT NULL REFERENCES matches ON DELETE CASCADE,
    first_id bigint NOT NULL,
    second_id bigint NOT NULL,
    deals bigint NOT NULL,
    shares bigint NOT NULL,
    squares bigint NOT NULL,
    spread bigint GENERATED ALWAYS AS (squares - div(shares::numeric * shares, deals)) STORED,
    point_difference bigint NOT NULL,

    PRIMARY KEY (match_id, first_id, second_id)
);

-- How far a duel's test has come: the pair's tally over the unbroken run of deals from the first.
CREATE TABLE duel_tests (
    match_id bigint PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    deals bigint NOT NULL,
    shares bigint NOT NULL,
    squares bigint NOT NULL,
    point_difference bigint NOT NULL
);

-- What only a bot's owner sees of a fault. Each bot keeps its newest.
CREATE TABLE faults (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    match_id bigint NOT NULL REFERENCES matches ON DELETE CASCADE,
    bot_id bigint NOT NULL REFERENCES bots,
    created_at timestamptz NOT NULL DEFAULT now(),
    version integer NOT NULL,
    game_number integer NOT NULL,
    seat smallint NOT NULL,
    round smallint NOT NULL,
    event integer NOT NULL,
    cause text NOT NULL,
    message text NOT NULL,
    view json NOT NULL,
    answer text
);
CREATE INDEX faults_by_bot ON faults (bot_id, id);
CREATE INDEX faults_by_match ON faults (match_id);

-- One row for each round and seat.
CREATE VIEW round_tallies AS
SELECT m.tournament_id, g.match_id, g.number AS game_number, m.counts, r.round, s.seat,
    b.name AS bot, v.number AS version,
    (g.first_dealer + r.round - 1) % cardinality(g.totals) AS dealer,
    CASE substr(g.endings, r.round, 1) WHEN 'o' THEN 'out' WHEN 'b' THEN 'blocked' ELSE 'capped' END AS ending,
    g.points[(r.round - 1) * cardinality(g.totals) + s.seat + 1] AS points,
    (SELECT sum(g.points[earlier * cardinality(g.totals) + s.seat + 1])
     FROM generate_series(0, r.round - 1) earlier) AS total
FROM matches m
JOIN games g ON g.match_id = m.id
CROSS JOIN generate_series(1, length(g.endings)) r (round)
CROSS JOIN generate_series(0, cardinality(g.totals) - 1) s (seat)
JOIN entrants e ON e.id = m.entrant_ids[get_byte(g.seating, s.seat) + 1]
JOIN bots b ON b.id = e.bot_id
JOIN versions v ON v.id = e.version_id;
