-- The address and options that came with a version. They become its bot's when it is admitted.
CREATE TABLE pending_endpoints (
    version_id bigint PRIMARY KEY REFERENCES versions,
    url text NOT NULL,
    secret text NOT NULL,
    batch_size integer NOT NULL CHECK (batch_size BETWEEN 1 AND 256),
    max_concurrency integer NOT NULL CHECK (max_concurrency >= 1)
);
