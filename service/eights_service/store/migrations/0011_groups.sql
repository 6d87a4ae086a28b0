-- Groups with their members and teams, sign-in links, and what a course adds to a tournament.

-- A private user came in through a group, and is hidden from outsiders. Others see display_name, if it is set.
ALTER TABLE users
    ADD COLUMN ids jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN private boolean NOT NULL DEFAULT false,
    ADD COLUMN display_name text,
    ADD COLUMN display_key text UNIQUE,
    ADD COLUMN erased boolean NOT NULL DEFAULT false,
    ADD COLUMN link_mailed_at timestamptz,
    ADD COLUMN link_used_at timestamptz,
    ADD CONSTRAINT a_private_user_has_a_display_name CHECK (display_name IS NOT NULL OR NOT private);

CREATE TABLE groups (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    name text NOT NULL,
    team_size integer CHECK (team_size >= 1),
    students_form_teams boolean NOT NULL DEFAULT false,
    archived boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Here and in members, bot_name is for a submission that names no bot. It is random, to give nothing away.
CREATE TABLE teams (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id text NOT NULL REFERENCES groups,
    name text NOT NULL,
    name_key text NOT NULL,
    code text NOT NULL,
    bot_name text NOT NULL,

    UNIQUE (group_id, name_key)
);

-- email and ids are what this group's staff gave. The user's own can be changed only by who may act as them.
-- Someone who is dropped keeps their row, so that another group's staff can't take over what they did here.
CREATE TABLE members (
    group_id text NOT NULL REFERENCES groups,
    user_id bigint NOT NULL REFERENCES users,
    role text NOT NULL CHECK (role IN ('student', 'staff')),
    team_id bigint REFERENCES teams ON DELETE SET NULL,
    email text,
    ids jsonb NOT NULL DEFAULT '{}',
    bot_name text NOT NULL,
    dropped boolean NOT NULL DEFAULT false,
    joined_at timestamptz NOT NULL DEFAULT now(),

    PRIMARY KEY (group_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX members_by_team ON members (team_id);

ALTER TABLE invites ADD COLUMN group_id text REFERENCES groups;

ALTER TABLE bots ADD COLUMN team_id bigint REFERENCES teams ON DELETE SET NULL;
CREATE INDEX bots_by_team ON bots (team_id);

CREATE TABLE sign_in_links (
    code_sha256 bytea PRIMARY KEY,
    user_id bigint NOT NULL REFERENCES users,
    -- Whoever was shown the link; null for one that was mailed.
    issuer_id bigint REFERENCES users,
    expires_at timestamptz NOT NULL
);
CREATE INDEX sign_in_links_by_user ON sign_in_links (user_id);

ALTER TABLE tournaments ADD COLUMN group_id text GENERATED ALWAYS AS (options ->> 'group') STORED REFERENCES groups;
CREATE INDEX tournaments_by_group ON tournaments (group_id);

-- Who gets the mark of an entry that has closed. Written before teams change, so that past marks stand.
CREATE TABLE credits (
    entrant_id bigint NOT NULL REFERENCES entrants ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,
    team_id bigint REFERENCES teams ON DELETE SET NULL,
    team text,

    PRIMARY KEY (entrant_id, user_id)
);

-- A later deadline for a student, which holds for their team too.
CREATE TABLE extensions (
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,
    deadline timestamptz NOT NULL,
    -- True once it has passed and its entry has been pinned.
    closed boolean NOT NULL DEFAULT false,

    PRIMARY KEY (tournament_id, user_id)
);
CREATE INDEX extensions_open ON extensions (deadline) WHERE NOT closed;

-- A student who may see the games of their own entry.
CREATE TABLE releases (
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,

    PRIMARY KEY (tournament_id, user_id)
);
