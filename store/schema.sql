-- Version 1.

CREATE TABLE take (
    id         INTEGER PRIMARY KEY,
    cassette   TEXT NOT NULL,    -- relative to the store's folder
    number     INTEGER NOT NULL, -- the N of CASSETTE@N
    started    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    -- The hash of the cassette's file, which holds the take's saved exchanges. It is
    -- '' if there was no file, and NULL once the take has been set aside.
    file_hash  TEXT,
    intent     TEXT NOT NULL,    -- '' adds to the file; 'fresh' and 'approve' will replace it
    saved      INTEGER NOT NULL DEFAULT 0, -- how many exchanges are in the file
    manifest   BLOB,             -- the manifest in the file
    draft      BLOB,             -- the manifest under which the unsaved exchanges were recorded
    dictionary BLOB,
    UNIQUE (cassette, number)
);

-- A sealed exchange is encrypted whole into request, and the columns that would describe it are empty.
CREATE TABLE exchange (
    id         INTEGER PRIMARY KEY,
    take       INTEGER NOT NULL REFERENCES take ON DELETE CASCADE,
    position   INTEGER,          -- in the file; NULL until saved
    supersedes INTEGER NOT NULL, -- the id of the failure that an unsaved exchange replaces, or 0
    superseded INTEGER NOT NULL,
    sealed     INTEGER NOT NULL,
    upstream   TEXT NOT NULL,
    case_id    TEXT NOT NULL,
    rep        TEXT NOT NULL,
    run        INTEGER NOT NULL,
    method     TEXT NOT NULL,
    url        TEXT NOT NULL,
    status     INTEGER NOT NULL,
    cut        TEXT NOT NULL,
    first_byte INTEGER NOT NULL, -- nanoseconds
    duration   INTEGER NOT NULL,
    size       INTEGER NOT NULL,
    keys       BLOB,
    request    BLOB NOT NULL,    -- zstd, with the take's dictionary
    response   BLOB
);
CREATE INDEX exchange_by_take ON exchange (take, position);

-- Users query these views, so later versions must keep their columns.

CREATE VIEW takes AS
SELECT cassette, number AS take, started, saved,
       (SELECT count(*) FROM exchange WHERE exchange.take = take.id AND position IS NULL) AS unsaved
FROM take;

CREATE VIEW exchanges AS
SELECT cassette, number AS take, position, upstream, case_id, rep, run, method, url, status, cut, superseded,
       first_byte / 1e6 AS first_byte_ms, duration / 1e6 AS duration_ms
FROM exchange JOIN take ON take.id = exchange.take;
