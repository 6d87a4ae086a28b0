-- A bot that dials in has an endpoint's options, and no URL.
ALTER TABLE bots DROP CONSTRAINT an_endpoint_is_whole, DROP CONSTRAINT http_bots_have_an_endpoint;
ALTER TABLE bots
    ADD CONSTRAINT an_endpoint_is_whole CHECK (num_nonnulls(secret, batch_size, max_concurrency) IN (0, 3)),
    ADD CONSTRAINT http_bots_have_an_endpoint CHECK (kind <> 'http' AND url IS NULL OR secret IS NOT NULL);

-- Such a bot counts as connected until this time, which each of its polls puts off.
CREATE TABLE presence (
    bot_id bigint PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
    connected_until timestamptz NOT NULL
);
