-- A webhook is a reader of its table's log. Nothing is queued for it, so a command writes nothing here.
CREATE TABLE webhooks (
    table_id      uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    id            uuid NOT NULL,
    url           text NOT NULL,
    format        text NOT NULL CHECK (format IN ('json', 'discord', 'slack')),
    send          text NOT NULL CHECK (send IN ('everything', 'turns')),
    secret        text NOT NULL,
    console_url   text NOT NULL,  -- where the GM reached Moot, for the links of a server with no --public-url
    created_at    timestamptz NOT NULL DEFAULT now(),
    cursor        bigint NOT NULL,             -- the position at which the last request that was wholly sent ends
    sent          integer NOT NULL DEFAULT 0,  -- how many lines or entries of the next request were sent
    paused        boolean NOT NULL DEFAULT false,
    due_at        timestamptz,  -- when any process may claim it; null while it has nothing to send
    lease         uuid,         -- the claim of the process that is sending, which lapses at `due_at`
    failures      integer NOT NULL DEFAULT 0,  -- in a row
    failing_since timestamptz,
    last_error    text,
    last_error_at timestamptz,
    delivered_at  timestamptz,
    seat_id       uuid,  -- who made it,
    key           text,  -- with which idempotency key,
    fingerprint   text,  -- and a hash of that request
    PRIMARY KEY (table_id, id)
);
CREATE INDEX webhooks_due ON webhooks ((failures > 0), due_at) WHERE due_at IS NOT NULL AND NOT paused;

CREATE TABLE handles (
    table_id uuid NOT NULL,
    seat_id  uuid NOT NULL,
    discord  text,
    slack    text,
    PRIMARY KEY (table_id, seat_id),
    FOREIGN KEY (table_id, seat_id) REFERENCES seats ON DELETE CASCADE
);
