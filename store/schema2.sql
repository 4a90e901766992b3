-- Version 2 adds checksums, and requests that are packed against an earlier turn.
-- A checksum is NULL in what version 1 wrote.

ALTER TABLE take ADD COLUMN checksum INTEGER;       -- of manifest and dictionary
ALTER TABLE take ADD COLUMN saved_checksum INTEGER; -- of the saved exchanges, in order
ALTER TABLE take ADD COLUMN draft_checksum INTEGER;

ALTER TABLE exchange ADD COLUMN base INTEGER NOT NULL DEFAULT 0; -- the id of that turn, or 0
ALTER TABLE exchange ADD COLUMN checksum INTEGER;
