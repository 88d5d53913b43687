-- What a player arranges for the whole table. Each conflict's log records it as it takes effect there.

ALTER TABLE seats ADD standing_orders boolean NOT NULL DEFAULT false;

CREATE TABLE loans (
    table_id  uuid NOT NULL,
    lender    uuid NOT NULL,
    character text NOT NULL,
    deputy    uuid NOT NULL,
    PRIMARY KEY (table_id, lender, character),
    FOREIGN KEY (table_id, lender) REFERENCES seats ON DELETE CASCADE,
    FOREIGN KEY (table_id, deputy) REFERENCES seats ON DELETE CASCADE
);

-- A token belongs to a device or a bot. Nobody knows when those that are here already were made.

ALTER TABLE tokens ADD id uuid NOT NULL DEFAULT gen_random_uuid(), ADD name text, ADD created_at timestamptz;
ALTER TABLE tokens ALTER created_at SET DEFAULT now();
