-- A backup finds Moot's tables by their primary keys, each of which leads with `table_id`.

-- The roster follows the log from `position`, so a table that was played before it existed needs no conversion.
CREATE TABLE rosters (
    table_id    uuid PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    position    bigint NOT NULL DEFAULT 0,
    upgraded_at bigint NOT NULL DEFAULT 0  -- the last position that Moot 0.1 wrote
);
INSERT INTO rosters (table_id, upgraded_at) SELECT id, position FROM tables;

CREATE TABLE characters (
    table_id uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    ruleset  text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    name     text NOT NULL,  -- as it is matched, and not as it is shown
    ref      text,
    seat     uuid,
    template boolean NOT NULL,
    retired  boolean NOT NULL,
    state    json NOT NULL,
    PRIMARY KEY (table_id, ruleset, id)
);
CREATE INDEX characters_by_name ON characters (table_id, name);
CREATE INDEX characters_by_ref ON characters (table_id, ref) WHERE ref IS NOT NULL;
CREATE INDEX characters_by_seat ON characters (table_id, seat) WHERE seat IS NOT NULL;

-- How much of what happened to each of a conflict's cast has reached the roster.
CREATE TABLE appearances (
    table_id    uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    conflict_id uuid NOT NULL,
    state       json NOT NULL,
    PRIMARY KEY (table_id, conflict_id)
);

CREATE TABLE character_records (
    table_id uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    ruleset  text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    revision integer NOT NULL,
    record   json NOT NULL,
    PRIMARY KEY (table_id, ruleset, id, revision)
);
CREATE TRIGGER never_changed BEFORE UPDATE OR TRUNCATE ON character_records EXECUTE FUNCTION refuse_change();
CREATE TRIGGER never_deleted BEFORE DELETE ON character_records FOR EACH ROW EXECUTE FUNCTION refuse_change();

CREATE TABLE drafts (
    table_id    uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    id          uuid NOT NULL,
    revision    integer NOT NULL DEFAULT 1,
    updated_at  timestamptz NOT NULL DEFAULT now(),
    title       text NOT NULL,
    ruleset     text,
    plan        json NOT NULL,
    seat_id     uuid,  -- who made it,
    key         text,  -- with which idempotency key,
    fingerprint text,  -- and a hash of that request
    PRIMARY KEY (table_id, id),
    UNIQUE (table_id, seat_id, key)
);

-- The draft that a conflict was opened from. It is the GM's secret, and so is not in the log.
CREATE TABLE openings (
    table_id    uuid NOT NULL,
    conflict_id uuid NOT NULL,
    draft_id    uuid NOT NULL,
    PRIMARY KEY (table_id, conflict_id),
    FOREIGN KEY (table_id, draft_id) REFERENCES drafts ON DELETE CASCADE
);
CREATE INDEX openings_by_draft ON openings (table_id, draft_id);

CREATE TABLE house_rules (
    table_id uuid NOT NULL REFERENCES tables ON DELETE CASCADE,
    ruleset  text NOT NULL,
    fields   json NOT NULL,
    PRIMARY KEY (table_id, ruleset)
);

-- A projection that follows the log from `position`. A row that is deleted is made again at the next read.
CREATE TABLE tallies (
    table_id uuid PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    position bigint NOT NULL,
    format   text NOT NULL,
    state    json NOT NULL
);

CREATE INDEX corrections_by_age ON entries (table_id, position) WHERE reach IS NOT NULL;

ALTER TABLE summaries ADD archived boolean DEFAULT false;

CREATE OR REPLACE FUNCTION project(s summaries, new_checkpoints json) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE summaries
    SET (version, head, format, finished, disputed, archived, participants, seats, state)
      = (s.version, s.head, s.format, s.finished, s.disputed, s.archived, s.participants, s.seats, s.state)
    WHERE table_id = s.table_id AND conflict_id = s.conflict_id;
    IF NOT FOUND THEN
        SELECT position INTO s.position FROM entries
        WHERE table_id = s.table_id AND conflict_id = s.conflict_id AND version = 1;
        INSERT INTO summaries VALUES (s.*);
    END IF;
    IF new_checkpoints IS NOT NULL THEN
        INSERT INTO checkpoints SELECT s.table_id, s.conflict_id, c.version, s.format, c.state
        FROM json_to_recordset(new_checkpoints) AS c(version integer, state json);
    END IF;
END $$;

-- Appends a batch of requests, each with its projections, and gives the table's position before each.
-- It gives null for a request that lost: its conflict has moved on, its key is taken, or its table is gone.
-- It gives -1 for one whose table is locked, and does not wait.
-- A plan that was made while the tables were empty must still use their indexes once they are large.
CREATE OR REPLACE FUNCTION append(table_ids uuid[], batch json) RETURNS SETOF bigint LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    a record;
    before bigint;
    lost boolean;
    held uuid[] := ARRAY(SELECT id FROM tables WHERE id = ANY (table_ids) FOR NO KEY UPDATE SKIP LOCKED);
BEGIN
    FOR a IN SELECT * FROM json_to_recordset(batch) AS (
        table_id uuid, conflict_id uuid, previous text, seat_id uuid, key text, fingerprint text, wrote integer,
        seated uuid[], entries json, events json, summary summaries, checkpoints json
    ) LOOP
        -- Each check is a statement of its own, so that a request pays only for those that it needs.
        IF a.table_id <> ALL (held) THEN
            RETURN NEXT (SELECT -1 FROM tables WHERE id = a.table_id);
            CONTINUE;
        END IF;
        lost := false;
        IF a.key IS NOT NULL THEN
            lost := EXISTS (SELECT FROM entries WHERE table_id = a.table_id AND seat_id = a.seat_id AND key = a.key);
        END IF;
        IF a.seated IS NOT NULL AND NOT lost THEN
            lost := NOT a.seated <@ ARRAY(SELECT id FROM seats WHERE table_id = a.table_id AND role <> 'spectator');
        END IF;
        UPDATE tables SET position = position + a.wrote
        WHERE id = a.table_id AND NOT lost AND a.previous IS NOT DISTINCT FROM (
            SELECT hash FROM entries WHERE table_id = a.table_id AND conflict_id = a.conflict_id
            ORDER BY version DESC LIMIT 1)
        RETURNING position - a.wrote INTO before;
        IF FOUND THEN
            INSERT INTO entries
            SELECT a.table_id, a.conflict_id, e.version, e.base, e.kind, e.at, e.seat, e.seat_name,
                   e.amends, e.repeats, e.hash, before + e.n, e.reach,
                   CASE WHEN e.n = 1 THEN a.key END, CASE WHEN e.n = 1 THEN a.fingerprint END,
                   CASE WHEN e.n = 1 THEN a.wrote END
            FROM json_to_recordset(a.entries) AS e(
                n integer, version integer, base integer, kind text, at timestamptz, seat uuid, seat_name text,
                amends integer, repeats integer, hash text, reach integer);
            INSERT INTO events SELECT a.table_id, a.conflict_id, e.version, e.index, e.body, e.salt
            FROM json_to_recordset(a.events) AS e(version integer, index integer, body json, salt text);
            IF (a.summary).version IS NOT NULL THEN
                PERFORM project(a.summary, a.checkpoints);
            END IF;
        END IF;
        RETURN NEXT before;
    END LOOP;
END $$;
