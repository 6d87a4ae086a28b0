-- A webhook is told of a tournament's events. Nothing is queued for it: the row says how far it has been
-- told, and holds the one message that is on its way.
CREATE TABLE webhooks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament_id text NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    owner_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    url text NOT NULL,
    secret text NOT NULL,
    events text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),

    -- The last row of ladder_history, and the tournament's finished_at, of which it has been told.
    told_history_id bigint NOT NULL,
    told_end timestamptz,

    message_id text,
    message text,
    -- How often that message has failed.
    failures integer NOT NULL DEFAULT 0,
    -- Nobody may take it up before this: the end of a worker's lease, or of the pause after a failure.
    held_until timestamptz NOT NULL DEFAULT now(),
    lease uuid,

    delivered_at timestamptz,
    last_error text,
    CONSTRAINT a_message_has_an_id CHECK ((message IS NULL) = (message_id IS NULL))
);
CREATE INDEX webhooks_by_tournament ON webhooks (tournament_id);

-- The verdicts of which it has been told. They come in no order, so one number would not do.
CREATE TABLE webhook_verdicts (
    webhook_id bigint REFERENCES webhooks ON DELETE CASCADE,
    version_id bigint REFERENCES versions ON DELETE CASCADE,
    status text NOT NULL,
    PRIMARY KEY (webhook_id, version_id)
);
